package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// unittest reads Python's own runner, which Django's builds on.
type unittest struct {
	out  *sink
	open *unittestRun
	// ended is the newest finished run. In a pipe Django's count comes after it.
	ended *unittestRun
	// rule is the position of the newest line of 70 dashes, and heavyRule of 70 "=".
	rule, heavyRule int
	// marks counts the newest line of dots, which stands at marksAt.
	marks   evidence.Counts
	marksAt int
}

// unittestRuleWidth is the length of the lines that frame failures and totals.
const unittestRuleWidth = 70

func (u *unittest) feed(l *line) bool {
	r := u.open
	if l.indent > 0 {
		return r != nil && r.indented(l)
	}
	first := l.text[0]
	if (first == '-' || first == '=') && len(l.text) == unittestRuleWidth && len(bytes.Trim(l.text, string(first))) == 0 {
		u.ruleLine(l)
		return false
	}
	switch {
	case r != nil && r.ranAt.seq > 0 && u.verdict(l):
	case first == 'R' && u.rule > 0 && l.seq == u.rule+1 && l.starts("Ran ") && u.ran(l):
	case l.seq == u.heavyRule+1 && u.heavyRule > 0 && u.failure(l):
	case first == 'F' && l.starts("Found ") && l.ends(" test(s).") && u.found(l):
	case (first == 't' || first == 's' || first == 'r') && u.testLine(l):
	default:
		if r != nil {
			r.plain(l)
		}
		u.countMarks(l)
		return false
	}
	return true
}

func (u *unittest) ruleLine(l *line) {
	if l.text[0] == '=' {
		u.heavyRule = l.seq
	} else {
		u.rule = l.seq
	}
	if r := u.current(l, u.marksAt > 0 && l.seq == u.marksAt+1); r != nil && l.seq == u.marksAt+1 {
		r.marked = u.marks
	}
}

func (u *unittest) countMarks(l *line) {
	var counts evidence.Counts
	for _, mark := range l.text {
		switch mark {
		case '.':
			counts.Passed++
		case 's', 'F', 'E', 'x', 'u':
		default:
			return
		}
	}
	u.marks, u.marksAt = counts, l.seq
}

// current returns the open run, and begins one if asked to.
func (u *unittest) current(l *line, begin bool) *unittestRun {
	if u.open == nil && begin {
		u.open = &unittestRun{run: u.out.begin(evidence.Unittest, l.place), found: -1}
		u.open.details = u.open.scratch()
	}
	return u.open
}

// found takes Django's "Found 9 test(s).".
func (u *unittest) found(l *line) bool {
	n, rest, ok := cutNumber(l.after("Found "))
	if !ok || rest != " test(s)." {
		return false
	}
	// Django's own lines about its databases may stand between.
	const maxDistance = 12
	if e := u.ended; u.open == nil && e != nil && e.found < 0 {
		if n == e.ran || n > e.ran && l.seq <= e.last+maxDistance && (e.Failed() || e.Counts.Skipped > 0) {
			e.found = n
			e.checkFound()
			return true
		}
	}
	if u.open != nil && (u.open.found >= 0 || !u.open.headed) {
		u.close()
	}
	r := u.current(l, true)
	r.found, r.headed = n, true
	return true
}

// testLine takes -v's "test_a (app.tests.ATests.test_a) ... ok".
func (u *unittest) testLine(l *line) bool {
	if !l.starts("test") && !l.starts("setUp") && !l.starts("tearDown") && !l.starts("runTest") || !l.has(" (") {
		return false
	}
	id, rest, ok := cutUnittestID(l.String())
	verdict, dotted := strings.CutPrefix(rest, " ...")
	if !ok || !dotted && rest != "" {
		return false
	}
	r := u.current(l, true)
	r.headed, r.pending = r.headed || dotted, &id
	r.verdict(strings.TrimSpace(verdict))
	return true
}

// failure takes "FAIL: test_a (app.tests.ATests.test_a) (i=2)".
func (u *unittest) failure(l *line) bool {
	if !l.starts("FAIL: ") && !l.starts("ERROR: ") {
		return false
	}
	word, title, _ := strings.Cut(l.String(), ": ")
	test, subtest, ok := cutUnittestID(title)
	if ok {
		u.current(l, true).failure(test, word == "ERROR", subtest != "")
	}
	return ok
}

// ran takes "Ran 7 tests in 0.001s".
func (u *unittest) ran(l *line) bool {
	n, rest, ok := cutNumber(l.after("Ran "))
	if !ok || !strings.HasPrefix(rest, " test") || !strings.Contains(rest, " in ") || !l.ends("s") {
		return false
	}
	r := u.current(l, true)
	r.ran, r.ranAt, r.inTraceback = n, l.place, false
	return true
}

// verdict takes "OK (skipped=2)", "FAILED (failures=1)" and "NO TESTS RAN".
func (u *unittest) verdict(l *line) bool {
	if !l.starts("OK") && !l.starts("FAILED (") && !l.starts("NO TESTS RAN") {
		return false
	}
	word, list, _ := strings.Cut(strings.TrimSuffix(l.String(), ")"), " (")
	if word != "OK" && word != "FAILED" && word != "NO TESTS RAN" {
		return false
	}
	numbers := tally{}
	for part := range strings.SplitSeq(list, ", ") {
		name, value, _ := strings.Cut(part, "=")
		numbers[name] = leadingNumber(value)
	}
	r := u.open
	if r.pending != nil && r.headed && r.ran != r.started() || r.found >= 0 && r.ran > r.found {
		// The running test printed it.
		r.ranAt = place{}
		return true
	}
	r.finish(numbers, word == "FAILED", u.out)
	u.open, u.ended = nil, r
	return true
}

func (u *unittest) close() {
	r := u.open
	u.open = nil
	if r != nil && (r.headed || len(r.details.Tests) > 0) {
		r.addDetails(r.details.Tests)
		r.Counts = r.namedCounts()
		r.cutOff()
		u.out.add(r.run)
	}
}

// cutUnittestID splits "test_a (app.tests.ATests.test_a)" from what follows.
// Before Python 3.11 the name is not repeated.
func cutUnittestID(text string) (test evidence.Test, rest string, ok bool) {
	name, inside, _ := strings.Cut(text, " (")
	suite, rest, closed := strings.Cut(inside, ")")
	if !closed || name == "" || strings.Contains(name, " ") || strings.Contains(suite, " ") {
		return test, "", false
	}
	test.Name, test.Suite = name, strings.TrimSuffix(suite, "."+name)
	return test, rest, strings.Contains(suite, ".") || isUnittestHook(name)
}

// isUnittestHook recognises the fixtures that are reported apart from any test.
func isUnittestHook(name string) bool {
	switch name {
	case "setUpClass", "tearDownClass", "setUpModule", "tearDownModule":
		return true
	}
	return false
}
