package native

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
)

var ctestLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Test project ", "Memory check project "),
		console.Starting("Start "),
		console.Starting("No tests were found!!!", "No test configuration file found!").Ending("!"),
		console.Digit.Ending("ec"),
	},
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &ctest{out: out} },
}

var (
	ctestStart = lazyre.New(`^Start +(\d+): (.+)$`)
	// The reason for a failure can hold a newline, so that the time is on a later line.
	ctestResult = lazyre.New(`^(?:\d+/(\d+) +)?(?:Test|MemCheck) +#(\d+): (.*?) ?\.*(?:   Passed +[\d.]+ sec|\*\*\*(.*?)(?: +[\d.]+ sec)?)$`)
	ctestTotals = lazyre.New(`^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$`)
	ctestListed = lazyre.New(`^(\d+) - (.+) \(([^()]+)\)(?: .*)?$`)
)

// ctest reads CTest, whose tests are whole programs.
type ctest struct {
	out  *console.Sink
	open *ctestRun
	// headed is set by the line that names the project, which a mere listing prints too.
	headed bool
}

type ctestRun struct {
	*console.Run
	programs []*program
	byNumber map[int]*program
	// failing is the program whose output --output-on-failure is showing.
	failing *program
	// planned includes the disabled tests, which total leaves out.
	planned, total, failed int
	disabled               map[int]bool
	counted                bool
}

func (c *ctest) Feed(l *console.Line) bool {
	if r := c.open; r != nil && r.counted {
		if r.closing(l) {
			return true
		}
		c.Close()
	}
	switch {
	case namesProject(l):
		c.Close()
		c.headed = true
	case l.Is("No tests were found!!!"), l.Is("No test configuration file found!"):
		r := c.run(l)
		r.counted = true
		r.End(l.Place)
	case l.Starts("Start ") && (c.headed || c.open != nil) && ctestStart.Match(l.Text):
		match := ctestStart.FindStringSubmatch(l.String())
		c.run(l).start(console.LeadingNumber(match[1]), match[2])
	case c.open != nil:
		c.open.during(l)
		// Its tests may print anything, so no other reader is to see it.
		return c.open.Headed
	case l.Ends(" sec") && console.IsDigit(l.Text[0]) && ctestResult.Match(l.Text):
		c.run(l).during(l)
	default:
		return false
	}
	return true
}

func namesProject(l *console.Line) bool {
	for _, start := range [...]string{"Test project ", "Memory check project "} {
		if l.Starts(start) {
			return evidence.IsAbs(slash.From(l.After(start)))
		}
	}
	return false
}

func (c *ctest) run(l *console.Line) *ctestRun {
	if c.open == nil {
		c.open = &ctestRun{Run: c.out.Begin(CTest, l.Place), byNumber: map[int]*program{}, disabled: map[int]bool{}}
		c.open.Headed, c.headed = c.headed, false
	}
	return c.open
}

// program returns the test of this number. Past the budget it is not kept.
func (r *ctestRun) program(number int, name string, limit int) *program {
	p := r.byNumber[number]
	if p == nil {
		p = &program{Test: evidence.Test{Name: console.Keep(name)}}
		if r.Budget.Take(len(name), limit) {
			r.programs, r.byNumber[number] = append(r.programs, p), p
		}
	}
	return p
}

func (r *ctestRun) start(number int, name string) {
	// Only the last try's output counts.
	p := r.program(number, name, console.PassedBytes)
	r.failing, p.output, p.inside = nil, nil, nil
}

