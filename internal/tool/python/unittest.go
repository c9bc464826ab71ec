package python

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

var unittestMarks = console.AnyOf(".sSFExu-=")

var unittestLog = &console.Format{
	Turn: console.Late,
	Cues: []console.Cue{console.Starting(unittestMarks...).Ending(unittestMarks...), console.Starting("Ran ", "Found ", "FAIL: ", "ERROR: "), console.Starting("test", "setUp", "tearDown", "runTest"), noseCue},
	New:  func(out *console.Sink) console.Reader { return &unittest{out: out} },
}

// unittest reads Python's own runner, which Django's builds on.
type unittest struct {
	out  *console.Sink
	open *unittestRun
	// ended is the newest finished run. In a pipe Django's count comes after it.
	ended *unittestRun
	// unchecked is an ended run whose count may yet turn out to be the next run's.
	unchecked *unittestRun
	// rule is the position of the newest line of 70 dashes, and heavyRule of 70 "=".
	rule, heavyRule int
	// marks counts the newest line of dots, which stands at marksAt.
	marks   evidence.Counts
	marksAt int
}

// unittestRuleWidth is the length of the lines that frame failures and totals.
const unittestRuleWidth = 70

func (u *unittest) Feed(l *console.Line) bool {
	r := u.open
	if l.Indent > 0 {
		return r != nil && r.indented(l)
	}
	first := l.Text[0]
	if (first == '-' || first == '=') && len(l.Text) == unittestRuleWidth && len(bytes.Trim(l.Text, string(first))) == 0 {
		u.ruleLine(l)
		return false
	}
	switch {
	case r != nil && r.ranAt.Seq > 0 && u.verdict(l):
	case first == 'R' && l.Starts("Ran ") && u.followsRule(l) && u.ran(l):
	case l.Seq == u.heavyRule+1 && u.heavyRule > 0 && u.failure(l):
	case first == 'F' && l.Starts("Found ") && l.Ends(" test(s).") && u.found(l):
	case (first == 't' || first == 's' || first == 'r') && u.testLine(l):
	case (r == nil || !r.inTraceback) && u.functionLine(l):
	default:
		if r != nil {
			r.plain(l)
		}
		u.countMarks(l)
		return false
	}
	return true
}

// followsRule allows for what the tests printed to stdout, which can arrive in the middle of the totals.
func (u *unittest) followsRule(l *console.Line) bool {
	const maxDistance, maxDistanceInRun = 10, 1000
	distance := l.Seq - u.rule
	return u.rule > 0 && (distance <= maxDistance || u.open != nil && distance <= maxDistanceInRun)
}

func (u *unittest) ruleLine(l *console.Line) {
	if l.Text[0] == '=' {
		u.heavyRule = l.Seq
	} else {
		u.rule = l.Seq
	}
	if r := u.current(l, u.marksAt > 0 && l.Seq == u.marksAt+1); r != nil && l.Seq == u.marksAt+1 {
		r.marked = u.marks
	}
}

func (u *unittest) countMarks(l *console.Line) {
	var counts evidence.Counts
	for _, mark := range l.Text {
		switch mark {
		case '.':
			counts.Passed++
		case 's', 'S', 'F', 'E', 'x', 'u':
		default:
			return
		}
	}
	u.marks, u.marksAt = counts, l.Seq
}

// current returns the open run, and begins one if asked to.
func (u *unittest) current(l *console.Line, begin bool) *unittestRun {
	if u.open == nil && begin {
		u.open = &unittestRun{Run: u.out.Begin(Unittest, l.Place), found: -1}
		u.open.details = u.open.Scratch()
	}
	return u.open
}

// found takes Django's "Found 9 test(s).".
func (u *unittest) found(l *console.Line) bool {
	n, rest, ok := console.CutNumber(l.After("Found "))
	if !ok || rest != " test(s)." {
		return false
	}
	// Django's own lines about its databases may stand between.
	const maxDistance = 12
	if e := u.ended; u.open == nil && e != nil && e.found < 0 {
		mayHaveStopped := e.Failed() || e.Counts.Skipped > 0
		if ranFewer := n > e.ran && l.Seq <= e.Last+maxDistance && mayHaveStopped; n == e.ran || ranFewer {
			e.found, u.unchecked = n, e
			return true
		}
	}
	if u.open != nil && (u.open.found >= 0 || !u.open.Headed) {
		u.Close()
	}
	r := u.current(l, true)
	r.found, r.Headed = n, true
	return true
}

