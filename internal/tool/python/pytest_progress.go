package python

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

// noPercent stands for a progress line that shows none, as under -s.
const noPercent = -1

// cutPytestPercent splits off a closing "[ 33%]" or "[ 6/18]".
func cutPytestPercent(text []byte) (body []byte, percent int, ok bool) {
	const widest = len("[1000000/1000000]")
	start := max(0, len(text)-widest)
	open := bytes.LastIndexByte(text[start:], '[')
	if open < 0 {
		return nil, 0, false
	}
	body, inside := text[:start+open], bytes.TrimLeft(text[start+open+1:len(text)-1], " ")
	if len(inside) < 2 || !console.IsDigit(inside[0]) || len(body) > 0 && body[len(body)-1] != ' ' {
		return nil, 0, false
	}
	done, rest, _ := console.CutNumber(string(inside))
	if rest != "%" {
		total, tail, isCount := console.CutNumber(strings.TrimPrefix(rest, "/"))
		if !isCount || tail != "" || total == 0 {
			return nil, 0, false
		}
		done = done * 100 / total
	}
	return bytes.TrimRight(body, " "), done, done <= 100
}

// isPytestMark accepts the letters of outcomes.
func isPytestMark(c byte) bool { return c < 128 && pytestMarkOutcomes[c] != evidence.NotRun }

// arePytestMarks accepts one letter for each test, rerun and subtest.
func arePytestMarks(text []byte) bool {
	for _, c := range text {
		switch c {
		case '.', 's', 'F', 'E', 'x', 'X', 'R', 'u', 'y', ',', '-':
		default:
			return false
		}
	}
	return len(text) > 0 && text[0] != '-'
}

// cutPytestFile splits "tests/test_a.py ..s" into the file and its marks.
func cutPytestFile(body []byte) (file, marks []byte, ok bool) {
	space := bytes.LastIndexByte(body, ' ')
	if space < 0 {
		return body, nil, bytes.HasSuffix(body, []byte(".py")) && !bytes.ContainsAny(body, ":=")
	}
	file, marks = body[:space], body[space+1:]
	if !arePytestMarks(marks) {
		return file, marks, false
	}
	dot := bytes.LastIndexByte(file, '.')
	named := bytes.HasSuffix(file, []byte(".py")) || dot > 0 && dot < len(file)-1 && bytes.IndexByte(file, ' ') < 0
	return file, marks, named && !bytes.Contains(file, []byte(": "))
}

func looksLikePytestProgress(body []byte) bool {
	file, _, ok := cutPytestFile(body)
	return arePytestMarks(body) || ok && bytes.HasSuffix(file, []byte(".py")) || bytes.Contains(body, []byte(".py::"))
}

// progress takes what pytest prints while tests run, without the percentage.
func (s *pytestSession) progress(body []byte, percent int) {
	s.phase = pytestRunning
	if percent != noPercent {
		s.percent = percent
	}
	switch {
	case len(body) == 0:
	case arePytestMarks(body):
		s.marks(body, percent != noPercent)
	case text.HasPrefix(body, "[gw"):
		s.workerLine(string(body))
	case s.verboseLine(body):
	default:
		if file, marks, ok := cutPytestFile(body); ok && (len(marks) > 0 || s.bannered) {
			s.currentFile = slash.From(string(file))
			s.marks(marks, percent != noPercent)
		}
	}
}

var pytestMarkOutcomes = [128]evidence.Outcome{
	'.': evidence.Passed, 's': evidence.Skipped, 'F': evidence.Failed,
	'E': evidence.Errored, 'x': evidence.XFailed, 'X': evidence.XPassed,
}

// marks counts a row of letters. It is certain when a percentage closed it;
// otherwise it may be a test's own output.
func (s *pytestSession) marks(marks []byte, certain bool) {
	var counts evidence.Counts
	for _, mark := range marks {
		outcome := pytestMarkOutcomes[mark]
		counts.Record(outcome)
		if s.retrying && outcome == evidence.Passed {
			counts.Flaky++
		}
		s.retrying = mark == 'R'
	}
	s.seen = s.seen.Plus(counts)
	if certain {
		s.certain = s.certain.Plus(counts)
	}
	if s.currentFile != "" && len(marks) > 0 {
		file := s.File(s.currentFile)
		file.Counts = file.Counts.Plus(counts)
		file.Failed = file.Failed || counts.Failed+counts.Errors > 0
	}
}

