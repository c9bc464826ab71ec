package js

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var nodeSpecLog = &console.Format{
	Cues: []console.Cue{console.Symbol, console.Starting("? ", "??")},
	New:  func(out *console.Sink) console.Reader { return &nodeSpec{out: out} },
}

// nodeSpec reads the spec reporter of node --test, the default from Node 23 on.
type nodeSpec struct {
	out  *console.Sink
	open *nodeRun
	// ended is the newest finished run, which is followed by its failures and coverage.
	ended *console.Run
	// inFailures is set after "failing tests:", which lists tests a second time.
	inFailures bool
	location   string
	// listing is set from that heading until another run begins.
	listing bool
	// explained is how far the closing list has come through the ended run's tests.
	explained int
	// unexplained is the failure whose message comes next.
	unexplained *string
	summary     nodeSummary
}

var nodeMarks = []struct {
	mark    string
	outcome evidence.Outcome
}{
	{"✔ ", evidence.Passed},
	{"✖ ", evidence.Failed},
	{"﹣ ", evidence.Skipped},
	{"⚠ ", evidence.Todo},
	// Before Node 22 a suite's closing line has the mark of its opening one.
	{"▶ ", evidence.Passed},
}

func (n *nodeSpec) Feed(l *console.Line) bool {
	if l.Text[0] == '?' || l.Text[0] == 0xEF && l.Starts("\uFFFD") {
		return n.lostSymbol(l)
	}
	if l.Text[0] < 0xE2 {
		n.textLine(l)
		return false
	}
	n.unexplained = nil
	switch {
	case l.Starts("ℹ ") && l.Indent == 0:
		return n.info(l.Text[len("ℹ "):], l.Place)
	case l.Is("✖ failing tests:"):
		n.inFailures, n.listing = true, true
		return true
	}
	for _, known := range nodeMarks {
		if l.Starts(known.mark) {
			return n.point(l, known.mark, known.outcome)
		}
	}
	return false
}

func (n *nodeSpec) textLine(l *console.Line) {
	switch {
	case n.inFailures && l.Indent == 0 && l.Starts("test at "):
		n.location = l.After("test at ")
	case n.unexplained != nil:
		if l.Indent > 0 {
			*n.unexplained = console.Keep(strings.Trim(l.String(), "'"))
		}
		n.unexplained = nil
	case n.inFailures && l.Indent == 0:
		n.inFailures = false
	}
}

func (n *nodeSpec) point(l *console.Line, mark string, outcome evidence.Outcome) bool {
	// A cancelled test has no duration. Other tools print crosses too, so that needs an open run.
	cancelled := mark == "✖ " && (n.open != nil || n.location != "")
	if l.Indent%2 != 0 || l.Text[len(mark)] == ' ' || !cancelled && !l.Has("ms)") {
		return false
	}
	point, precise, timed := parseSpecPoint(l.After(mark), outcome)
	if !timed && !cancelled {
		return false
	}
	// Other output may have come in the middle of the list.
	awaited := n.listing && point.outcome != evidence.Skipped && n.nextListed(point) >= 0
	if (n.inFailures || awaited) && point.outcome != evidence.Passed && l.Indent == 0 {
		n.failureAgain(point)
		return true
	}
	if n.open == nil && !precise {
		return false
	}
	n.inFailures, n.listing = false, false
	if n.open == nil {
		n.open = &nodeRun{Run: listing.Begin(n.out, NodeTest, l.Place)}
		n.open.Headed = true
	}
	point.depth, point.at = l.Indent/2, l.Place
	if kept := n.open.addPoint(point); kept != nil && outcome == evidence.Failed && kept.message == "" {
		n.unexplained = &kept.message
	}
	return true
}

// parseSpecPoint reads "finds (0.38ms) # no database". Node's durations have
// more decimals than other tools', which is what precise reports.
func parseSpecPoint(text string, outcome evidence.Outcome) (point nodePoint, precise, timed bool) {
	point = nodePoint{name: text, outcome: outcome}
	titled := text
	if end := strings.LastIndex(text, "ms) # "); end >= 0 {
		titled, point.message = text[:end+len("ms)")], text[end+len("ms) # "):]
		if outcome != evidence.Skipped {
			point.outcome = evidence.Todo
		}
		switch point.message {
		case "SKIP":
			point.outcome, point.message = evidence.Skipped, ""
		case "TODO":
			point.message = ""
		}
	}
	if point.name, timed = listing.CutDuration(titled); !timed {
		return point, false, false
	}
	_, decimals, _ := strings.Cut(titled[len(point.name):], ".")
	return point, len(decimals) >= len("123ms)"), true
}

