package testbody

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// condition reads an expression that must be true or, if negated, false.
func (r reader) condition(c Code, negated bool, depth int) []Expectation {
	c = testsource.Unwrap(c)
	if depth > testsource.MaxNesting {
		return []Expectation{{Subject: r.value(c)}}
	}
	if at, otherwise := c.Index("if"), c.Index("else"); at > 0 && otherwise > at {
		return r.joined(c, []Code{c[:at], c[otherwise+1:]}, false, negated, depth)
	}
	if parts := c.Split("||", "or"); len(parts) > 1 {
		return r.joined(c, parts, negated, negated, depth)
	}
	if parts := c.Split("&&", "and"); len(parts) > 1 {
		return r.joined(c, parts, !negated, negated, depth)
	}
	if c.Is(0, "!") || c.Is(0, "not") {
		return r.condition(c[1:], !negated, depth+1)
	}
	if found := r.comparisons(c, negated); len(found) > 0 {
		return found
	}
	if e, ok := r.predicate(c, negated); ok {
		return []Expectation{e}
	}
	return []Expectation{r.truth(c, negated)}
}

// joined reads conditions of which all must hold, or else one.
func (r reader) joined(whole Code, parts []Code, all, negated bool, depth int) []Expectation {
	var each []Expectation
	for _, part := range parts {
		each = append(each, r.condition(part, negated, depth+1)...)
	}
	if all {
		return each
	}
	choice := Expectation{Relation: Partial, Subject: r.value(whole), Choices: len(parts)}
	if slices.ContainsFunc(each, func(e Expectation) bool { return e.Relation == Vacuous }) {
		choice.Relation = Vacuous
	}
	return []Expectation{choice}
}

func (r reader) truth(c Code, negated bool) Expectation {
	e := r.compare(Exact, c, constant("true"), negated)
	e.Truthy = true
	if len(c) == 1 && isLiteral(c[0]) {
		e.Subject, e.Relation = r.value(c), Fails
		if IsEmpty(c) == negated {
			e.Relation = Vacuous
		}
	}
	return e
}

// equality reads a == b. A condition that is held against true or false is that condition.
func (r reader) equality(a, b Code, negated bool) Expectation {
	if isBoolean := isConstant(b, "true") || isConstant(b, "false"); isBoolean && len(a) > 1 {
		if found := r.condition(a, negated != isConstant(b, "false"), testsource.MaxNesting-1); len(found) == 1 {
			found[0].Truthy = false
			return found[0]
		}
	}
	return r.compare(Exact, a, b, negated)
}

type operator struct {
	texts    []string
	relation Relation
	negated  bool
}

// operators has the longer of two that start alike first.
var operators = []operator{
	{[]string{"=="}, Exact, false},
	{[]string{"==="}, Exact, false},
	{[]string{"!="}, Exact, true},
	{[]string{"!=="}, Exact, true},
	{[]string{"is", "not"}, Exact, true},
	{[]string{"is"}, Exact, false},
	{[]string{"not", "in"}, Partial, true},
	{[]string{"in"}, Partial, false},
	{[]string{"instanceof"}, Partial, false},
	{[]string{"=", "~"}, Partial, false},
	{[]string{">="}, AtLeast, false},
	{[]string{">"}, AtLeast, false},
	{[]string{"<="}, AtMost, false},
	{[]string{"<"}, AtMost, false},
}

func operatorAt(c Code, i int) (operator, bool) {
	// The bracket of a type argument touches its name.
	touches := i > 0 && c[i-1].Kind == testsource.Word && c[i-1].Offset+len(c[i-1].Text) == c[i].Offset
	isBracket := touches && (c.Is(i, "<") && c.From(i).Index(">") > 0 || c.Is(i, ">") && c[:i].Index("<") > 0)
	n := slices.IndexFunc(operators, func(o operator) bool { return c.Is(i, o.texts...) })
	if n < 0 || isBracket || c.Is(i-1, ".") || c.Is(i-1, "::") {
		return operator{}, false
	}
	return operators[n], true
}

// comparisons reads a == b, and each step of a < b < c.
func (r reader) comparisons(c Code, negated bool) []Expectation {
	var operands []Code
	var between []operator
	start := 0
	for i := c.After(0); i < len(c); i = c.After(i) {
		if o, ok := operatorAt(c, i); ok {
			operands, between = append(operands, c[start:i]), append(between, o)
			i += len(o.texts) - 1
			start = i + 1
		}
	}
	operands = append(operands, c.From(start))
	var found []Expectation
	for i, o := range between {
		e := r.compare(o.relation, operands[i], operands[i+1], o.negated != negated)
		if o.relation == Exact {
			e = r.equality(operands[i], operands[i+1], o.negated != negated)
		}
		if e.Aspect == Size && o.texts[0] == ">=" && !negated && Key(e.Expected.Written) == "0 " {
			e.Relation = Vacuous
		}
		found = append(found, e)
	}
	return found
}

// predicate reads a call whose name tells what it compares: a.equals(b), strings.Contains(a, b).
func (r reader) predicate(c Code, negated bool) (Expectation, bool) {
	links := chain(c)
	if len(links) == 0 {
		return Expectation{}, false
	}
	last := links[len(links)-1]
	m := matcher{name: last.name, parts: last.parts, operands: last.arguments, negated: negated}
	if receiver := c.Cut(0, last.at-1); len(last.arguments) < 2 && len(receiver) > 0 {
		m.operands = slices.Concat([]Code{receiver}, m.operands)
	}
	relation := relationOf(last.parts)
	isBinary := relation != Unknown && relation != Raises && len(m.operands) > 1 || last.name == "Is" && len(last.arguments) == 2
	switch {
	case !last.called || last.end != len(c):
	case words.List("callable hasattr").Has(last.name) && len(m.operands) > 0:
		return Expectation{Relation: Exists, Subject: r.value(m.operands[0]), Negated: negated}, true
	case m.namesType() && len(last.arguments) == 1:
		return Expectation{Relation: Partial, Aspect: Type, Subject: r.value(last.arguments[0]), Negated: negated}, true
	case isBinary || impliedValue(last.parts) != "":
		return r.matcher(m)[0], true
	case len(m.operands) == 1 && words.List("is_ok is_err").Has(last.name):
		return Expectation{Relation: Exists, Subject: r.value(m.operands[0]), Expected: r.value(constant(last.name)), Negated: negated}, true
	}
	return Expectation{}, false
}