// pytestWords are the outcomes that -v spells out. A rerun is not an outcome.
var pytestWords = []struct {
	word    string
	outcome evidence.Outcome
}{
	{"PASSED", evidence.Passed},
	{"SKIPPED", evidence.Skipped},
	{"FAILED", evidence.Failed},
	{"ERROR", evidence.Errored},
	{"XFAIL", evidence.XFailed},
	{"XPASS", evidence.XPassed},
	{"RERUN", evidence.NotRun},
}

// cutPytestWord splits an outcome from the start of text.
func cutPytestWord(text string) (outcome evidence.Outcome, rest string, ok bool) {
	for _, known := range pytestWords {
		if rest, ok := strings.CutPrefix(text, known.word); ok && (rest == "" || rest[0] == ' ') {
			return known.outcome, strings.TrimSpace(rest), true
		}
	}
	return evidence.NotRun, text, false
}

// cutNodeID splits "a.py::test[x y] PASSED" after the id. Parameters can hold
// anything, so the id ends at the first "]" after which ends accepts the rest.
func cutNodeID(text string, ends func(rest string) bool) (id, rest string) {
	names := max(0, strings.Index(text, "::"))
	stop := names
	for stop < len(text) && text[stop] != ' ' && text[stop] != '[' {
		stop++
	}
	if stop == len(text) {
		return text, ""
	}
	if text[stop] == ' ' {
		return text[:stop], text[stop+1:]
	}
	for i := stop; i < len(text)-1; i++ {
		if text[i] == ']' && text[i+1] == ' ' && ends(text[i+2:]) {
			return text[:i+1], text[i+2:]
		}
	}
	end := max(strings.LastIndexByte(text, ']')+1, stop)
	return text[:end], strings.TrimSpace(text[end:])
}

func startsWithPytestWord(text string) bool {
	_, _, ok := cutPytestWord(text)
	return ok || strings.HasPrefix(text, "<- ")
}

// testOfNodeID splits "a.py::Class::test[x::y]".
func testOfNodeID(id string, outcome evidence.Outcome, message string) evidence.Test {
	test := evidence.Test{Outcome: outcome, Message: message}
	file, names, _ := strings.Cut(id, "::")
	test.File, test.Name = slash.From(file), names
	path, _, _ := strings.Cut(names, "[")
	if suite, _, ok := console.CutLast(path, "::"); ok {
		test.Suite, test.Name = strings.ReplaceAll(suite, "::", " > "), names[len(suite)+len("::"):]
	}
	return test
}

// verboseLine takes "a.py::test PASSED". Under -s or live logging the outcome
// comes on a later line than the id.
func (s *pytestSession) verboseLine(body []byte) bool {
	var rest string
	switch names := bytes.Index(body, []byte("::")); {
	case names > 0 && bytes.IndexByte(body[:names], '.') > 0 && bytes.IndexByte(body[:names], ' ') < 0:
		s.runningID, rest = cutNodeID(string(body), startsWithPytestWord)
		if inherited, ok := strings.CutPrefix(rest, "<- "); ok {
			_, rest, _ = strings.Cut(inherited, " ")
		}
	case s.runningID != "" && 'E' <= body[0] && body[0] <= 'X':
		rest = string(body)
	default:
		return false
	}
	outcome, reason, ok := cutPytestWord(rest)
	if !ok || reason != "" && reason[0] != '(' {
		return len(rest) < len(body)
	}
	s.named(s.runningID, outcome, strings.TrimSuffix(strings.TrimPrefix(reason, "("), ")"))
	s.runningID = ""
	return true
}

// workerLine takes xdist's "[gw0] [ 50%] PASSED a.py::test".
func (s *pytestSession) workerLine(text string) {
	_, text, _ = strings.Cut(text, "] ")
	if end := strings.Index(text, "] "); end > 0 && text[0] == '[' {
		if _, percent, ok := cutPytestPercent([]byte(text[:end+1])); ok {
			s.percent, text = percent, text[end+2:]
		}
	}
	if outcome, id, ok := cutPytestWord(text); ok && id != "" {
		id, _, _ = strings.Cut(id, " <- ")
		s.named(id, outcome, "")
	}
}

func (s *pytestSession) named(id string, outcome evidence.Outcome, reason string) {
	if outcome == evidence.NotRun {
		if s.Budget.Take(len(id), console.DetailBytes) {
			s.retried[console.Keep(id)] = true
		}
		return
	}
	test := testOfNodeID(id, outcome, givenReason(reason))
	if test.Flaky = outcome == evidence.Passed && s.retried[id]; test.Flaky {
		s.seen.Flaky++
	}
	s.seen.Record(outcome)
	s.RecordInFile(test.File, outcome)
	s.AddTest(test)
}
