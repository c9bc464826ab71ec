package swift

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var xctestLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Test "), console.Starting("▸"), console.Starting("** TEST "),
		console.Starting(invocation).Ending(invocation), console.Starting("[1/"),
		console.Starting("✔ ", "✖ ", "⊘ ").Ending("s)"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &xctest{out: out} },
}

var (
	suiteLine   = lazyre.New(`^Test Suite '(.+)' (started|passed|failed|finished) at `)
	bundleLine  = lazyre.New(`^Test Suite .+\.xctest started$`)
	totalsLine  = lazyre.New(`^Executed (\d+) tests?, with (?:(\d+) tests? skipped and )?(\d+) failures? \(\d+ unexpected\)`)
	summaryLine = lazyre.New(`^Tests (?:Passed|Failed): (\d+) failed, (\d+) skipped, (\d+) total \(`)
)

// xctest reads XCTest as `swift test` and xcodebuild print it, also through xcpretty or xcbeautify.
type xctest struct {
	out *console.Sink
	// serial is a run in one process, which prints its totals after its outermost suite.
	serial *serialRun
	// listed is the run of `swift test --parallel`.
	listed *listedRun
	xcodebuild
}

type serialRun struct {
	caseRun
	// outermost is the first suite. A formatter may leave out all but the bundle, whose totals then come alone.
	outermost string
	formatted bool
	// closing is set when the next totals are those of the whole, and counted when those were read.
	closing, counted         bool
	total, skipped, failures int
	running                  evidence.Test
	// restarted is set when xcodebuild is about to go on after a crash.
	restarted bool
}

func (x *xctest) Feed(l *console.Line) bool {
	line := *l
	if line.Text = withoutArrows(l.Text); len(line.Text) == 0 {
		return false
	}
	switch {
	case line.Starts("Test Suite ") && x.suite(&line), x.readVerdict(&line, l.Starts("▸")), x.readProgress(l):
		return true
	case x.serial != nil && x.serial.read(&line):
		if r := x.serial; r.counted && !r.formatted {
			x.endSerial()
		}
		return true
	}
	c, ok := rawCase(&line)
	if mayBeOnDevice := line.Starts("✔ ") || line.Starts("✖ ") || line.Starts("⊘ "); !ok && (x.serial != nil || mayBeOnDevice && line.Has(" on '")) {
		c, ok = beautifiedCase(&line)
	}
	switch {
	case !ok:
	case c.onDevice && line.Ends("s)"):
		x.recordOnDevice(c, l.Place)
	case x.serial != nil:
		x.serial.take(c)
	default:
		return false
	}
	return ok
}

func isWhole(suite string) bool { return suite == "All tests" || suite == "Selected tests" }

func (x *xctest) suite(l *console.Line) bool {
	match := suiteLine.FindStringSubmatch(l.String())
	r := x.serial
	if r != nil {
		r.previous = evidence.Test{}
	}
	switch {
	case match == nil && !bundleLine.Match(l.Text):
		return false
	case r != nil && r.restarted:
		r.restarted = false
	case match == nil:
		x.beginSerial(l, "").formatted = true
	case match[2] == "started" && (r == nil || r.counted || isWhole(match[1])):
		x.beginSerial(l, match[1])
	case match[2] == "started":
	case r == nil && isWhole(match[1]):
		x.beginSerial(l, match[1]).closing = true
		x.serial.Headed = false
	case r != nil:
		// A log that begins among the classes has none of the outer suites' starts.
		r.closing = isWhole(match[1]) || match[1] == r.outermost && strings.HasSuffix(match[1], ".xctest")
		r.formatted, r.counted = r.formatted && !isWhole(match[1]), false
	}
	return true
}

func (x *xctest) beginSerial(l *console.Line, outermost string) *serialRun {
	// A formatter drops the line with which the next call begins.
	if x.endSerial(); x.stated != nil {
		x.endInvocation()
	}
	x.serial = &serialRun{caseRun: x.newRun(l.Place), outermost: console.Keep(outermost)}
	return x.serial
}

