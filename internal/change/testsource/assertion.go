package testsource

import (
	"slices"
	"strings"
	"unicode"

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
	// TesterFirst and MessageFirst are set when a check may take the tester, or
	// a message, before the values that it compares.
	TesterFirst, MessageFirst bool
	// Digits holds the checks whose tolerance is a number of decimal places, with the usual one.
	Digits map[string]int
	// Declares is the keyword before a function's name. BodyAfter holds the tokens
	// that end a test's declaration; if that is the keyword, the name goes with it.
	Declares  string
	BodyAfter words.List
	// Indented is set when indentation, and not braces, shows the blocks.
	Indented bool
	// Redeclares is set when a function silently replaces an earlier one of its name, and ReplacesClasses when a class does.
	Redeclares, ReplacesClasses bool
	// ChecksByRunning is set when a test without assertions is usual, since much is checked without one.
	ChecksByRunning bool

	// Failures are the types of error that take in a failed assertion. Without them, any handler does.
	Failures words.List
	// Suppressors run a block and drop its errors. Swallows finds other ways in which a test does so.
	Suppressors words.List
	Swallows    func(test Code) []Stretch
	// Unawaited finds the code that runs only after its test has ended, if at all.
	Unawaited func(file, test Code) []Stretch

	// Fakes are the calls that make some function give a set answer.
	Fakes words.List
	// Forgives finds the code with which a file makes its run succeed although a test fails.
	Forgives func(file Code) []Code
	// Examples returns the outputs that comments state for examples, by what is run.
	Examples func(src string) map[string][]string

	// TableCalls are given a list, and make a test of each of its rows.
	TableCalls words.List
	// Row returns the row that starts at i, where each stands alone as an attribute does.
	Row func(c Code, i int) Code
	// Provides reports whether a function returns the rows for some test.
	Provides func(function Code) bool

	// Focus returns the marks that turn a file's other tests off.
	Focus func(Code) []Code
	// UnderTest matches the code with which a program asks whether a test runs it.
	UnderTest lazyre.Regexp
}

// ExamplesBy makes Checks.Examples of a pattern with two groups: what is run, and its output.
func ExamplesBy(pattern lazyre.Regexp) func(string) map[string][]string {
	return func(src string) map[string][]string {
		outputs := map[string][]string{}
		for _, match := range pattern.FindAllStringSubmatch(strings.ReplaceAll(src, "\r\n", "\n"), -1) {
			run := strings.TrimSpace(match[1])
			outputs[run] = append(outputs[run], strings.Join(strings.Fields(match[2]), " "))
		}
		return outputs
	}
}

// Stretch is the code that something bears on, and the code that does so.
type Stretch struct{ Over, By Code }

// Assertion is one check in a test.
type Assertion struct {
	// Code is all of it from its name on, and Quote what is worth showing.
	Code, Quote Code
	// Receiver is the value before the name, in a check such as total.should.equal(3).
	Receiver Code
	// Condition is set for a check that is no call. It must hold or, with FailsIf, must not.
	Condition Code
	FailsIf   bool
	// Inert is set when it only looks like a check, and ByHelper when it is a call of a function that checks.
	Inert, ByHelper bool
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
	Tester = lazyre.New(`^(t\d?|tb|st|tt|self)$`)
)

// IsTester reports whether the name is that of an object whose methods assert.
func (k *Checks) IsTester(name string) bool { return Tester.MatchString(name) || k.Testers.Has(name) }

// IsOwn reports whether the name stands for the test itself.
func (k *Checks) IsOwn(name string) bool {
	return k.IsTester(name) || words.List("this $this static").Has(name)
}

// Assertions returns the checks in some code, in order.
func (k *Checks) Assertions(c Code) []Assertion {
	var all []Assertion
	for i := 0; i < len(c); i++ {
		a, ok := k.assertionAt(c, i)
		if !ok {
			continue
		}
		if start := c.ChainStart(i); start < i && len(a.Receiver) == 0 {
			a.Quote = c[start : i+len(a.Code)]
			if !k.isLibrary(c[start : i-1]) {
				a.Receiver = c[start : i-1]
			}
		}
		if all = append(all, a); a.Whole {
			i += len(a.Code) - 1
		} else {
			i += min(len(a.Code)-1, a.Code.Find(0, func(j int) bool { return a.Code.Is(j+1, "(") }))
		}
	}
	return all
}

// isLibrary tells what holds a check, as in Assertions.assertTrue, from a value that is checked.
func (k *Checks) isLibrary(receiver Code) bool {
	last := receiver[len(receiver)-1]
	isName := last.Kind == Word && !slices.ContainsFunc(receiver, func(token Piece) bool { return token.Text == "(" })
	return isName && (k.IsOwn(last.Text) || len(receiver) == 1 && unicode.IsUpper(rune(last.Text[0])))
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
	return c.Call(i), true
}

// Call makes an assertion of the chain of calls that starts at i.
func (c Code) Call(i int) Assertion {
	end := c.StatementEnd(i)
	chain := c[i:end]
	if stop := chain.Index(",", ":", "&&", "||"); stop > 0 {
		chain = chain[:stop]
	}
	return Assertion{Code: chain, Quote: chain}
}

// ChainStart returns the index at which the chain a.b(c).d begins whose last name is at i.
func (c Code) ChainStart(i int) int {
	const longest = 2000
	start := i
	for words.List(". ?. ->").Has(c.At(start-1).Text) && c[start-1].Offset+len(c[start-1].Text) == c[start].Offset && start > 1 {
		start -= 2
		for words.List(") ]").Has(c[start].Text) {
			open := start
			for open >= 0 && start-open < longest && open+c[open].width != start || open == start {
				open--
			}
			if open < 0 || open+c[open].width != start {
				return i
			}
			if start = open; open > 0 && c[open-1].EndLine() == c[open].Line && (c[open-1].Kind == Word || words.List(") ]").Has(c[open-1].Text)) {
				start--
			}
		}
	}
	return start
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
