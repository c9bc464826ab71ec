package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// outside takes a line that no session is waiting for.
func (p *pytest) outside(l *line) {
	switch l.text[0] {
	case 'I':
		if l.starts("ImportError while loading conftest ") {
			r := p.out.begin(evidence.Pytest, l.place)
			r.Counts.Errors = 1
			r.fault(evidence.Failure, "pytest could not load %s", strings.Trim(l.after("ImportError while loading conftest "), "'."))
			p.out.add(r)
		}
	case 'E':
		if isPytestUsageError(l) {
			p.usageError, p.usageErrorAt = keep(l.after("ERROR:")), l.seq
		}
	}
	switch {
	case isPytestEntry(l):
		p.finishSettled()
		s := p.push(l.place)
		s.section("short test summary info")
		s.titled = false
		s.feed(l)
	case isPytestHint(l):
		p.hint = l.seq
	case l.starts("-"):
		p.noteHeading(l)
	}
}

// maxPluginReport is the most lines that plugins may print between the last test and the summary.
const maxPluginReport = 1000

// noteHeading follows a title between rules, with which a plugin opens its report.
func (p *pytest) noteHeading(l *line) {
	ruled := l.starts("---") && l.ends("---") || l.starts("===") && l.ends("===")
	if ruled && len(p.open) == 0 && p.followsHint(l.place) && len(bytes.Trim(l.text, "-= ")) > 0 {
		p.pluginReport = l.seq
	}
}

func (p *pytest) followsHint(at place) bool { return p.hint > 0 && at.seq-p.hint <= 2 }

// hinted reports whether what came before suggests that a summary here is pytest's own.
func (p *pytest) hinted(at place) bool {
	return p.followsHint(at) || p.pluginReport > 0 && at.seq-p.pluginReport <= maxPluginReport
}

func isPytestUsageError(l *line) bool {
	return l.starts("ERROR: file or directory not found: ") || l.starts("ERROR: not found: ")
}

// isPytestEntry recognises a line of the short summary whose title was cut off.
func isPytestEntry(l *line) bool {
	switch l.text[0] {
	case 'S':
		return l.starts("SKIPPED [") && l.has(".py:")
	case 'F':
		return l.starts("FAILED ") && l.has(".py::")
	}
	return false
}

// isPytestHint recognises the lines that can come just before a summary.
func isPytestHint(l *line) bool {
	switch first := l.text[0]; {
	case first == '-':
		return l.starts("-- Docs: https://docs.pytest.org") || l.ends("-") && l.has(" generated xml file: ")
	case first == '!':
		return l.starts("!!!") && l.ends("!")
	case isDigit(first):
		// A line of --durations.
		end := 1
		for end < len(l.text) && (isDigit(l.text[end]) || l.text[end] == '.') {
			end++
		}
		return hasPrefix(l.text[end:], "s call ")
	case l.starts("TOTAL ") && l.ends("%"), l.starts("Required test coverage of "), l.starts("Coverage ") && l.has(" written to "):
		return true
	case l.starts("PASSED"), l.ends(" PASSED"), l.starts("XFAIL "), l.starts("XPASS "), l.ends(" durations.)"):
		return true
	}
	return arePytestMarks(l.text)
}
