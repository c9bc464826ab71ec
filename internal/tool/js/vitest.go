package js

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var vitestLog = &console.Format{
	Cues: []console.Cue{console.Symbol, console.Starting("Test", "No test"), console.Starting("RUN ", "DEV ", "ERROR: ", "FAIL ")},
	New:  func(out *console.Sink) console.Reader { return &vitest{out: out} },
}

// vitest tells runs apart. Several can be open at once: a test may print one,
// and a task runner may start them side by side.
type vitest struct {
	out *console.Sink
	// open holds the runs without a certain summary, newest last.
	open []*vitestRun
	// ended is the newest finished run, to which a coverage verdict belongs.
	ended *console.Run
	// block is the summary that is being read.
	block *vitestSummary
}

func (v *vitest) Feed(l *console.Line) bool {
	if v.block != nil && v.summaryLine(l) {
		return true
	}
	switch first := l.Text[0]; {
	case first >= 0xC2:
		return v.symbolLine(l)
	case first == 'T' && (l.Starts("Test Files ") || l.Starts("Tests  ") && l.Indent > 0):
		return v.beginSummary(l)
	case (first == 'R' || first == 'D') && (l.Starts("RUN  v") || l.Starts("DEV  v")):
		return v.header(l)
	case first == 'E' && l.Starts("ERROR: Coverage for ") && l.Has(" threshold"):
		v.underFloor(l)
		return true
	case first == 'N' && l.Starts("No test files found, exiting with code "):
		v.noFiles(l)
		return true
	case first == 'F' && l.Starts("FAIL  ") && (l.Has(console.SuiteSeparator) || l.Ends(" ]") || v.listingFailures()):
		v.currentOrNew(l).failure(l.After("FAIL"))
		return true
	case len(v.open) > 0:
		v.textLine(l)
	}
	return false
}

func (v *vitest) textLine(l *console.Line) {
	r := v.current()
	switch {
	case l.Starts("stdout | ") || l.Starts("stderr | "):
		v.out.Quoting = true
	case l.Starts("BENCH ") && r.summary == nil:
		// vitest bench prints the same header, and runs no test.
		v.open = v.open[:len(v.open)-1]
	default:
		r.message(l)
	}
}

func (v *vitest) listingFailures() bool {
	r := v.current()
	return r != nil && r.section != "" && r.summary == nil
}

// underFloor takes a coverage verdict, which follows the summary. With a
// reporter that prints none it stands alone.
func (v *vitest) underFloor(l *console.Line) {
	if r := v.current(); r != nil {
		v.ended = r.Run
	} else if v.ended == nil {
		v.ended = listing.Begin(v.out, Vitest, l.Place)
		v.out.Add(v.ended)
	}
	v.ended.Fault(evidence.Failure, "coverage is under the floor: %s", l.After("ERROR:"))
}

func (v *vitest) Close() {
	v.endSummary()
	for len(v.open) > 0 {
		v.finishCurrent()
	}
}

func (v *vitest) current() *vitestRun {
	if len(v.open) == 0 {
		return nil
	}
	return v.open[len(v.open)-1]
}

func (v *vitest) currentOrNew(l *console.Line) *vitestRun {
	if r := v.current(); r != nil {
		return r
	}
	r := v.push(l.Place)
	r.follows = v.ended
	return r
}

func (v *vitest) push(at console.Place) *vitestRun {
	if len(v.open) == console.MaxDepth {
		v.open[0].finish(v.out)
		v.open = slices.Delete(v.open, 0, 1)
	}
	r := &vitestRun{Run: listing.Begin(v.out, Vitest, at)}
	r.failures = r.Scratch()
	v.open = append(v.open, r)
	return r
}

func (v *vitest) finishCurrent() {
	r := v.current()
	v.open = v.open[:len(v.open)-1]
	r.finish(v.out)
	v.ended, v.out.Quoting = r.Run, r.Quoted && len(v.open) > 0
}

