package dotnet

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

var vstestOutcomes = map[string]evidence.Outcome{"Passed": evidence.Passed, "Failed": evidence.Failed, "Skipped": evidence.Skipped}

// pending holds the tests that were printed and that no totals have claimed yet.
type pending struct {
	*console.Run
	// namedAt is the line of the last test if it may get a message, and headingAt that of its "Error Message:".
	namedAt, headingAt int
}

func (p *pending) awaits() bool { return p.namedAt > 0 || p.headingAt > 0 }

func (p *pending) clear() { p.Tests, p.namedAt, p.headingAt = nil, 0, 0 }

// read takes "  Failed Shop.CartTests.Adds [12 ms]" and the message under it.
// Outside a run, only a line with a time is believed.
func (p *pending) read(l *console.Line, inRun bool) bool {
	named, heading := p.namedAt > 0, p.headingAt > 0
	p.namedAt, p.headingAt = 0, 0
	switch {
	case named && l.Is("Error Message:"):
		p.headingAt = l.Seq
		return true
	case heading && l.Indent > 2:
		p.Tests[len(p.Tests)-1].Message = console.Keep(l.String())
		return true
	case l.Indent != 2 || !l.Starts("Passed ") && !l.Starts("Failed ") && !l.Starts("Skipped "):
		return false
	}
	word, name, _ := strings.Cut(l.String(), " ")
	if strings.HasPrefix(name, " ") {
		// Another process has printed its own word behind this one.
		return true
	}
	before, _, timed := console.CutLast(name, " [")
	if timed = timed && (l.Ends("s]") || l.Ends(" m]")); timed {
		name = before
	} else if !inRun || word != "Skipped" && strings.Contains(name, " ") && testNamed(name).Suite == "" {
		return false
	}
	test := testNamed(name)
	if test.Outcome = vstestOutcomes[word]; p.AddTest(test) && word != "Passed" {
		p.namedAt = l.Seq
	}
	return true
}

// inNamespace returns the indexes of the tests of one outcome whose class lies in the assembly's
// namespace. A name that comes again is that of another framework's run.
func (p *pending) inNamespace(assembly string, outcome evidence.Outcome) (found []int) {
	seen := map[[2]string]bool{}
	for i, test := range p.Tests {
		if test.Outcome != outcome || !strings.HasPrefix(test.Suite, assembly+".") {
			continue
		}
		if key := [2]string{test.Suite, test.Name}; !seen[key] {
			seen[key], found = true, append(found, i)
		}
	}
	return found
}

func byOutcome(counts evidence.Counts) map[evidence.Outcome]int {
	return map[evidence.Outcome]int{evidence.Passed: counts.Passed, evidence.Failed: counts.Failed, evidence.Skipped: counts.Skipped}
}

// bearsOut reports whether the tests in an assembly's namespace are just as many as the totals say.
func (p *pending) bearsOut(assembly string, counts evidence.Counts) bool {
	for outcome, n := range byOutcome(counts) {
		if len(p.inNamespace(assembly, outcome)) != n {
			return false
		}
	}
	return counts.Total() > 0
}

// take removes and returns the tests that the totals leave no doubt about.
func (p *pending) take(assembly string, counts evidence.Counts) (taken []evidence.Test) {
	printed, own := byOutcome(p.NamedCounts()), make([]bool, len(p.Tests))
	for outcome, n := range byOutcome(counts) {
		found := p.inNamespace(assembly, outcome)
		for i, test := range p.Tests {
			own[i] = own[i] || test.Outcome == outcome && printed[outcome] == n
		}
		for _, i := range found {
			own[i] = own[i] || len(found) == n
		}
	}
	var left []evidence.Test
	for i, test := range p.Tests {
		if own[i] {
			taken = append(taken, test)
		} else {
			left = append(left, test)
		}
	}
	p.clear()
	p.Tests = slices.Clip(left)
	return taken
}
