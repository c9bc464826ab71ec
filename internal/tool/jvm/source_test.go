package jvm_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func TestATestMatchesWhatRunnersCallIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, source, printed, other string }{
		{"A.java", `class A { @DisplayName("has a receipt") @Test void prints() {} }`, "has a receipt", "has a"},
		{"A.java", `class A { @ParameterizedTest void adds(int n) {} }`, "[2] 5", "addsZero"},
		{"A.java", `class A { @ParameterizedTest(name = "{0} is even") void even(int n) {} }`, "4 is even", "[1] 4"},
		{"A.scala", `class A extends AnyFlatSpec { it should "pop" in {} }`, "A stack should pop", "A stack should unpop"},
		{"A.groovy", `class A { def "stores #n"() { where: n << [1] } }`, "stores 1", "loads 1"},
	} {
		if test := catalog.Parse(c.file, []byte(c.source)).Tests[0]; !test.Matches(c.printed) || test.Matches(c.other) {
			t.Errorf("%s: %+v", c.source, test)
		}
	}
}