// nextListed returns the place among the ended run's tests of one that the closing list names, or -1.
func (n *nodeSpec) nextListed(point nodePoint) int {
	if n.ended == nil || point.outcome == evidence.Passed {
		return -1
	}
	// Both lists are in the order of the run.
	for i := n.explained; i < len(n.ended.Tests); i++ {
		if test := &n.ended.Tests[i]; test.Outcome != evidence.Passed && test.Name == point.name {
			return i
		}
	}
	return -1
}

// failureAgain takes a line of the closing list, which adds the place and the message.
func (n *nodeSpec) failureAgain(point nodePoint) {
	location := n.location
	n.location = ""
	i := n.nextListed(point)
	if i < 0 {
		return
	}
	test := &n.ended.Tests[i]
	n.explained = i + 1
	if location != "" {
		test.File, test.Line = splitNodeLocation(location)
	}
	if test.Outcome.Bad() {
		n.unexplained = &test.Message
	}
}

// splitNodeLocation reads "a.test.js:4:1".
func splitNodeLocation(location string) (file string, line int32) {
	file, _ = console.CutLineNumber(location)
	file, number := console.CutLineNumber(file)
	return console.Keep(slash.From(file)), int32(number)
}

func (n *nodeSpec) info(text []byte, at console.Place) bool {
	if n.ended != nil && isNodeCoverageFloor(text) {
		n.ended.Fault(evidence.Failure, "coverage is under the floor: %s", text[len("Error: "):])
		return true
	}
	known, complete := n.summary.read(text, at)
	if !complete {
		return known
	}
	r := n.open
	n.open = nil
	if r == nil {
		r = &nodeRun{Run: listing.Begin(n.out, NodeTest, n.summary.at)}
	} else if inner := r.splitOffLast(n.summary.points(), n.out); inner != nil {
		// The earlier lines are those of a run that died, that prints beside this one, or whose test printed it.
		inner.Parallel = inner.points > 0
		n.open, r, inner.guessed = r, inner, r.guessed
	} else if surplus := r.points - n.summary.points(); surplus > 0 {
		// The lines of two runs are mixed, and the other still owes its summary.
		n.open = &nodeRun{Run: listing.Begin(n.out, NodeTest, n.summary.at), points: surplus, dropped: true}
	}
	r.finish(n.summary, n.out)
	n.ended, n.inFailures, n.listing, n.explained = r.Run, false, false, 0
	return true
}

func isNodeCoverageFloor(text []byte) bool {
	return bytes.HasPrefix(text, []byte("Error: ")) && bytes.Contains(text, []byte("coverage does not meet threshold"))
}

func (n *nodeSpec) Close() {
	if n.open != nil && n.open.points > 0 {
		n.open.abandon(n.out)
	}
}

// nodeSummary is the block of totals that both reporters end with.
type nodeSummary struct {
	at      console.Place
	numbers console.Tally
	used    bool
}

// read takes "pass 3". The block is complete with its duration.
func (s *nodeSummary) read(text []byte, at console.Place) (known, complete bool) {
	word, value, _ := bytes.Cut(text, []byte(" "))
	if len(value) == 0 || !console.IsDigit(value[0]) {
		return false, false
	}
	switch string(word) {
	case "tests":
		*s = nodeSummary{at: at, numbers: console.Tally{}}
	case "suites", "pass", "fail", "cancelled", "skipped", "todo":
	case "duration_ms":
		_, hasFail := s.numbers["fail"]
		complete, s.used = hasFail && !s.used, true
		return true, complete
	default:
		return false, false
	}
	n, err := strconv.Atoi(string(value))
	if err != nil || len(value) > console.MaxDigits || s.numbers == nil {
		return false, false
	}
	s.numbers[string(word)] = n
	return true, false
}

// points is the number of result lines that the summary stands for.
func (s nodeSummary) points() int { return s.numbers["tests"] + s.numbers["suites"] }

func (n *nodeSpec) Idle() bool { return !n.inFailures && n.unexplained == nil }
