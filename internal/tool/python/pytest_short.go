package python

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
)

// pytestShortSummary is the section that -r fills with one line for each test.
type pytestShortSummary struct {
	inShortSummary bool
	// titled is set when the section's title was seen too.
	titled  bool
	entries *console.Run
	// reasonGoesOn is set while lines may continue the last skip's reason.
	reasonGoesOn bool
	// notRun counts tests marked xfail(run=False).
	notRun int
}

func (s *pytestShortSummary) entry(l *console.Line) bool {
	if l.Indent > 0 && !s.reasonGoesOn {
		return false
	}
	if l.Starts("SKIPPED [") {
		s.skipGroup(l.After("SKIPPED ["))
		return true
	}
	if !s.reasonGoesOn && !strings.ContainsRune("PSFEX([", rune(l.Text[0])) {
		return false
	}
	text := l.String()
	outcome, rest, ok := cutPytestWord(text)
	if !ok {
		outcome, rest, ok = cutPytestSubtest(text)
	}
	if !ok {
		s.continueReason(text)
		return false
	}
	s.reasonGoesOn = false
	id, message := cutNodeID(rest, func(rest string) bool { return strings.HasPrefix(rest, "- ") })
	message = strings.TrimPrefix(strings.TrimPrefix(message, "- "), "Skipped: ")
	if outcome == evidence.XFailed && strings.Contains(message, "[NOTRUN]") {
		s.notRun++
	}
	if outcome != evidence.NotRun && strings.Contains(id, ".") {
		s.entries.AddTest(testOfNodeID(id, outcome, message))
	}
	return true
}

// cutPytestSubtest reads "SUBFAILED(i=2) a.py::test" and the plugin's "(i=2) SUBFAIL a.py::test".
func cutPytestSubtest(text string) (outcome evidence.Outcome, rest string, ok bool) {
	head, _, found := strings.Cut(text, ".py::")
	if !found || !strings.Contains(head, "SUBFAIL") {
		return evidence.NotRun, text, false
	}
	return evidence.Failed, text[strings.LastIndexByte(head, ' ')+1:], true
}

// skipGroup reads "2] tests/test_db.py:19: DATABASE_URL is not set".
func (s *pytestShortSummary) skipGroup(text string) {
	count, rest, ok := console.CutNumber(text)
	location, reason, _ := strings.Cut(strings.TrimPrefix(rest, "] "), ": ")
	if s.reasonGoesOn = ok && s.entries.Budget.Take(len(rest), console.DetailBytes); !s.reasonGoesOn {
		return
	}
	file, number := console.CutLineNumber(strings.TrimSuffix(location, ":"))
	s.entries.Skips = append(s.entries.Skips,
		evidence.SkipGroup{File: console.Keep(slash.From(file)), Line: number, Reason: console.Keep(givenReason(reason)), Count: count})
}

// givenReason drops the words that pytest fills in for a skip without a reason.
func givenReason(reason string) string {
	if reason == "unconditional skip" || reason == "Skipped" {
		return ""
	}
	return reason
}

func (s *pytestShortSummary) continueReason(text string) {
	if !s.reasonGoesOn || !s.titled {
		return
	}
	group := &s.entries.Skips[len(s.entries.Skips)-1]
	s.reasonGoesOn = len(group.Reason)+len(text) < console.MaxText && s.entries.Budget.Take(len(text), console.DetailBytes)
	if s.reasonGoesOn {
		group.Reason += "\n" + text
	}
}

// mergeEntries adds the short summary to what the progress lines showed.
func (s *pytestSession) mergeEntries() {
	if s.entries == nil || s.summary != nil && !s.summary.red() && s.entries.NamedCounts().Failed > 0 {
		return
	}
	progressNamesFiles, namesPasses := len(s.Files) > 0, s.NamedCounts().Passed > 0
	s.Skips = s.entries.Skips
	for i, group := range s.Skips {
		if _, ran := s.FileIndex[group.File]; !ran && progressNamesFiles && s.unloaded.Total() > 0 && isPytestModule(group.File) {
			s.Skips[i].WholeFile = true
			s.File(group.File).Counts.Skipped += group.Count
		} else if s.selected == 0 {
			s.Skips[i].WholeFile = true
		}
	}
	tests := slices.DeleteFunc(s.entries.Tests, func(test evidence.Test) bool {
		return namesPasses && test.Outcome == evidence.Passed
	})
	for i, test := range tests {
		switch {
		case test.Name == "":
			// A module that did not load.
			tests[i].Name = test.File
			s.RecordInFile(test.File, test.Outcome)
		case test.Outcome.Bad():
			s.File(test.File).Failed = true
		}
	}
	s.AddDetails(tests)
	s.completeReasons()
}

// completeReasons restores the reasons that -v cut to the terminal's width.
func (s *pytestSession) completeReasons() {
	reasons := map[string][]string{}
	for _, group := range s.Skips {
		if known := reasons[group.File]; len(known) < maxReasons && !slices.Contains(known, group.Reason) {
			reasons[group.File] = append(known, group.Reason)
		}
	}
	for i, test := range s.Tests {
		if test.Outcome != evidence.Skipped {
			continue
		}
		start := strings.TrimSuffix(test.Message, "...")
		whole := slices.DeleteFunc(slices.Clone(reasons[test.File]), func(reason string) bool { return !strings.HasPrefix(reason, start) })
		if len(whole) == 1 {
			s.Tests[i].Message = whole[0]
		}
	}
}

// maxReasons bounds the reasons in one file that are compared with each test's.
const maxReasons = 100

// isPytestModule tells a test file from a helper, which is where pytest places
// a skip that was raised in one.
func isPytestModule(file string) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	return strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py")
}