// testLine takes -v's "test_a (app.tests.ATests.test_a) ... ok".
func (u *unittest) testLine(l *console.Line) bool {
	startsWithMethod := l.Starts("test") || l.Starts("setUp") || l.Starts("tearDown") || l.Starts("runTest")
	if !startsWithMethod || !l.Has(" (") {
		return false
	}
	id, rest, ok := cutUnittestID(l.String())
	return ok && u.start(l, id, rest)
}

// functionLine takes nose's "tests.test_a.test_b ... ok".
func (u *unittest) functionLine(l *console.Line) bool {
	if !l.Has(" ...") && !l.Has("<locals>.C (") {
		return false
	}
	id, rest, ok := cutNoseID(l.String())
	return ok && u.start(l, id, rest)
}

func (u *unittest) start(l *console.Line, id evidence.Test, rest string) bool {
	verdict, dotted := strings.CutPrefix(rest, " ...")
	if !dotted && rest != "" {
		return false
	}
	r := u.current(l, true)
	r.Headed, r.pending = r.Headed || dotted, &id
	r.verdict(strings.TrimSpace(verdict))
	return true
}

// failure takes "FAIL: test_a (app.tests.ATests.test_a) (i=2)".
func (u *unittest) failure(l *console.Line) bool {
	if !l.Starts("FAIL: ") && !l.Starts("ERROR: ") {
		return false
	}
	word, title, _ := strings.Cut(l.String(), ": ")
	test, subtest, ok := cutUnittestID(title)
	if !ok {
		test, subtest, ok = cutNoseID(title)
	}
	if !ok {
		test, ok = noseTitle(title)
	}
	if ok {
		u.current(l, true).failure(test, word == "ERROR", subtest != "")
	}
	return ok
}

// ran takes "Ran 7 tests in 0.001s".
func (u *unittest) ran(l *console.Line) bool {
	n, rest, ok := console.CutNumber(l.After("Ran "))
	if !ok || !strings.HasPrefix(rest, " test") || !strings.Contains(rest, " in ") || !l.Ends("s") {
		return false
	}
	r := u.current(l, true)
	r.ran, r.ranAt, r.inTraceback = n, l.Place, false
	return true
}

// verdict takes "OK (skipped=2)", "FAILED (failures=1)" and "NO TESTS RAN".
func (u *unittest) verdict(l *console.Line) bool {
	if !l.Starts("OK") && !l.Starts("FAILED (") && !l.Starts("NO TESTS RAN") {
		return false
	}
	word, list, _ := strings.Cut(strings.TrimSuffix(l.String(), ")"), " (")
	if word != "OK" && word != "FAILED" && word != "NO TESTS RAN" {
		return false
	}
	numbers := console.Tally{}
	for part := range strings.SplitSeq(list, ", ") {
		name, value, _ := strings.Cut(part, "=")
		numbers[name] = console.LeadingNumber(value)
	}
	r := u.open
	midTest, moreThanFound := r.pending != nil && r.Headed && r.ran != r.started(), r.found >= 0 && r.ran > r.found
	if midTest || moreThanFound {
		// The running test printed it.
		r.ranAt = console.Place{}
		return true
	}
	if e := u.unchecked; e != nil && r.found < 0 && r.ran == e.found {
		u.unchecked = nil
	}
	u.checkEnded()
	r.finish(numbers, word == "FAILED", u.out)
	u.open, u.ended, u.rule = nil, r, 0
	if left := r.surplus(); left > 0 && word == "OK" {
		next := u.current(l, true)
		next.carried, next.Headed = left, true
	}
	return true
}

func (u *unittest) checkEnded() {
	if u.unchecked != nil {
		u.unchecked.checkFound()
		u.unchecked = nil
	}
}

func (u *unittest) Close() {
	u.checkEnded()
	r := u.open
	u.open = nil
	if r != nil && (r.Headed || len(r.details.Tests) > 0) {
		r.AddDetails(r.details.Tests)
		r.Counts = r.NamedCounts()
		r.CutOff()
		u.out.Add(r.Run)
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

func (u *unittest) Idle() bool { return u.open == nil }
