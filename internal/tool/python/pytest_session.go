package python

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

type pytestPhase uint8

const (
	pytestRunning pytestPhase = iota
	pytestHeader
	pytestReport
)

// pytestSession is one run of pytest.
type pytestSession struct {
	*console.Run
	phase pytestPhase
	// bannered is set when the banner was seen, which -q and tail leave out.
	bannered bool
	// hosted is set once another session has begun in it.
	hosted bool
	crowd  *pytestCrowd

	// selected is the number of tests to run, or -1 when the log does not say.
	selected int
	// unloaded counts the modules that were skipped or broke during collection.
	unloaded evidence.Counts
	workers  int
	// sugared is set when pytest-sugar reports, whose summary leaves out the unloaded modules.
	sugared bool

	// seen counts the outcomes in the progress lines, and certain those that
	// cannot have been a test's own output.
	seen, certain evidence.Counts
	percent       int
	currentFile   string
	runningID     string
	retrying      bool
	retried       map[string]bool

	// captured is set after the start of a test's captured output. Its end is not marked.
	captured bool
	// sawFailures is set by a section that only a failed session prints.
	sawFailures bool
	pytestShortSummary

	summary *pytestSummary
	// fits is set when the summary agrees with the rest, and doubtful when a
	// test may have printed it all the same.
	fits, doubtful bool
}

func newPytestSession(r *console.Run) *pytestSession {
	return &pytestSession{Run: r, selected: -1, percent: noPercent, retried: map[string]bool{}}
}

func (s *pytestSession) full() bool { return s.percent == 100 }

func (s *pytestSession) settled() bool { return s.fits && !s.doubtful }

func (s *pytestSession) Feed(l *console.Line) bool {
	if l.Indent == 0 && s.notice(l) {
		return true
	}
	switch {
	case s.phase == pytestHeader && s.header(l):
	case s.phase == pytestReport:
		return s.report(l)
	case s.Parallel:
	case l.Indent == 0 && (s.phase == pytestRunning || looksLikePytestProgress(l.Text)):
		s.progress(l.Text, noPercent)
	}
	return false
}

// header reports whether the line was one of the header's.
func (s *pytestSession) header(l *console.Line) bool {
	switch {
	case l.Starts("rootdir: "):
		dir, _, _ := strings.Cut(l.After("rootdir: "), ", ")
		s.Dir = console.Keep(slash.From(dir))
	case l.Starts("collect") && l.Has("collected "):
		_, numbers, _ := console.CutLast(l.String(), "collected ")
		s.collected(numbers)
	case l.Ends(" items]") || l.Ends(" item]"):
		_, items, _ := console.CutLast(l.String(), "[")
		s.workers, s.selected = console.LeadingNumber(l.String()), console.LeadingNumber(items)
	case l.Starts("gw0 ["):
		s.workers, s.selected = bytes.Count(l.Text, []byte("gw")), console.LeadingNumber(l.After("gw0 ["))
	case l.Starts("run-last-failure: rerun previous "):
		s.RerunsFailures = !l.Has(" first")
		s.Filtered = s.RerunsFailures
	case l.Starts("Running ") && l.Has(" items in this shard"):
		s.selected, s.Filtered = console.LeadingNumber(l.After("Running ")), true
	default:
		return false
	}
	return true
}

// collected reads "9 items / 1 error / 7 deselected / 2 selected".
func (s *pytestSession) collected(text string) {
	if numbers, ok := console.ParseTally(text, "/"); ok {
		s.selected = max(0, numbers["item"]+numbers["items"]-numbers["deselected"])
		s.unloaded = evidence.Counts{Skipped: numbers["skipped"], Errors: numbers["error"] + numbers["errors"]}
	}
}

