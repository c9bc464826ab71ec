package console

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// nextest reads cargo nextest, which runs all of a workspace's tests as one.
type nextest struct {
	out  *sink
	open *run
	// planned is the number of tests that the open run announced.
	planned int
}

func (n *nextest) feed(l *line) bool {
	switch first := l.text[0]; {
	case first == 'S' && l.starts("Starting ") && l.indent > 0 && l.has(" across ") && l.has(" binar"):
		n.close()
		n.open, n.planned = n.out.begin(evidence.Cargo, l.place), leadingNumber(l.after("Starting "))
		n.open.headed = true
		return true
	case first == 'S' && l.starts("Summary [") && l.has(" run: "):
		return n.summary(l)
	case n.open != nil && 'A' <= first && first <= 'T' && l.indent > 0 && l.has("s] "):
		return n.status(l)
	}
	return false
}

// status takes "PASS [   0.022s] (1/3) demo::db tests::finds" and "TRY 2 PASS […]".
func (n *nextest) status(l *line) bool {
	words, rest, _ := strings.Cut(l.String(), " [")
	_, rest, _ = strings.Cut(rest, "] ")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	binary, name, ok := strings.Cut(rest, " ")
	test := evidence.Test{Name: strings.TrimSpace(name)}
	if module, function, nested := cutLast(test.Name, "::"); nested {
		test.Suite, test.Name = strings.ReplaceAll(module, "::", suiteSeparator), function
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
		test.Suite = strings.TrimSuffix(target+suiteSeparator+test.Suite, suiteSeparator)
	}
	n.share(crate, test.Outcome)
	n.open.addTest(test)
	return ok
}

// share counts a test towards its crate, if the budget allows.
func (n *nextest) share(crate string, outcome evidence.Outcome) {
	r, known := n.open, len(n.open.Shares)
	switch r.Shares.Record(crate, outcome); {
	case len(r.Shares) == known:
	case r.budget.take(len(crate), detailBytes):
		r.Shares[known].Package = keep(crate)
	default:
		r.Shares = r.Shares[:known]
	}
}

// summary takes "Summary [   0.1s] 2/3 tests run: 1 passed (1 flaky), 1 failed, 0 skipped".
func (n *nextest) summary(l *line) bool {
	_, text, _ := strings.Cut(l.String(), "] ")
	ran, _, ok := cutNumber(text)
	_, list, _ := strings.Cut(text, " run: ")
	numbers, isList := parseTally(strings.NewReplacer(" (", ", ", ")", "").Replace(list), ",")
	if !ok || !isList {
		return false
	}
	r := n.open
	n.open = nil
	if r == nil {
		// A summary alone is what an echo prints. One that admits failures is believed.
		if numbers["passed"] == ran {
			return true
		}
		r, n.planned = n.out.begin(evidence.Cargo, l.place), ran
	}
	r.end(l.place)
	// Tests that a filter left out count as skipped too.
	r.Counts = evidence.Counts{
		Passed: numbers["passed"], Flaky: numbers["flaky"], Skipped: numbers["skipped"], Failed: max(0, ran-numbers["passed"]),
	}
	if ran != n.planned {
		r.fault(evidence.Incomplete, "nextest started %s, but ran %d", countOf(n.planned, "test"), ran)
	}
	r.AllTests = r.namesAll()
	// A quiet status level names only the tests that were slow or retried.
	if len(r.Shares) == 1 && r.Shares[0].Counts.Passed == r.Counts.Passed {
		r.Package, r.Shares = r.Shares[0].Package, nil
	}
	n.out.add(r)
	return true
}

func (n *nextest) close() {
	if r := n.open; r != nil {
		r.Counts = r.namedCounts()
		r.fault(evidence.Incomplete, "nextest started %s and never printed its summary", countOf(n.planned, "test"))
		n.out.add(r)
	}
	n.open = nil
}
