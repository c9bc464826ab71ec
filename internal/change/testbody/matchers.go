package testbody

import (
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Assertion libraries name their checks in English, so the words of a name tell what it demands.
const (
	negations words.List = "not no never refute wont ne neq isnt diff"
	// leading words take a matcher, and no value, as what follows them.
	leading words.List = "to not to_not not_to should should_not shouldNot must be have"
	// tolerating links complete the matcher before them.
	tolerating words.List = "within of"
	// describing links only word the failure.
	describing words.List = "as describedAs withFailMessage"
	truths     words.List = "true truthy ok"
	falsehoods words.List = "false falsy falsey"
	// bare words are all that a name says which takes a condition.
	bare words.List = "assert expect require check refute that debug prop boost t self"
)

// vocabulary has first the words that decide a name with several.
var vocabulary = []struct {
	relation Relation
	words    words.List
}{
	{Raises, "throw throws thrown raise raises rejects rejected panic panics exception error fails warns deprecated"},
	{Near, "close almost approx approximately delta epsilon near within allclose isclose"},
	{AtLeast, "greater above least gt gte ge"},
	{AtMost, "less below most lt lte le"},
	{Exact, "snapshot exactly"},
	{Partial, "contain contains containing include includes match matches in starts ends start end startswith endswith prefix suffix " +
		"subset regex regexp property key instance instanceof isinstance kind type any one satisfy"},
	{Exact, "equal equals streq eq eql same identical equivalent ne neq diff with times length len size count"},
}

func relationOf(parts []string) Relation {
	for _, entry := range vocabulary {
		if entry.words.HasAny(parts) {
			return entry.relation
		}
	}
	return Unknown
}

// impliedValue is the value that a name such as toBeNull expects, or "".
func impliedValue(parts []string) string {
	switch {
	case words.List("null nil none undefined nan defined some exist present").HasAny(parts):
		return "null"
	case slices.Contains(parts, "empty"):
		return "empty"
	case slices.Contains(parts, "zero"):
		return "0"
	default:
		return ""
	}
}

// link is one name in a chain of calls.
type link struct {
	name      string
	parts     []string
	called    bool
	arguments []Code
	// at is the index of the name, and end that after the arguments.
	at, end int
}

// chain reads a.b(x).c(y), and the forms without brackets: "to eq 3", "assert_equal 3, x".
func chain(c Code) []link {
	var links []link
	for i := 0; i < len(c) && len(links) < testsource.MaxNesting; {
		if c[i].Kind != testsource.Word {
			i = c.After(i)
			continue
		}
		l := link{name: c[i].Text, parts: words.Split(c[i].Text), at: i}
		if i++; c.Is(i, "!") && c.Is(i+1, "(") {
			i++
		}
		if closing := c.From(i).Index(">"); c.Is(i, "<") && closing > 0 {
			l.arguments, i = []Code{c[i+1 : i+closing]}, i+closing+1
		}
		followsName := i < len(c) && c[i].Offset > c[i-1].Offset+len(c[i-1].Text)
		switch {
		case c.Is(i, "("):
			l.called, l.arguments, i = true, append(l.arguments, c.Arguments(i)...), c.After(i)
		case c.Is(i, "{"):
			l.called, l.arguments, i = true, append(l.arguments, c.Cut(i, c.After(i))), c.After(i)
		case followsName && !c.Is(i, ".") && !c.Is(i, "->") && (!leading.Has(l.name) || c[i].Kind != testsource.Word):
			l.called, l.arguments, i = true, c[i:].Split(","), len(c)
		}
		l.end = i
		links = append(links, l)
	}
	return links
}

// matcher is one demand of an assertion: the words of its name, and its values with the subject first.
type matcher struct {
	name     string
	parts    []string
	operands []Code
	negated  bool
	// fluent is set when the subject was named apart, so that all other operands are expected.
	fluent bool
}

// matchers reads an assertion that is a call or a chain of them.
func (r reader) matchers(a testsource.Assertion) []Expectation {
	links := chain(a.Code)
	first := slices.IndexFunc(links, func(l link) bool { return l.called })
	if first >= 0 {
		links[first].arguments = r.values(links[first].arguments)
	}
	if a.ByHelper && first >= 0 && !links[first].isPlainCheck() {
		return []Expectation{r.unknown(links[first].arguments)}
	}
	subject := a.Receiver
	if len(subject) == 0 && first >= 0 {
		subject, links = r.takeSubject(links, first)
	}
	var found []Expectation
	for _, m := range splitMatchers(links) {
		if m.fluent = len(subject) > 0; m.fluent {
			m.operands = slices.Concat([]Code{subject}, m.operands)
		}
		found = append(found, r.matcher(m)...)
	}
	switch {
	case len(found) == 0:
		return []Expectation{{Subject: r.value(subject)}}
	case a.Code.Is(a.Code.Index("or", "Or")-1, "."):
		return []Expectation{{Relation: Partial, Subject: r.value(subject), Choices: 2}}
	}
	return found
}

// values leaves out the tester and the message that stand before an assertion's values.
func (r reader) values(arguments []Code) []Code {
	if len(arguments) < 2 {
		return arguments
	}
	first, last := arguments[0], arguments[len(arguments)-1]
	isTester := r.TesterFirst && len(first) <= 5 && (r.IsTester(first.At(0).Text) || first.Is(2, "T"))
	isMessage := r.MessageFirst && len(arguments) == 3 && first.At(0).Kind == testsource.String && last.At(0).Kind != testsource.String && last.Index("->") < 0
	if isTester || isMessage {
		return arguments[1:]
	}
	return arguments
}

// takeSubject parts expect(x).toBe(1) or assertThat(x, is(1)) into x and the links that say what x must be.
func (r reader) takeSubject(links []link, first int) (Code, []link) {
	opening := links[first]
	if len(opening.arguments) == 0 || !list.All(opening.parts, (bare+" throws verify thrown by code soft should").Has) {
		return nil, links
	}
	subject, rest := opening.arguments[0], links[first+1:]
	takesMatcher := words.List("that expect").HasAny(opening.parts) && len(opening.arguments) > 1
	switch {
	case len(rest) > 0 && !slices.Contains(opening.parts, "throws"):
		if slices.Contains(opening.parts, "thrown") {
			rest[0].parts = append(rest[0].parts, "thrown")
		}
		return subject, rest
	case takesMatcher && len(rest) == 0:
		return subject, nested(opening.arguments[1])
	default:
		return nil, links
	}
}

// nested reads a matcher that is an argument. A plain value there is expected as it is.
func nested(c Code) []link {
	links := chain(c)
	if len(links) == 1 && words.List("is not Not").Has(links[0].name) && len(links[0].arguments) == 1 {
		return append([]link{{parts: links[0].parts}}, nested(links[0].arguments[0])...)
	}
	if len(links) > 0 && links[0].at == 0 && slices.ContainsFunc(links, link.decides) {
		return links
	}
	return []link{{parts: []string{"equal"}, called: true, arguments: []Code{c}}}
}

// isPlainCheck reports whether a helper is named and called as a library's check would be: isEqual(a, b), isTrue(a).
func (l link) isPlainCheck() bool {
	last := l.parts[max(0, len(l.parts)-1):]
	return words.List("equal equals eq").HasAny(last) && len(l.arguments) == 2 || words.List("true false").HasAny(last) && len(l.arguments) == 1
}

// decides reports whether the name says what is demanded.
func (l link) decides() bool {
	return relationOf(l.parts) != Unknown || impliedValue(l.parts) != "" || (truths + " " + falsehoods).HasAny(l.parts)
}

// splitMatchers cuts a chain such as hasSize(2).contains(1) into its demands.
func splitMatchers(links []link) []matcher {
	var all []matcher
	var m matcher
	for i, l := range links {
		if words.List("to To Should should NotTo ToNot ShouldNot").Has(l.name) && len(l.arguments) == 1 && l.arguments[0].At(0).Kind == testsource.Word {
			inner := chain(l.arguments[0])
			return append(all, splitMatchers(slices.Concat([]link{{parts: slices.Concat(m.parts, l.parts)}}, inner))...)
		}
		if i > 0 && words.List("expect andExpect").Has(l.name) && len(all) > 0 {
			// It is an assertion of its own.
			return all
		}
		if describing.Has(l.name) {
			continue
		}
		m.name, m.parts, m.operands = l.name, append(m.parts, l.parts...), append(m.operands, l.arguments...)
		isLast := i == len(links)-1
		if isComplete := l.called && (l.decides() || len(l.arguments) > 0); isLast || isComplete && !tolerating.HasAny(links[i+1].parts) {
			all, m = append(all, m), matcher{}
		}
	}
	return all
}

func (r reader) matcher(m matcher) []Expectation {
	if i := slices.Index(m.parts, "na"); i >= 0 && strings.HasSuffix(m.name, "NaN") {
		m.parts = slices.Concat(m.parts[:i], []string{"nan"})
	}
	negated := m.negated != (len(list.Filter(m.parts, negations.Has))%2 == 1)
	relation, implied := relationOf(m.parts), impliedValue(m.parts)
	saysBe := words.List("be is should").HasAny(m.parts[max(0, len(m.parts)-1):]) || slices.Equal(m.parts, []string{"t", "not"})
	switch {
	case m.fails():
		return []Expectation{{Relation: Fails}}
	case relation == Raises:
		return []Expectation{r.raises(m, negated)}
	case len(m.operands) == 0:
		return []Expectation{{}}
	case implied != "" && (relation == Unknown || len(m.operands) == 1):
		present := words.List("defined some exist present").HasAny(m.parts)
		return []Expectation{r.compare(Exact, m.operands[0], constant(implied), negated != present)}
	case relation == Unknown && ((truths + " " + falsehoods).HasAny(m.parts) || !m.fluent && list.All(m.parts, bare.Has)):
		return r.truthOf(m, negated != falsehoods.HasAny(m.parts))
	case relation == Unknown && saysBe && len(m.operands) > 1:
		return []Expectation{r.be(m.operands[0], m.operands[1], negated)}
	case relation == Unknown && words.List("called received").HasAny(m.parts) && len(m.operands) == 1:
		return []Expectation{r.compare(Exact, m.operands[0], constant("0"), !negated)}
	case relation == Unknown && m.namesType():
		return []Expectation{{Relation: Partial, Aspect: Type, Subject: r.value(m.operands[0]), Negated: negated}}
	case relation == Unknown && m.fluent:
		return []Expectation{{Subject: r.value(m.operands[0]), Expected: r.value(slices.Concat(m.operands[1:]...))}}
	case relation == Unknown:
		return []Expectation{r.unknown(m.operands)}
	default:
		return []Expectation{r.binary(m, relation, negated)}
	}
}

// namesType reports whether it is one such as assertIsInt or be_a.
func (m matcher) namesType() bool {
	n := len(m.parts)
	return n > 1 && words.List("is be").Has(m.parts[n-2]) && words.List("a an int float numeric string bool array object callable").Has(m.parts[n-1])
}

// fails reports whether it is a call such as fail() or t.Errorf(), which checks nothing itself.
func (m matcher) fails() bool {
	reports := slices.ContainsFunc(m.parts, testsource.Tester.MatchString) && words.List("Error Errorf Fatal Fatalf").Has(m.name)
	return reports || !m.fluent && words.List("fail flunk panic unreachable").HasAny(m.parts) && !words.List("should with").HasAny(m.parts)
}

func (r reader) truthOf(m matcher, negated bool) []Expectation {
	condition := m.operands[0]
	if r.MessageFirst && len(m.operands) == 2 && condition.At(0).Kind == testsource.String && condition.Index(".") != 1 {
		condition = m.operands[1]
	}
	found := r.condition(condition, negated, 0)
	if m.fluent && words.List("true false").HasAny(m.parts) {
		found[0].Truthy = false
	}
	return found
}

// be reads "be 3" and "be > 3".
func (r reader) be(subject, expected Code, negated bool) Expectation {
	if o, ok := operatorAt(expected, 0); ok {
		return r.compare(o.relation, subject, expected.From(len(o.texts)), negated != o.negated)
	}
	return r.equality(subject, expected, negated)
}

func (r reader) unknown(operands []Code) Expectation {
	last := max(0, len(operands)-1)
	if last == 0 {
		return Expectation{Subject: r.value(slices.Concat(operands...))}
	}
	if IsWrittenOut(operands[0]) && !IsWrittenOut(operands[last]) {
		return Expectation{Subject: r.value(slices.Concat(operands[1:]...)), Expected: r.value(operands[0])}
	}
	return Expectation{Subject: r.value(slices.Concat(operands[:last]...)), Expected: r.value(operands[last])}
}

// binary reads a matcher that holds the subject against a value.
func (r reader) binary(m matcher, relation Relation, negated bool) Expectation {
	subject, rest := m.operands[0], m.operands[1:]
	if slices.Contains(m.parts, "of") && relation == Near {
		slices.Reverse(rest)
	}
	var expected Code
	tolerance := 0.0
	if len(rest) > 0 {
		expected = rest[0]
		if tolerance = r.tolerance(m.name, rest[1:]); relation == Exact && !m.fluent && !r.TesterFirst && len(rest) > 1 && r.isTolerance(rest[1]) {
			relation = Near
		}
	}
	if m.fluent && relation != Near && len(rest) > 1 {
		expected = slices.Concat(rest...)
	}
	e := r.compare(relation, subject, expected, negated)
	if relation == Near {
		e.Tolerance = tolerance
	}
	switch {
	case words.List("length len size count times").HasAny(m.parts) && !slices.Contains(m.parts, "equal"):
		e.Aspect = Size
	case words.List("instance instanceof isinstance kind type").HasAny(m.parts):
		e.Aspect = Type
	}
	return e
}

// raises parts what is run from the description of the error.
func (r reader) raises(m matcher, negated bool) Expectation {
	e := Expectation{Relation: Raises, Negated: negated}
	e.Guard = negated || words.List("warns deprecated").HasAny(m.parts)
	var described []Code
	for i, operand := range m.operands {
		isRun := operand.Index("=>", "->", "lambda", "function", "func") >= 0 || operand.Is(0, "{")
		if isSubject := i == 0 && (m.fluent || r.TesterFirst) || isRun; isSubject && len(e.Subject.Written) == 0 {
			e.Subject = r.value(whatRuns(operand))
		} else {
			described = append(described, operand)
		}
	}
	if takesMessage := r.TesterFirst && words.List("Error Errorf Panics").Has(m.name); !takesMessage && !negated {
		e.Expected = r.value(slices.Concat(described...))
	}
	return e
}

// whatRuns returns the body of a function without a name, and other code as it is.
func whatRuns(c Code) Code {
	c = c.From(c.Index("=>", "->", ":") + 1)
	if open := c.Index("{"); open >= 0 && c.After(open) == len(c) {
		return c.Inside(open)
	}
	return c
}

// isTolerance reports whether the argument after the two sides of an equality is one.
func (r reader) isTolerance(argument Code) bool {
	_, isNumber := Number(r.resolve(argument, r.body))
	return isNumber || words.List("accuracy tolerance precision delta epsilon").Has(argument.At(0).Text) && argument.Is(1, ":")
}

// usualTolerance is what most libraries allow for the rounding of floating point.
const usualTolerance = 1e-6

// tolerance adds up the tolerances among a matcher's arguments. It is 0 if one is no plain number.
func (r reader) tolerance(name string, arguments []Code) float64 {
	ofDigits := func(digits float64) float64 { return math.Pow(10, -digits) / 2 }
	usualDigits, takesDigits := r.Digits[name]
	sum := 0.0
	for _, argument := range arguments {
		label := ""
		if argument.Is(1, "=") || argument.Is(1, ":") {
			label, argument = argument[0].Text, argument[2:]
		}
		if open := argument.Index("("); open > 0 && argument.After(open) == len(argument) {
			argument = argument.Inside(open)
		}
		n, isNumber := Number(r.resolve(argument, r.body))
		switch {
		case label == "msg" || argument.At(0).Kind == testsource.String || isConstant(argument, "true"):
		case !isNumber:
			return 0
		case words.List("places decimal digits precision").Has(label), label == "" && takesDigits && n == math.Trunc(n):
			sum += ofDigits(n)
		default:
			sum += n
		}
	}
	switch {
	case sum > 0:
		return sum
	case takesDigits:
		return ofDigits(float64(usualDigits))
	default:
		return usualTolerance
	}
}

// IsRoundingOnly reports whether the tolerance allows for no more than the rounding of floating point.
func (e Expectation) IsRoundingOnly() bool { return e.Tolerance <= usualTolerance }