// notice takes the lines by which pytest says that it stopped or failed as a whole.
func (s *pytestSession) notice(l *console.Line) bool {
	switch {
	case l.Starts("!") && l.Ends("!") && !s.captured:
		return s.stopped(l)
	case l.Starts("INTERNALERROR>") && !s.captured:
		s.Fault(evidence.Failure, "pytest crashed with an internal error")
	case l.Starts("FAIL Required test coverage"):
		s.Fault(evidence.Failure, "coverage is under the floor: %s", l.After("FAIL "))
	case l.Starts("ERROR: ") && isPytestUsageError(l) && !s.captured:
		s.Fault(evidence.Incomplete, "pytest stopped: %s", l.After("ERROR:"))
	default:
		return false
	}
	return true
}

var pytestStops = []string{"Interrupted", "KeyboardInterrupt", "Exit: ", "stopping after", "session-timeout"}

func (s *pytestSession) stopped(l *console.Line) bool {
	why := strings.Trim(l.String(), "! ")
	if !slices.ContainsFunc(pytestStops, func(stop string) bool { return strings.Contains(why, stop) }) {
		return false
	}
	s.reasonGoesOn = false
	s.Fault(evidence.Incomplete, "pytest stopped early: %s", strings.TrimPrefix(why, "_pytest.outcomes."))
	return true
}

// trailer takes what pytest prints just after its summary.
func (s *pytestSession) trailer(l *console.Line) bool {
	if l.Seq > s.summary.at.Seq+1 || l.Indent > 0 {
		return false
	}
	s.captured = false
	return s.notice(l)
}

func (s *pytestSession) section(title string) {
	s.phase, s.inShortSummary, s.reasonGoesOn = pytestReport, false, false
	switch title {
	case "FAILURES", "ERRORS":
		s.sawFailures = s.sawFailures || !s.captured
	case "short test summary info":
		// An earlier one was part of a test's output.
		s.pytestShortSummary = pytestShortSummary{inShortSummary: true, titled: true, entries: s.Scratch()}
		s.captured = false
	}
}

func (s *pytestSession) report(l *console.Line) bool {
	if l.Starts("-") && l.Ends("-") && l.Has("- Captured ") {
		s.captured, s.inShortSummary = true, false
		return true
	}
	return s.inShortSummary && s.entry(l)
}

// accepts reports whether a summary agrees with what the session has shown.
func (s *pytestSession) accepts(summary pytestSummary) bool {
	counts := summary.counts
	switch {
	case s.bannered && !summary.barred, s.crowd != nil:
		return false
	case summary.collectOnly:
		return s.certain.Total() == 0
	case s.sawFailures && !s.Parallel && !summary.red(), s.certain.Failed+s.certain.Errors > 0 && !summary.red():
		return false
	case counts.Passed+summary.subtestsPassed+summary.other < s.certain.Passed:
		return false
	case s.selected < 0:
		return true
	case counts.Passed > s.selected*max(1, s.workers) && !s.full():
		return false
	}
	// A plugin may drop tests without saying so. The percentage knows.
	return summary.outcomes()-s.unloaded.Total() >= s.selected || s.full() && summary.outcomes() >= s.certain.Total()
}

func (s *pytestSession) take(summary pytestSummary, fits bool) {
	s.summary, s.fits = &summary, fits
	greenTooEarly := s.bannered && s.phase != pytestReport && !s.full() && !summary.red() && summary.outcomes() > 0
	s.doubtful = s.captured || greenTooEarly
	s.inShortSummary = false
}

// doubt notes a summary that does not fit. It stands only if no better one follows.
func (s *pytestSession) doubt(summary pytestSummary) {
	if summary.barred || !s.bannered {
		s.take(summary, false)
		return
	}
	// A test ran pytest -q, so the progress and the sections may have been that run's.
	s.pytestShortSummary, s.certain, s.sawFailures = pytestShortSummary{}, evidence.Counts{}, false
	if !s.captured {
		s.phase, s.Faults = pytestRunning, nil
		s.forgetProgress()
	}
}

// forgetProgress drops the names and the percentage of lines that may have been another run's.
func (s *pytestSession) forgetProgress() {
	s.percent, s.Files, s.Tests, s.FileIndex, s.currentFile = noPercent, nil, nil, nil, ""
}

