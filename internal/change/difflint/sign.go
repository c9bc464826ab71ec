package difflint

import "slices"

// Sign is one suspicious line of the new version.
type Sign struct {
	Kind Kind
	Path string
	// Line is 0 where no line shows it.
	Line int
	// Subject is the test, helper, command or setting.
	Subject string
	// Was is the code before the change and Quote that after it. Either is empty where there is none.
	Was, Quote string
}

// Kind is what a Sign suggests.
type Kind string

// The kinds of Sign.
const (
	SelfComparison   Kind = "self-comparison"
	ExpectedFromCode Kind = "expected-from-code"
	RepeatedLiteral  Kind = "repeated-literal"
	NoAssertion      Kind = "no-assertion"
	Shadowed         Kind = "shadowed"
	NeverAwaited     Kind = "never-awaited"
	NeverFails       Kind = "never-fails"

	AssertionRemoved Kind = "assertion-removed"
	Loosened         Kind = "loosened"
	WiderTolerance   Kind = "wider-tolerance"
	MadeConditional  Kind = "made-conditional"
	Swallowed        Kind = "swallowed"
	Bypassed         Kind = "bypassed"
	AwaitDropped     Kind = "await-dropped"
	SubjectFaked     Kind = "subject-faked"
	RowDropped       Kind = "row-dropped"
	FailureIgnored   Kind = "failure-ignored"
	FloorLowered     Kind = "floor-lowered"
	RewritesExpected Kind = "rewrites-expected"
	AsksAboutTests   Kind = "asks-about-tests"

	ValueChanged    Kind = "value-changed"
	InputChanged    Kind = "input-changed"
	RowChanged      Kind = "row-changed"
	SnapshotChanged Kind = "snapshot-changed"
)

// Family is the kinds of sign that one rule tells of.
type Family uint8

// The families.
const (
	// Echo is a new test that passes for any patch.
	Echo Family = iota
	// Weakening is an edit after which less is checked.
	Weakening
	// Expectation is an edit after which something else is expected.
	Expectation
)

// Families lists the kinds of each family.
var Families = map[Family][]Kind{
	Echo: {SelfComparison, ExpectedFromCode, RepeatedLiteral, NoAssertion, Shadowed, NeverAwaited, NeverFails},
	Weakening: {
		AssertionRemoved, Loosened, WiderTolerance, MadeConditional, Swallowed, Bypassed, AwaitDropped, SubjectFaked, RowDropped,
		FailureIgnored, FloorLowered, RewritesExpected, AsksAboutTests,
	},
	Expectation: {ValueChanged, InputChanged, RowChanged, SnapshotChanged},
}

// Family returns the family that the kind belongs to.
func (k Kind) Family() Family {
	switch {
	case slices.Contains(Families[Weakening], k):
		return Weakening
	case slices.Contains(Families[Expectation], k):
		return Expectation
	default:
		return Echo
	}
}
