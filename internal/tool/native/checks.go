package native

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var checks = &testsource.Checks{
	Statement: assertion, Others: "require expect", Declares: "void", BodyAfter: "{", ChecksByRunning: true,
	UnderTest: lazyre.New(`getenv\("(?:GTEST_\w+|TEST_SRCDIR|CTEST_\w+)"`),
}

var assertingMacro = lazyre.New(`^(?:(?:BOOST_|TEST_)?(?:EXPECT|ASSERT|REQUIRE|CHECK)(?:_[A-Z_]+)?|FAIL)$`)

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !c.Is(i+1, "(") || !assertingMacro.MatchString(c[i].Text) {
		return testsource.Assertion{}, false
	}
	code := c.Cut(i, c.After(i+1))
	return testsource.Assertion{Code: code, Quote: code}, true
}