// header takes " RUN  v4.1.0 /path/to/package".
func (v *vitest) header(l *console.Line) bool {
	version, dir, _ := strings.Cut(l.After("RUN  v"), " ")
	if version == "" || !console.IsDigit(version[0]) || strings.Count(version, ".") < 2 {
		return false
	}
	if r := v.current(); r != nil && (r.summary != nil && r.summary.final || !r.Headed) {
		v.finishCurrent()
	}
	beside := v.current()
	r := v.push(l.Place)
	r.Headed, r.Dir = true, console.Keep(slash.From(dir))
	if beside != nil && !r.Quoted {
		beside.mixed, r.mixed = true, true
	}
	return true
}

func (v *vitest) noFiles(l *console.Line) {
	r := v.current()
	if r == nil || !r.Headed {
		r = v.push(l.Place)
	}
	r.summary = &vitestSummary{at: l.Place, noFiles: true}
	r.NoTestFiles = l.Ends(" 0")
	v.finishCurrent()
}

// symbolLine takes a line that starts with one of the reporters' marks.
func (v *vitest) symbolLine(l *console.Line) bool {
	if l.Starts("⎯") {
		return v.section(l)
	}
	r := v.current()
	if l.Starts("·") && l.Indent == 0 && r != nil {
		r.reported, v.out.Quoting = true, r.Quoted || l.Has("stdout | ") || l.Has("stderr | ")
		return false
	}
	outcome, rest, ok := cutVitestMark(l.Text)
	inFailureReport := r != nil && r.section != "" && !r.mixed
	if !ok || inFailureReport && l.Starts("❯") {
		return false
	}
	if l.Indent > 1 && r != nil && r.currentFile != "" {
		return r.nestedLine(l, outcome, string(rest))
	}
	entry, ok := parseVitestEntry(rest, outcome)
	if !ok {
		return false
	}
	v.currentOrNew(l).entry(entry)
	v.out.Quoting = v.current().Quoted
	return true
}

func (v *vitest) section(l *console.Line) bool {
	title := string(bytes.Trim(l.Text, "⎯ "))
	switch {
	case title == "Startup Error":
		r := v.currentOrNew(l)
		r.Fault(evidence.Failure, "vitest failed to start")
		r.summary = &vitestSummary{at: l.Place, noFiles: true}
		v.finishCurrent()
	case strings.HasPrefix(title, "Failed Tests"), strings.HasPrefix(title, "Failed Suites"), strings.HasPrefix(title, "Unhandled "):
		r := v.currentOrNew(l)
		r.section, r.reported, r.currentFile = console.Keep(title), true, ""
		v.out.Quoting = r.Quoted
	default:
		return false
	}
	return true
}

func (v *vitest) beginSummary(l *console.Line) bool {
	v.block = &vitestSummary{quoted: v.out.Quoting}
	if !v.block.read(l) {
		v.block = nil
	}
	return v.block != nil
}

// summaryLine continues the summary. Other output may fall between its lines.
func (v *vitest) summaryLine(l *console.Line) bool {
	const maxInterruption = 20
	again := l.Starts("Test Files ") || l.Starts("RUN  v")
	if !again && v.block.read(l) {
		if v.block.timed {
			v.endSummary()
		}
		return true
	}
	if again || l.Seq > v.block.latest+maxInterruption {
		v.endSummary()
	}
	return false
}

// endSummary gives the summary that was just read to its run.
func (v *vitest) endSummary() {
	summary := v.block
	v.block = nil
	if summary == nil || summary.tests == nil {
		return
	}
	r := v.current()
	if r != nil && r.summary != nil && r.summary.final && r.summary.red() && !r.summary.quoted && r.reported {
		v.finishCurrent()
		r = v.current()
	}
	if r == nil {
		// Lines of totals alone are what an echo prints.
		if !summary.timed && !summary.red() {
			return
		}
		r = v.push(summary.at)
	}
	// A run that began in a test's output ends there too.
	summary.quoted = summary.quoted && !r.Quoted
	if summary.quoted && !summary.timed {
		return
	}
	r.summary = summary
	cannotCheck := !r.Headed || r.mixed || r.Quoted
	if summary.final && !summary.quoted && (cannotCheck || r.readyFor(summary)) {
		v.finishCurrent()
	}
}

func (v *vitest) Idle() bool { return v.block == nil && len(v.open) == 0 }
