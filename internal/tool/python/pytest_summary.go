package python

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// pytestSummary is the last line of a session.
type pytestSummary struct {
	at     console.Place
	counts evidence.Counts
	// barred is set for the form between "=" signs, which every session with a banner prints.
	barred bool
	// collectOnly is set when the session only listed its tests.
	collectOnly    bool
	reruns         int
	subtestsPassed int
	subtestsFailed int
	// other counts outcomes that plugins add.
	other int
}

// parsePytestSummary reads "== 1 failed, 2 passed in 65.11s (0:01:05) ==".
func parsePytestSummary(l *console.Line) (pytestSummary, bool) {
	text := l.Text
	if text[0] == '=' || text[len(text)-1] == '=' {
		text = bytes.Trim(text, "= ")
	}
	// A duration ends in "1s" or "5)", which spares most lines the search.
	if len(text) < 2 || !console.IsDigit(text[len(text)-2]) && !bytes.HasSuffix(text, []byte(" seconds")) {
		return pytestSummary{}, false
	}
	in := bytes.LastIndex(text, []byte(" in "))
	if in < 0 || !isPytestDuration(text[in+len(" in "):]) {
		return pytestSummary{}, false
	}
	summary := pytestSummary{at: l.Place, barred: l.Text[0] == '='}
	parts := string(text[:in])
	if parts == "no tests ran" {
		return summary, true
	}
	if strings.Contains(parts, "tests collected") || strings.Contains(parts, "test collected") {
		summary.collectOnly = true
		if _, errors, ok := console.CutLast(parts, ", "); ok {
			summary.counts.Errors = console.LeadingNumber(errors)
		}
		return summary, true
	}
	numbers, ok := console.ParseTally(parts, ",")
	return summary, ok && summary.fill(numbers)
}

// fill reports whether any of the words is pytest's own.
func (s *pytestSummary) fill(numbers console.Tally) bool {
	fields := map[string]*int{
		"passed": &s.counts.Passed, "failed": &s.counts.Failed, "skipped": &s.counts.Skipped,
		"error": &s.counts.Errors, "errors": &s.counts.Errors, "deselected": &s.counts.Deselected,
		"xfailed": &s.counts.XFailed, "xpassed": &s.counts.XPassed,
		"rerun": &s.reruns, "retried": &s.reruns, "warning": new(int), "warnings": new(int),
		"subtests passed": &s.subtestsPassed, "subtests failed": &s.subtestsFailed,
	}
	known := false
	for word, n := range numbers {
		if field, ok := fields[word]; ok {
			*field += n
			known = true
		} else if !strings.HasPrefix(word, "subtests ") {
			s.other += n
		}
	}
	return known
}

// isPytestDuration accepts "0.12s", "65.11s (0:01:05)" and the older "0.12 seconds".
func isPytestDuration(text []byte) bool {
	unit := bytes.TrimLeft(text, "0123456789.")
	if len(unit) == len(text) {
		return false
	}
	return string(unit) == "s" || string(unit) == " seconds" || bytes.HasPrefix(unit, []byte("s (")) && unit[len(unit)-1] == ')'
}

func (s pytestSummary) outcomes() int { return s.counts.Total() + s.other }

func (s pytestSummary) red() bool { return s.counts.Failed+s.counts.Errors+s.subtestsFailed > 0 }
