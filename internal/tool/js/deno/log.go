package deno

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var logFormat = &console.Format{
	Cues: []console.Cue{
		console.Starting("running "), console.Starting("./", "../"), console.Starting("ok | "), console.Starting("FAILED | "),
		console.Starting("Uncaught error"), console.Starting("note "), console.Starting("error: "), console.Starting("-------"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

// reader reads Deno's pretty reporter, also with --parallel, and the summary of its dot reporter.
type reader struct {
	out  *console.Sink
	open *run
	// ended is the newest run, which an error after its summary may still fail.
	ended *console.Run
	// quoting is set inside the frame that Deno draws around what a test printed.
	quoting bool
}

func (d *reader) Feed(l *console.Line) bool {
	switch {
	case l.Starts("------- ") && l.Ends("output -------"):
		d.quoting = true
		return true
	case d.quoting:
		d.quoting = !l.Ends("output end -----")
		return false
	case l.Indent == 0 && (l.Starts("ok | ") || l.Starts("FAILED | ") || d.open != nil && l.Starts("test result: ")):
		return d.summary(l)
	case l.Indent == 0 && d.notice(l):
		return true
	case d.open == nil && !isParallelResult(l):
		return false
	}
	return d.begin(l).take(l)
}

func isParallelResult(l *console.Line) bool {
	if l.Indent > 0 || !l.Starts("./") && !l.Starts("../") || !l.Ends("s)") {
		return false
	}
	file, rest, _ := strings.Cut(l.String(), " => ")
	_, _, isResult := cutResult(rest)
	return isResult && listing.IsScript(file)
}

func (d *reader) begin(l *console.Line) *run {
	if d.open == nil {
		d.open = &run{Run: listing.Begin(d.out, Name, l.Place)}
		d.open.Headed = true
	}
	return d.open
}

var (
	fileHeader = lazyre.New(`^running (\d{1,9}) tests? from (.+)$`)
	exitOnLoad = lazyre.New("^note (.+) called `Deno\\.exit\\(\\d+\\)` from outside any test")
)

// notice takes the lines at the margin that speak of a file or of the whole run.
func (d *reader) notice(l *console.Line) bool {
	switch {
	case l.Starts("running ") && l.Has(" from "):
		match := fileHeader.FindSubmatch(l.Text)
		if match == nil || !isModule(string(match[2])) {
			return false
		}
		d.begin(l).enter(fileName(string(match[2])), console.LeadingNumber(string(match[1])))
	case l.Starts("Uncaught error from ") && l.Ends(" FAILED"):
		d.begin(l).uncaught(fileName(strings.TrimSuffix(l.After("Uncaught error from "), " FAILED")))
	case l.Starts("note ") && exitOnLoad.Match(l.Text):
		r := d.begin(l)
		r.certain = true
		r.Fault(evidence.Incomplete, "%s called Deno.exit outside any test", fileName(string(exitOnLoad.FindSubmatch(l.Text)[1])))
	case d.open != nil && l.Ends("The following tests were pending:"):
		// A signal or Deno.exit has ended it.
		d.Close()
	case l.Is("error: No test modules found"):
		r := listing.Begin(d.out, Name, l.Place)
		r.Fault(evidence.Failure, "deno found no test modules")
		d.out.Add(r)
	case l.Starts("error: Test failed"), l.Starts("error: Coverage threshold not met"):
		if r := d.ended; r != nil && !r.Failed() && d.open == nil {
			r.Fault(evidence.Failure, "deno failed the run: %s", strings.TrimSuffix(l.After("error: "), ":"))
		}
		return false
	default:
		return false
	}
	return true
}

// isModule also holds for the examples in documentation, which are named "a.md$3-9.ts" or "a.md#3-9.ts".
func isModule(name string) bool { return listing.IsScript(name) || strings.HasSuffix(name, ".md") }

func fileName(name string) string {
	return console.Keep(strings.TrimPrefix(strings.TrimPrefix(slash.From(name), "file://"), "./"))
}

var (
	summaryLine = lazyre.New(`^(?:test result: )?(ok|FAILED)(?: \||\.) (\d+ passed.*\d+ failed.*) \((?:\d+(?:µs|ms|m|s))+\)$`)
	summaryPart = lazyre.New(`(\d{1,9}) (passed|failed|ignored|filtered out|flaky)(?: \((\d{1,9}) steps?\))?`)
)

// summary takes "ok | 6 passed (1 step) | 0 failed (3s)". Before 1.23 it began as cargo's does.
func (d *reader) summary(l *console.Line) bool {
	match := summaryLine.FindSubmatch(l.Text)
	// Deno prints a blank line first. An echo does not.
	if match == nil || l.Gap == 0 && d.open == nil {
		return false
	}
	tests, steps := console.Tally{}, console.Tally{}
	for _, part := range summaryPart.FindAllStringSubmatch(string(match[2]), -1) {
		tests[part[2]], steps[part[2]] = console.LeadingNumber(part[1]), console.LeadingNumber(part[3])
	}
	r := d.begin(l)
	r.conclude(tests, steps)
	if string(match[1]) == "FAILED" && !r.Failed() {
		r.Fault(evidence.Failure, "deno failed the run, though it counts no failed test")
	}
	r.End(l.Place)
	d.out.Add(r.Run)
	d.open, d.ended = nil, r.Run
	return true
}

func (d *reader) Idle() bool { return d.open == nil && !d.quoting }

func (d *reader) Close() {
	if r := d.open; r != nil && r.certain {
		r.Counts = r.listed
		r.CutOff()
		d.out.Add(r.Run)
	}
	d.open = nil
}