func (x *xctest) newRun(at console.Place) caseRun {
	r := caseRun{Run: x.out.Begin(XCTest, at), places: map[string]int{}}
	r.Headed = true
	return r
}

// read takes the lines of a run that are no test's result.
func (r *serialRun) read(l *console.Line) bool {
	switch {
	case l.Starts("Executed ") && totalsLine.Match(l.Text):
		if match := totalsLine.FindStringSubmatch(l.String()); r.closing || r.formatted {
			r.count(l, console.LeadingNumber(match[1]), console.LeadingNumber(match[2]), console.LeadingNumber(match[3]))
		}
	case r.formatted && !r.counted && l.Starts("Tests ") && summaryLine.Match(l.Text):
		// These totals, of an older xcbeautify, are of all bundles.
		r.count(l, 0, 0, console.LeadingNumber(summaryLine.FindStringSubmatch(l.String())[1]))
	case l.Has("Restarting after unexpected exit"):
		if r.running.Name != "" {
			r.running.Outcome, r.running.Message = evidence.Failed, "it crashed or ran out of time"
			r.take(testCase{Test: r.running})
		} else {
			r.Fault(evidence.Failure, "the tests' process crashed, and was started again")
		}
		r.restarted = true
	default:
		if r.running.Name != "" && r.running.Message == "" {
			r.running.Message = noteOf(l)
		}
		if r.formatted && l.Indent == 0 && l.Text[0] < utf8.RuneSelf {
			// A class's heading
			r.previous = evidence.Test{}
		}
		return false
	}
	return true
}

func (r *serialRun) take(c testCase) {
	r.counted, r.restarted = false, false
	if c.Outcome == evidence.NotRun {
		r.running = c.Test
		return
	}
	if c.Outcome != evidence.Passed {
		c.Message = cmp.Or(c.Message, r.running.Message)
	}
	r.running = evidence.Test{}
	r.record(c)
}

// count takes the totals. Their failures are assertions, and their tests include every try.
func (r *serialRun) count(l *console.Line, total, skipped, failures int) {
	r.counted, r.total, r.skipped, r.failures = true, total, skipped, failures
	r.End(l.Place)
}

func (x *xctest) endSerial() {
	r := x.serial
	if x.serial = nil; r == nil {
		return
	}
	switch {
	case r.counted:
		r.reconcile()
	case r.running.Name != "":
		r.Fault(evidence.Incomplete, "the process ended during %s, and never printed its totals", r.running.FullName())
	default:
		r.CutOff()
	}
	if x.listed == nil || !x.listed.absorb(r) {
		x.add(r.caseRun)
	}
}

// reconcile adds the tests that the totals count and no line named.
func (r *serialRun) reconcile() {
	n := &r.Counts
	if n.Failed == 0 && n.Flaky == 0 && r.failures > 0 {
		if n.Failed = min(r.failures, max(0, r.total-n.Total())); n.Failed == 0 {
			r.Fault(evidence.Failure, "XCTest counts a failure outside its tests")
		}
	}
	if !r.repeated {
		n.Skipped = max(n.Skipped, r.skipped)
		n.Passed += max(0, r.total-n.Total())
	}
	// `swift test` starts both runners, whichever the package uses.
	r.NoTestFiles = n.Total() == 0 && r.Clean()
}

func (x *xctest) add(r caseRun) {
	r.AllTests, x.seen = r.NamesAll(), max(x.seen, verdictOf(r.Run))
	if x.out.Add(r.Run); r.Counts.Flaky > 0 {
		x.retried = append(x.retried, r)
	}
}

func (x *xctest) Idle() bool {
	return x.serial == nil && (x.listed == nil || x.listed.done == x.listed.total)
}

func (x *xctest) Close() {
	x.endSerial()
	x.endListed()
	x.endInvocation()
}
