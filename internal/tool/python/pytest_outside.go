package python

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

// outside takes a line that no session is waiting for.
func (p *pytest) outside(l *console.Line) {
	switch l.Text[0] {
	case 'I':
		if l.Starts("ImportError while loading conftest ") {
			r := p.out.Begin(Pytest, l.Place)
			r.Counts.Errors = 1
			r.Fault(evidence.Failure, "pytest could not load %s", strings.Trim(l.After("ImportError while loading conftest "), "'."))
			p.out.Add(r)
		}
	case '!':
		// The rest of its run was lost among another's lines.
		if l.Has(" _pytest.outcomes.Exit: ") && l.Ends("!") {
			s := newPytestSession(p.out.Begin(Pytest, l.Place))
			s.stopped(l)
			p.out.Add(s.Run)
		}
	case 'E':
		if isPytestUsageError(l) {
			p.usageError, p.usageErrorAt = console.Keep(l.After("ERROR:")), l.Seq
		}
	}
	switch {
	case isPytestEntry(l):
		p.finishSettled()
		s := p.push(l.Place)
		s.section("short test summary info")
		s.titled = false
		s.Feed(l)
	case isPytestHint(l):
		p.hint = l.Seq
	case l.Starts("-"):
		p.noteHeading(l)
	}
}

// maxPluginReport is the most lines that plugins may print between the last test and the summary.
const maxPluginReport = 1000

// noteHeading follows a title between rules, with which a plugin opens its report.
func (p *pytest) noteHeading(l *console.Line) {
	ruled := l.Starts("---") && l.Ends("---") || l.Starts("===") && l.Ends("===")
	if ruled && len(p.open) == 0 && p.followsHint(l.Place) && len(bytes.Trim(l.Text, "-= ")) > 0 {
		p.pluginReport = l.Seq
	}
}

func (p *pytest) followsHint(at console.Place) bool { return p.hint > 0 && at.Seq-p.hint <= 2 }

// hinted reports whether what came before suggests that a summary here is pytest's own.
func (p *pytest) hinted(at console.Place) bool {
	return p.followsHint(at) || p.pluginReport > 0 && at.Seq-p.pluginReport <= maxPluginReport
}

func isPytestUsageError(l *console.Line) bool {
	return l.Starts("ERROR: file or directory not found: ") || l.Starts("ERROR: not found: ")
}

// isPytestEntry recognises a line of the short summary whose title was cut off.
func isPytestEntry(l *console.Line) bool {
	switch l.Text[0] {
	case 'S':
		return l.Starts("SKIPPED [") && l.Has(".py:")
	case 'F':
		return l.Starts("FAILED ") && l.Has(".py::")
	}
	return false
}

// isPytestHint recognises the lines that can come just before a summary.
func isPytestHint(l *console.Line) bool {
	switch first := l.Text[0]; {
	case first == '-':
		return l.Starts("-- Docs: https://docs.pytest.org") || l.Ends("-") && l.Has(" generated xml file: ")
	case first == '!':
		return l.Starts("!!!") && l.Ends("!")
	case console.IsDigit(first):
		// A line of --durations.
		end := 1
		for end < len(l.Text) && (console.IsDigit(l.Text[end]) || l.Text[end] == '.') {
			end++
		}
		return text.HasPrefix(l.Text[end:], "s call ")
	case l.Starts("TOTAL ") && l.Ends("%"), l.Starts("Required test coverage of "), l.Starts("Coverage ") && l.Has(" written to "):
		return true
	case l.Starts("PASSED"), l.Ends(" PASSED"), l.Starts("XFAIL "), l.Starts("XPASS "), l.Ends(" durations.)"):
		return true
	}
	return arePytestMarks(l.Text)
}
