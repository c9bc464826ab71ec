package rust

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

var nextestLog = &console.Format{
	Cues: []console.Cue{console.Starting("Starting ", "Summary ")},
	New:  func(out *console.Sink) console.Reader { return &nextest{out: out} },
}

// nextest reads cargo nextest, which runs all of a workspace's tests as one.
type nextest struct {
	out  *console.Sink
	open *console.Run
	// planned is the number of tests that the open run announced.
	planned int
	// earlier holds the runs that had not ended when another began: they print beside it, or have died.
	earlier []plannedRun
}

type plannedRun struct {
	*console.Run
	planned int
}

func (n *nextest) Feed(l *console.Line) bool {
	switch first := l.Text[0]; {
	case first == 'S' && l.Starts("Starting ") && l.Indent > 0 && l.Has(" across ") && l.Has(" binar"):
		if len(n.earlier) == console.MaxDepth {
			n.Close()
		}
		if n.open != nil {
			n.earlier = append(n.earlier, plannedRun{n.open, n.planned})
		}
		n.open, n.planned = n.out.Begin(Cargo, l.Place), console.LeadingNumber(l.After("Starting "))
		n.open.Headed, n.open.SideBySide = true, true
		return true
	case first == 'S' && l.Starts("Summary [") && l.Has(" run: "):
		return n.summary(l)
	case n.open != nil && 'A' <= first && first <= 'T' && l.Indent > 0 && l.Has("s] "):
		return n.status(l)
	}
	return false
}

// status takes "PASS [   0.022s] (1/3) demo::db tests::finds" and "TRY 2 PASS […]".
func (n *nextest) status(l *console.Line) bool {
	words, rest, _ := strings.Cut(l.String(), " [")
	_, rest, _ = strings.Cut(rest, "] ")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	binary, name, ok := strings.Cut(rest, " ")
	test := evidence.Test{Name: strings.TrimSpace(name)}
	if module, function, nested := console.CutLast(test.Name, "::"); nested {
		test.Suite, test.Name = strings.ReplaceAll(module, "::", console.SuiteSeparator), function
	}
	switch {
	case words == "PASS" || words == "LEAK":
		test.Outcome = evidence.Passed
	case strings.HasPrefix(words, "TRY ") && strings.HasSuffix(words, " PASS"):
		test.Outcome, test.Flaky = evidence.Passed, true
	case words == "FAIL" || words == "TIMEOUT" || words == "ABORT" || strings.HasPrefix(words, "SIG"):
		test.Outcome = evidence.Failed
	default:
		return false
	}
	crate, target, integration := strings.Cut(binary, "::")
	if integration && !strings.Contains(target, "/") {
		test.Suite = strings.TrimSuffix(target+console.SuiteSeparator+test.Suite, console.SuiteSeparator)
	}
	n.share(crate, test.Outcome)
	n.open.AddTest(test)
	return ok
}

// share counts a test towards its crate, if the budget allows.
func (n *nextest) share(crate string, outcome evidence.Outcome) {
	r, known := n.open, len(n.open.Shares)
	switch r.Shares.Record(crate, outcome); {
	case len(r.Shares) == known:
	case r.Budget.Take(len(crate), console.DetailBytes):
		r.Shares[known].Package = console.Keep(crate)
	default:
		r.Shares = r.Shares[:known]
	}
}

// summary takes "Summary [   0.1s] 2/3 tests run: 1 passed (1 flaky), 1 failed, 0 skipped".
func (n *nextest) summary(l *console.Line) bool {
	_, text, _ := strings.Cut(l.String(), "] ")
	ran, _, ok := console.CutNumber(text)
	_, list, _ := strings.Cut(text, " run: ")
	numbers, isList := console.ParseTally(strings.NewReplacer(" (", ", ", ")", "").Replace(list), ",")
	if !ok || !isList {
		return false
	}
	if i := slices.IndexFunc(n.earlier, func(r plannedRun) bool { return r.planned == ran }); i >= 0 && n.planned != ran {
		n.earlier[i], n.open, n.planned = plannedRun{n.open, n.planned}, n.earlier[i].Run, ran
	}
	r := n.open
	defer n.resumeEarlier()
	if r == nil {
		// A summary alone is what an echo prints. One that admits failures is believed.
		if numbers["passed"] == ran {
			return true
		}
		r, n.planned = n.out.Begin(Cargo, l.Place), ran
	}
	r.End(l.Place)
	// Tests that a filter left out count as skipped too.
	r.Counts = evidence.Counts{
		Passed: numbers["passed"], Flaky: numbers["flaky"], Skipped: numbers["skipped"], Failed: max(0, ran-numbers["passed"]),
	}
	if ran != n.planned {
		r.Fault(evidence.Incomplete, "nextest started %s, but ran %d", words.Count(n.planned, "test"), ran)
	}
	r.AllTests = r.NamesAll()
	// A quiet status level names only the tests that were slow or retried.
	if len(r.Shares) == 1 && r.Shares[0].Counts.Passed == r.Counts.Passed {
		r.Package, r.Shares = r.Shares[0].Package, nil
	}
	n.out.Add(r)
	return true
}

func (n *nextest) resumeEarlier() {
	n.open = nil
	if last := len(n.earlier) - 1; last >= 0 {
		n.open, n.planned, n.earlier = n.earlier[last].Run, n.earlier[last].planned, n.earlier[:last]
	}
}

func (n *nextest) Close() {
	for ; n.open != nil; n.resumeEarlier() {
		r := n.open
		r.Counts = r.NamedCounts()
		r.Fault(evidence.Incomplete, "nextest started %s and never printed its summary", words.Count(n.planned, "test"))
		n.out.Add(r)
	}
}

func (n *nextest) Idle() bool { return n.open == nil }
