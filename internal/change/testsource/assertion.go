package testsource

import (
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Checks is how a language's tests assert, beyond the calls that all languages share.
type Checks struct {
	// Statement reads an assertion that is no call, such as a keyword or an if, from the word at i.
	Statement func(c Code, i int) (Assertion, bool)
	// Testers are the objects, besides the usual "t", whose methods assert. Others
	// are the names that assert in other languages only.
	Testers, Others words.List
	// TesterFirst is set when a helper takes the tester before the values that it compares.
	TesterFirst bool
	// Declares is the keyword before a function's name. BodyAfter holds the tokens
	// that end a test's declaration; if that is the keyword, the name goes with it.
	Declares  string
	BodyAfter words.List
	// ExpectsFailure reports whether the token at i marks a test as one that should fail.
	ExpectsFailure func(c Code, i int) bool
	// Focus returns the marks that turn a file's other tests off.
	Focus func(Code) []Code
}

// Assertion is one check in a test.
type Assertion struct {
	// Code is all of it, and Quote the part that is worth showing.
	Code, Quote Code
	// Sides holds both values of a check for equality, and is empty otherwise.
	Sides []Code
	// Guard is set when it guards a test's set-up far more often than it states a result.
	Guard bool
	// Whole is set when it holds no further assertion, as a callback may.
	Whole bool
}

// Line is the line on which it starts.
func (a Assertion) Line() int { return a.Code[0].Line }

var (
	assertingName = lazyre.New(`^(assert|Assert|expect$|Expect$|require$|raises$|warns$|deprecated_call$|should$)`)
	// TesterMethod matches the checks of the object that a runner hands to a test.
	TesterMethod = lazyre.New(`^(Errorf?|Fatalf?|Fail(Now)?|fail|is|not|ok|notOk|true|false|truthy|falsy|same|match|error|ifError|` +
		`(not)?[tT]hrows(Async)?|doesNotThrow|rejects|resolves|snapshot|(not)?([dD]eep|[sS]trict)*([eE]quals?|Same))$`)
	// Tester matches the usual names of that object.
	Tester       = lazyre.New(`^(t\d?|tb|st|tt|self)$`)
	equalityCall = lazyre.New(`^(assert_?(Dict|List|Tuple|Set|array_)?)?([dD]eep|[sS]trict)*[eE]quals?$|^(is|same|EqualValues|toBe|to(Strict)?Equal|eql)$`)
)

// IsTester reports whether the name is that of an object whose methods assert.
func (k *Checks) IsTester(name string) bool { return Tester.MatchString(name) || k.Testers.Has(name) }

// Assertions returns the checks in some code, in order.
func (k *Checks) Assertions(c Code) []Assertion {
	var all []Assertion
	for i := 0; i < len(c); i++ {
		a, ok := k.assertionAt(c, i)
		switch {
		case !ok:
			continue
		case a.Whole:
			i += len(a.Code) - 1
		default:
			i += a.Code.Find(0, func(j int) bool { return a.Code.Is(j+1, "(") || j == len(a.Code)-1 })
		}
		all = append(all, a)
	}
	return all
}

func (k *Checks) assertionAt(c Code, i int) (Assertion, bool) {
	if c[i].Kind != Word {
		return Assertion{}, false
	}
	if k.Statement != nil {
		if a, ok := k.Statement(c, i); ok {
			return a, true
		}
	}
	name := c[i].Text
	isCall := (c.Is(i+1, "(") || c.Is(i+1, ".")) && !c.Is(i-1, k.Declares)
	asserts := isCall && assertingName.MatchString(name) && !k.Others.Has(name)
	ofTester := c.Is(i+1, ".") && k.IsTester(name) && TesterMethod.MatchString(c.At(i+2).Text)
	if !asserts && !ofTester {
		return Assertion{}, false
	}
	statement := c[i:c.StatementEnd(i)]
	return Assertion{Code: statement, Quote: statement, Sides: k.equalityArguments(statement)}, true
}

// equalityArguments returns the sides of assertEqual(a, b) or expect(a).toBe(b).
func (k *Checks) equalityArguments(c Code) []Code {
	var sides []Code
	if c.Is(0, "expect") {
		sides = c.Arguments(1)
		sides = sides[:min(1, len(sides))]
	}
	negated := false
	call := c.Find(0, func(i int) bool {
		negated = negated || c.Is(i, "not")
		return equalityCall.MatchString(c[i].Text) && c.Is(i+1, "(")
	})
	arguments := c.Arguments(call + 1)
	if k.TesterFirst && len(arguments) > 2 {
		arguments = arguments[1:]
	}
	if sides = append(sides, arguments...); negated || len(sides) < 2 {
		return nil
	}
	return sides[:2]
}

// Calls returns the names of the functions that the code calls.
func (k *Checks) Calls(c Code) []string {
	var names []string
	for i, token := range c {
		if token.Kind == Word && c.Is(i+1, "(") && !c.Is(i-1, k.Declares) {
			names = append(names, token.Text)
		}
	}
	return names
}
