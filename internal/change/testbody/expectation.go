package testbody

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Expectation is one thing that an assertion demands. It is the same for
// assertEqual(a, 1), assert a == 1 and expect(a).toBe(1).
type Expectation struct {
	testsource.Assertion
	Relation Relation
	// Subject is what is checked, and Expected what it is held against. Either may be empty.
	Subject, Expected Value
	// Aspect is set when only the subject's size, type or rounded value is looked at.
	Aspect  Aspect
	Negated bool
	// Truthy is set when any true value will do, or any false one.
	Truthy bool
	// Tolerance is how far off the subject of Near may be, or 0 if that is not known.
	Tolerance float64
	// Choices counts the conditions of which one is enough, if there are several.
	Choices int
	// Blurs counts the steps by which a wrong result may come to look like the right one:
	// a change of case, a sort, a condition, a field that is overwritten or ignored.
	Blurs      int
	Hindrances []Hindrance

	key string
}

// Value is an operand as it is written, and what it stands for if it is a variable.
type Value struct {
	Written, Resolved Code
	// written and resolved are their keys.
	written, resolved string
}

// Is reports whether both stand for the same, whichever of them goes through a variable.
func (v Value) Is(other Value) bool {
	return v.resolved == other.resolved || v.written == other.written && !IsWrittenOut(v.Resolved)
}

// IsPartOf reports whether the other value is made from this one, as a.b and f(a) are from a.
func (v Value) IsPartOf(other Value) bool {
	within := func(part, whole string) bool {
		at := strings.Index(" "+whole, " "+part)
		return part != "" && at >= 0 && !strings.HasSuffix(whole[:at], ". ")
	}
	return !IsWrittenOut(v.Written) && (within(v.written, other.written) || within(v.resolved, other.resolved))
}

// EchoesSubject reports whether what is expected is made from the subject.
func (e Expectation) EchoesSubject() bool {
	return e.Relation == Exact && e.Aspect == Whole && !IsWrittenOut(e.Subject.Resolved) &&
		(e.Subject.IsPartOf(e.Expected) || e.Subject.IsPartOf(Value{written: e.Expected.resolved}))
}

// Relation is how the subject must stand to what is expected.
type Relation uint8

// The relations.
const (
	// Unknown is that of a helper, or of a matcher whose name does not tell.
	Unknown Relation = iota
	// Fails whenever it is reached.
	Fails
	// Vacuous holds whatever the code does.
	Vacuous
	// Exists only rules out one value, such as null.
	Exists
	// Partial looks at a part: it contains, matches or starts with something.
	Partial
	AtLeast
	AtMost
	Near
	Exact
	// Raises expects an error, which Expected describes.
	Raises
)

// Aspect is a property of a subject that says less than the subject does.
type Aspect uint8

// The aspects.
const (
	Whole Aspect = iota
	Size
	Type
	Rounded
)

// Key is equal for expectations that demand the same in other words.
func (e Expectation) Key() string { return e.key }

func (e Expectation) makeKey() string {
	sides := []string{e.Subject.written, e.Expected.written}
	if e.Relation == Exact {
		slices.Sort(sides)
	}
	return fmt.Sprint(e.Relation, e.Aspect, e.Negated, e.Tolerance, sides)
}

// Counts reports whether it can make its test fail.
func (e Expectation) Counts() bool {
	return e.Relation != Vacuous && !slices.ContainsFunc(e.Hindrances, func(h Hindrance) bool { return h.Certain })
}

// reader makes expectations of the assertions in one body.
type reader struct {
	*File
	body *Body
}

func (f *File) expectations(a testsource.Assertion, in *Body) []Expectation {
	r := reader{f, in}
	var found []Expectation
	switch {
	case a.Inert:
		found = []Expectation{{Relation: Vacuous, Subject: r.value(a.Condition)}}
	case len(a.Condition) > 0:
		found = r.condition(a.Condition, a.FailsIf, 0)
	default:
		found = r.matchers(a)
	}
	for i := range found {
		if found[i].Relation == Raises && len(found[i].Subject.Written) == 0 {
			found[i].Subject = r.value(f.root.openedBy(a.Code[0].Offset))
		}
		guard := found[i].Guard || a.Guard
		found[i].Assertion = a
		found[i].Guard, found[i].Blurs, found[i].key = guard, found[i].countBlurs(), found[i].makeKey()
	}
	return found
}

