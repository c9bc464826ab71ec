package jvm_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
	"github.com/greenproof/greenproof/internal/tool/jvm"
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

func TestAssertions(t *testing.T) {
	t.Parallel()
	grammar := jvm.Language.Grammar
	// An equality gives its sides, and any other assertion a star.
	for source, want := range map[string]string{
		"assertEquals(3, total());":              "3=total()",
		"Assertions.assertEquals(3, total());":   "3=total()",
		"assertThat(total()).isEqualTo(3);":      "total()=3",
		"cart.total() shouldBe 3":                "cart.total()=3",
		"verify(store).save(cart); assert done;": "* *",
		"assertFailsWith<Full> { add() }":        "*",
		`it should "pop" in { require(ready) }`:  "",
	} {
		found := list.Map(grammar.Checks.Assertions(grammar.Code([]byte(source))), func(a testsource.Assertion) string {
			if a.Sides == nil {
				return "*"
			}
			return a.Sides[0].String() + "=" + a.Sides[1].String()
		})
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%s: got %q", source, got)
		}
	}
}