func (r *ctestRun) during(l *console.Line) {
	digits := len(l.Text) - len(bytes.TrimLeft(l.Text, "0123456789"))
	switch rest := l.Text[digits:]; {
	case digits > 0 && len(rest) > 0 && rest[0] == ':' && r.failing == nil:
		// With -V, each line of a test's output has its number.
		if p := r.byNumber[console.LeadingNumber(string(l.Text[:digits]))]; p != nil {
			p.read(r.Run, bytes.TrimPrefix(rest[1:], []byte(" ")), l.Number)
		}
	case bytes.HasPrefix(rest, []byte("% tests passed")) && r.conclude(l):
	case (bytes.HasPrefix(rest, []byte("/")) || l.Starts("Test ") || l.Starts("MemCheck ")) && l.Has(" #") && r.result(l):
	case r.failing != nil:
		r.failing.readLine(r.Run, l)
	}
}

func (r *ctestRun) result(l *console.Line) bool {
	match := ctestResult.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	r.planned = max(r.planned, console.LeadingNumber(match[1]))
	p := r.record(console.LeadingNumber(match[2]), match[3], match[4])
	showedOutput := p.output != nil
	if p.endOutput(); p.Outcome.Bad() && !showedOutput {
		r.failing = p
	} else {
		r.failing = nil
	}
	return true
}

// record gives a test the outcome that CTest's word for it stands for. That of a pass is empty.
func (r *ctestRun) record(number int, name, status string) *program {
	outcome, limit := evidence.Failed, console.DetailBytes
	switch {
	case status == "":
		outcome, limit = evidence.Passed, console.PassedBytes
	case strings.HasPrefix(status, "Skipped"):
		outcome, status = evidence.Skipped, ""
	case strings.Contains(status, "Disabled"):
		outcome, status = evidence.Skipped, "disabled"
	case strings.HasPrefix(status, "Not Run"):
		outcome, status = evidence.Errored, "CTest could not start it"
	}
	p := r.program(number, name, limit)
	if status == "disabled" && r.byNumber[number] != nil {
		r.disabled[number] = true
	}
	if p.Outcome != outcome {
		p.Flaky = outcome == evidence.Passed && p.Outcome.Bad()
		p.Outcome, p.Message = outcome, console.Keep(strings.TrimSpace(strings.TrimPrefix(status, "Failed")))
	}
	return p
}

func (r *ctestRun) conclude(l *console.Line) bool {
	match := ctestTotals.FindStringSubmatch(l.String())
	if match != nil {
		r.counted, r.failed, r.total = true, console.LeadingNumber(match[1]), console.LeadingNumber(match[2])
		r.End(l.Place)
	}
	return match != nil
}

// closing reads what follows the totals: the times, and the lists of tests that failed or did not run.
func (r *ctestRun) closing(l *console.Line) bool {
	if console.IsDigit(l.Text[0]) && l.Indent > 0 {
		if match := ctestListed.FindStringSubmatch(l.String()); match != nil {
			r.record(console.LeadingNumber(match[1]), match[2], match[3])
			return true
		}
	}
	return l.Starts("Total Test time ") || l.Starts("The following tests ") || l.Ends(" Time Summary:") || l.Has(" sec*proc (") ||
		l.Is("Errors while running CTest")
}

func (c *ctest) Idle() bool { return c.open == nil }

func (c *ctest) Close() {
	r := c.open
	if c.open = nil; r == nil {
		return
	}
	var named evidence.Counts
	for _, p := range r.programs {
		if named.Record(p.Outcome); p.Flaky {
			named.Flaky++
		}
	}
	if r.Counts = named; r.counted {
		r.count(named)
	} else {
		r.CutOff()
	}
	for _, p := range r.programs {
		if p.Outcome != evidence.NotRun {
			p.addTo(r.Run)
		}
	}
	c.out.Add(r.Run)
}

// count goes by the totals, in which a skipped test has passed.
func (r *ctestRun) count(named evidence.Counts) {
	r.Counts.Failed = max(named.Failed, r.failed-named.Errors)
	r.Counts.Passed = max(0, r.total+len(r.disabled)-r.Counts.Failed-named.Errors-named.Skipped)
	if missing := r.planned - r.Counts.Total(); missing > 0 {
		r.Fault(evidence.Incomplete, "CTest stopped before %d of %d tests", missing, r.planned)
	}
}
