package dart

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Others: "require", Declares: "void", BodyAfter: "{ =>", ChecksByRunning: true,
	UnderTest: lazyre.New(`["']FLUTTER_TEST["']`),
}

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !c.Is(i+1, "(") || !words.List("expectLater verify verifyNever fail").Has(c[i].Text) {
		return testsource.Assertion{}, false
	}
	return c.Call(i), true
}
