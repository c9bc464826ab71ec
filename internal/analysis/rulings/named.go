package rulings

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// testName is one test as people write it: "test_adds", "cart_test.py::Cart::test_adds" or "cart.test.js > adds".
type testName struct {
	file string
	// parts are its suites, and then its own name.
	parts []string
}

var nameJoint = lazyre.New(`::| [>›] `)

func parseTestName(text string) testName {
	parts := nameJoint.Split(strings.Trim(text, "^$"), -1)
	if len(parts) > 1 && catalog.IsSource(parts[0]) {
		return testName{file: parts[0], parts: parts[1:]}
	}
	return testName{parts: parts}
}

// means reports whether it is the test, or a case of the test, that has this file and this name with its suites.
func (n testName) means(file, fullName string) bool {
	withoutCase, _, _ := strings.Cut(fullName, "[")
	endsInParts := func(name string) bool {
		parts := nameJoint.Split(name, -1)
		return slices.Equal(parts[max(len(parts)-len(n.parts), 0):], n.parts)
	}
	return (n.file == "" || file == "" || evidence.SameFile(file, n.file)) && (endsInParts(fullName) || endsInParts(withoutCase))
}

// sighting is what the evidence shows of the tests that one name means.
type sighting struct {
	// passes counts those that were seen to pass, and origin is the place of one.
	passes int
	origin evidence.Origin
	// unnamed is set when they may have passed in a run that does not name its tests.
	unnamed bool
}

// sight goes by the ledger for the change's own tests, and by the output for any other.
func (rs *Rulings) sight(name testName) (s sighting) {
	passed, own := map[string]bool{}, name.parts[len(name.parts)-1]
	for _, e := range rs.Evidence.Executions {
		for _, test := range e.Tests {
			if test.Outcome == evidence.Passed && strings.Contains(test.Name, own) && name.means(e.Path(test.File), test.FullName()) {
				passed[test.FullName()], s.origin = true, e.Origin
			}
		}
	}
	s.passes = len(passed)
	written := list.Filter(rs.ledger.Written(), func(e ledger.Entry) bool { return name.means(e.Path, e.Name) })
	allAre := func(fate ledger.Fate) bool {
		return list.All(written, func(e ledger.Entry) bool { return e.Fate == fate })
	}
	switch {
	case len(written) == 0:
		s.unnamed = s.passes == 0 && name.file != "" && rs.ranUnnamed(name.file)
		return s
	case allAre(ledger.Passed):
		return sighting{passes: max(s.passes, len(written)), origin: written[0].Origin}
	default:
		return sighting{unnamed: allAre(ledger.Unknown)}
	}
}

// ranUnnamed reports whether a file's tests ran, and no output names them.
func (rs *Rulings) ranUnnamed(file string) bool {
	return rs.ranInFull(file, purpose.CommandOf()) && !slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool { return e.AllTests })
}

var (
	// plainWord only describes a test: "the new regression test".
	plainWord = lazyre.New(`^[a-z-]+$`)
	// alternatives stand between the names in a runner's filter.
	alternatives = lazyre.New(`\|| or `)
)

// ruleOnNamed holds a success against the single tests that the claim or its command names.
func (rs *Rulings) ruleOnNamed(claim claims.Claim) (result ruling, ok bool) {
	if slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool { return !e.Clean() }) || claim.Fails {
		return ruling{}, false
	}
	commands := purpose.Parse(claim.Command, "").Tests()
	var seen, unnamed []string
	passes := 0
	for _, topic := range alternatives.Split(strings.Join(claimTopics(claim, commands), "|"), -1) {
		switch s := rs.sight(parseTestName(topic)); {
		case s.passes > 0:
			seen, passes, result.Origin = append(seen, topic), passes+s.passes, s.origin
		case s.unnamed:
			unnamed = append(unnamed, topic)
		case claim.Command == "" && plainWord.MatchString(topic), rs.ranInFull(topic, purpose.CommandOf()):
		default:
			return ruling{}, false
		}
	}
	if len(unnamed) > 0 {
		return ruling{status: report.Unverified, Observed: "the output does not name " + report.CodeList(unnamed, 3), Doubt: Slight}, true
	}
	result.status, result.Observed = report.Confirmed, report.CodeList(seen, 3)+" passed"
	return result, len(seen) > 0 && (claim.Kind != claims.Count || claim.Passes() == passes)
}
