package swift

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Declares: "func", BodyAfter: "{", ChecksByRunning: true,
	UnderTest: lazyre.New(`XCTestConfigurationFilePath|NSClassFromString\("XCTest`),
}

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !c.Is(i+1, "(") {
		return testsource.Assertion{}, false
	}
	a := c.Call(i)
	isMacro := c.Is(i-1, "#") && words.List("expect require").Has(c[i].Text)
	if condition := c.Argument(i+1, 0); isMacro && !condition.Is(0, "throws") || c.Is(i, "XCTAssert") {
		a.Condition = condition
	}
	return a, isMacro || strings.HasPrefix(c[i].Text, "XCTAssert") || c.Is(i, "XCTFail")
}
