package console

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// vitest tells runs apart. Several can be open at once: a test may print one,
// and a task runner may start them side by side.
type vitest struct {
	out *sink
	// open holds the runs without a certain summary, newest last.
	open []*vitestRun
	// ended is the newest finished run, to which a coverage verdict belongs.
	ended *run
	// block is the summary that is being read.
	block *vitestSummary
}

func (v *vitest) feed(l *line) bool {
	if v.block != nil && v.summaryLine(l) {
		return true
	}
	switch first := l.text[0]; {
	case first >= 0xC2:
		return v.symbolLine(l)
	case first == 'T' && (l.starts("Test Files ") || l.starts("Tests  ") && l.indent > 0):
		return v.beginSummary(l)
	case (first == 'R' || first == 'D') && (l.starts("RUN  v") || l.starts("DEV  v")):
		return v.header(l)
	case first == 'E' && l.starts("ERROR: Coverage for ") && l.has(" threshold"):
		v.underFloor(l)
		return true
	case first == 'N' && l.starts("No test files found, exiting with code "):
		v.noFiles(l)
		return true
	case first == 'F' && l.starts("FAIL  ") && (l.has(suiteSeparator) || l.ends(" ]") || v.listingFailures()):
		v.currentOrNew(l).failure(l.after("FAIL"))
		return true
	case len(v.open) > 0:
		v.textLine(l)
	}
	return false
}

func (v *vitest) textLine(l *line) {
	r := v.current()
	switch {
	case l.starts("stdout | ") || l.starts("stderr | "):
		v.out.quoting = true
	case l.starts("BENCH ") && r.summary == nil:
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
func (v *vitest) underFloor(l *line) {
	if r := v.current(); r != nil {
		v.ended = r.run
	} else if v.ended == nil {
		v.ended = v.out.begin(evidence.Vitest, l.place)
		v.out.add(v.ended)
	}
	v.ended.fault(evidence.Failure, "coverage is under the floor: %s", l.after("ERROR:"))
}

func (v *vitest) close() {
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

func (v *vitest) currentOrNew(l *line) *vitestRun {
	if r := v.current(); r != nil {
		return r
	}
	return v.push(l.place)
}

func (v *vitest) push(at place) *vitestRun {
	if len(v.open) == maxDepth {
		v.open[0].finish(v.out)
		v.open = slices.Delete(v.open, 0, 1)
	}
	r := &vitestRun{run: v.out.begin(evidence.Vitest, at)}
	r.failures = r.scratch()
	v.open = append(v.open, r)
	return r
}

func (v *vitest) finishCurrent() {
	r := v.current()
	v.open = v.open[:len(v.open)-1]
	r.finish(v.out)
	v.ended, v.out.quoting = r.run, r.quoted && len(v.open) > 0
}

// header takes " RUN  v4.1.0 /path/to/package".
func (v *vitest) header(l *line) bool {
	version, dir, _ := strings.Cut(l.after("RUN  v"), " ")
	if version == "" || !isDigit(version[0]) || strings.Count(version, ".") < 2 {
		return false
	}
	if r := v.current(); r != nil && (r.summary != nil && r.summary.final || !r.headed) {
		v.finishCurrent()
	}
	beside := v.current()
	r := v.push(l.place)
	r.headed, r.Dir = true, keep(slashed(dir))
	if beside != nil && !r.quoted {
		beside.mixed, r.mixed = true, true
	}
	return true
}

func (v *vitest) noFiles(l *line) {
	r := v.current()
	if r == nil || !r.headed {
		r = v.push(l.place)
	}
	r.summary = &vitestSummary{at: l.place, noFiles: true}
	r.NoTestFiles = l.ends(" 0")
	v.finishCurrent()
}

// symbolLine takes a line that starts with one of the reporters' marks.
func (v *vitest) symbolLine(l *line) bool {
	if l.starts("⎯") {
		return v.section(l)
	}
	r := v.current()
	if l.starts("·") && l.indent == 0 && r != nil {
		r.reported, v.out.quoting = true, r.quoted || l.has("stdout | ") || l.has("stderr | ")
		return false
	}
	outcome, rest, ok := cutVitestMark(l.text)
	if !ok || r != nil && r.section != "" && !r.mixed && l.starts("❯") {
		return false
	}
	if l.indent > 1 && r != nil && r.currentFile != "" {
		return r.nestedLine(l, outcome, string(rest))
	}
	entry, ok := parseVitestEntry(rest, outcome)
	if !ok {
		return false
	}
	v.currentOrNew(l).entry(entry)
	v.out.quoting = v.current().quoted
	return true
}

func (v *vitest) section(l *line) bool {
	title := string(bytes.Trim(l.text, "⎯ "))
	switch {
	case title == "Startup Error":
		r := v.currentOrNew(l)
		r.fault(evidence.Failure, "vitest failed to start")
		r.summary = &vitestSummary{at: l.place, noFiles: true}
		v.finishCurrent()
	case strings.HasPrefix(title, "Failed Tests"), strings.HasPrefix(title, "Failed Suites"), strings.HasPrefix(title, "Unhandled "):
		r := v.currentOrNew(l)
		r.section, r.reported, r.currentFile = keep(title), true, ""
		v.out.quoting = r.quoted
	default:
		return false
	}
	return true
}

func (v *vitest) beginSummary(l *line) bool {
	v.block = &vitestSummary{quoted: v.out.quoting}
	if !v.block.read(l) {
		v.block = nil
	}
	return v.block != nil
}

// summaryLine continues the summary. Other output may fall between its lines.
func (v *vitest) summaryLine(l *line) bool {
	const maxInterruption = 20
	again := l.starts("Test Files ") || l.starts("RUN  v")
	if !again && v.block.read(l) {
		if v.block.timed {
			v.endSummary()
		}
		return true
	}
	if again || l.seq > v.block.latest+maxInterruption {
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
	summary.quoted = summary.quoted && !r.quoted
	if summary.quoted && !summary.timed {
		return
	}
	r.summary = summary
	if summary.final && !summary.quoted && (!r.headed || r.mixed || r.quoted || r.readyFor(summary)) {
		v.finishCurrent()
	}
}