func (s *pytestSession) finish(out *console.Sink) {
	s.mergeEntries()
	passesTooMany := s.summary != nil && s.selected >= 0 && !s.summary.red() && s.summary.counts.Passed > s.selected
	switch {
	case s.crowd != nil:
		s.finishCrowd(out)
		return
	case s.summary != nil && (s.fits || !passesTooMany):
		s.conclude(*s.summary)
	case !s.bannered && s.Headed && s.summary == nil && s.seen.Failed+s.seen.Errors == 0 && len(s.Tests) > 0 && s.certain.Total() == 0:
		// -v always has a banner and a summary. These lines were picked from a log.
		return
	case s.bannered || s.Headed && !s.full():
		// A summary with more passes than there were tests was a test's output.
		s.Counts = s.seen
		s.CutOff()
	case s.Headed:
		// -qq prints no summary.
		s.Counts, s.Uncounted = s.seen, s.seen.Executed() > 0 || s.seen.Total() == 0
	default:
		// Sections alone prove nothing, unless they name failures.
		named := s.NamedCounts()
		if !s.titled || named.Failed+named.Errors == 0 {
			return
		}
		s.Counts, s.Uncounted = named, named.Failed > 0
	}
	out.Add(s.Run)
}

func (s *pytestSession) conclude(summary pytestSummary) {
	s.End(summary.at)
	s.Counts, s.Subtests.Passed, s.Subtests.Failed = summary.counts, summary.subtestsPassed, summary.subtestsFailed
	if summary.subtestsFailed > 0 && summary.counts.Failed == 0 {
		s.Fault(evidence.Failure, "%s failed", words.Count(summary.subtestsFailed, "subtest"))
	}
	if summary.reruns > 0 {
		s.Counts.Flaky = s.seen.Flaky
		if !summary.red() {
			s.Counts.Flaky = max(1, s.seen.Flaky)
		}
	}
	s.checkArithmetic(summary)

	inFiles := s.FileCounts()
	if inFiles.Passed > s.Counts.Passed || inFiles.Total() > s.Counts.Total()+summary.other {
		// Tests printed dots or ids of their own.
		for i := range s.Files {
			s.Files[i].Counts = evidence.Counts{}
		}
	}
	// An xfail that was not run proves nothing.
	notRun := min(s.notRun, s.Counts.XFailed)
	if s.Counts.Executed() == notRun {
		s.Counts.XFailed, s.Counts.Skipped = s.Counts.XFailed-notRun, s.Counts.Skipped+notRun
	}
	whole := s.bannered && len(s.Faults) == 0 && !summary.collectOnly
	s.AllFiles = whole && !s.Filtered && s.Counts.Deselected == 0 && s.FileCounts().Total() == s.Counts.Total()
	s.AllTests = whole && s.NamesAll()
}

func (s *pytestSession) checkArithmetic(summary pytestSummary) {
	outcomes := max(0, summary.outcomes()-s.unloaded.Total())
	switch {
	case summary.collectOnly:
	case s.selected > 0 && summary.outcomes() == 0 && !s.sawFailures && len(s.Faults) == 0 && s.full():
		// --setup-only runs fixtures and no test.
	case !s.fits && s.selected >= 0 && outcomes != s.selected:
		s.Fault(evidence.Incomplete, "pytest collected %s, but its summary has %s",
			words.Count(s.selected, "test"), words.Count(outcomes, "outcome"))
	case !s.fits:
		s.Fault(evidence.Incomplete, "pytest's summary does not agree with its progress lines")
	case outcomes < s.selected:
		s.Counts.Deselected += s.selected - outcomes
	case s.selected < 0 && s.percent != noPercent && !s.full() && len(s.Faults) == 0:
		s.Fault(evidence.Incomplete, "pytest stopped at %d%% of its tests", s.percent)
	}
}