func (r reader) value(c Code) Value {
	for c.Is(0, "await") || c.Is(0, "&") || c.Is(0, "try") {
		c = c[1:]
	}
	resolved := r.resolve(c, r.body)
	return Value{c, resolved, Key(c), Key(resolved)}
}

// compare is the expectation that a stands in the relation to b. Either may be the subject.
func (r reader) compare(relation Relation, a, b Code, negated bool) Expectation {
	subject, expected := r.value(a), r.value(b)
	rank := func(v Value) int { return 2*looksExpected(v.Written) + min(1, looksExpected(v.Resolved)) }
	if len(b) > 0 && rank(subject) > rank(expected) {
		subject, expected, relation = expected, subject, relation.mirrored()
	}
	if negated && relation.mirrored() != relation {
		relation, negated = relation.mirrored(), false
	}
	e := Expectation{Relation: relation, Subject: subject, Expected: expected, Negated: negated}
	if inner, aspect := aspectOf(subject.Written); aspect != Whole {
		e.Subject, e.Aspect = r.value(inner), aspect
	}
	if relation == Exact {
		r.refineEquality(&e)
	}
	if limit, ok := Number(expected.Resolved); ok && limit < 0 && e.Aspect == Size && relation == AtLeast {
		e.Relation = Vacuous
	}
	return e
}

// refineEquality reads the equalities that say something else: with a tolerance, a wildcard or a negation.
func (r reader) refineEquality(e *Expectation) {
	expected := e.Expected.Written
	links := chain(expected)
	last := link{}
	if len(links) > 0 {
		last = links[len(links)-1]
	}
	switch {
	case last.called && relationOf(last.parts) == Near && len(last.arguments) > 0:
		e.Relation, e.Expected, e.Tolerance = Near, r.value(last.arguments[0]), r.tolerance(last.name, last.arguments[1:])
	case len(links) <= 2 && wildcard.MatchString(last.name):
		e.Relation = Partial
	case e.Negated && isConstant(expected, "true"):
		e.Expected, e.Negated = r.value(constant("false")), false
	case e.Negated && isConstant(expected, "false"):
		e.Expected, e.Negated = r.value(constant("true")), false
	case e.Negated:
		e.Relation = Exists
	case IsWrittenOut(e.Subject.Written) && Key(e.Subject.Written) == Key(expected):
		e.Relation = Vacuous
	}
}

var wildcard = lazyre.New(`^(?:any|anything|ANY|Anything|IsAny|any_args|any[A-Z]\w*|\w+(?:Containing|Matching)|\w+_including|(?:an_)?instance_of|kind_of)$`)

// Wildcards counts the places in the expected value where anything of a kind will do.
func (e Expectation) Wildcards() (n int) {
	c := e.Expected.Resolved
	for i, token := range c {
		// A bare "any" is a type.
		if token.Kind == testsource.Word && wildcard.MatchString(token.Text) && (token.Text != "any" || c.Is(i+1, "(")) {
			n++
		}
	}
	return n
}

func (r Relation) mirrored() Relation {
	switch r {
	case AtLeast:
		return AtMost
	case AtMost:
		return AtLeast
	default:
		return r
	}
}

var aspects = map[Aspect]words.List{
	Size:    "len length size count Count Length Len",
	Type:    "type typeof getClass GetType TypeOf class",
	Rounded: "round Round floor Floor trunc toFixed",
}

// aspectOf reads len(x), x.length, x.size() and typeof x.
func aspectOf(c Code) (Code, Aspect) {
	callee, open := c.Dotted(0)
	end := len(c)
	if c.Is(end-2, "(", ")") {
		end -= 2
	}
	for aspect, names := range aspects {
		switch {
		case callee != "" && names.Has(c.At(open-1).Text) && c.After(open) == len(c) && len(c.Arguments(open)) > 0 && (open == 1 || aspect != Size):
			return c.Argument(open, 0), aspect
		case c.Is(0, "typeof") && !c.Is(1, "(") && aspect == Type:
			return c[1:], aspect
		case c.Is(end-2, ".") && names.Has(c.At(end-1).Text) && !c.Is(end-1, "type"):
			return c[:end-2], aspect
		}
	}
	return c, Whole
}
