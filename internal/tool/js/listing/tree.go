package listing

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// Tree reads a listing in which suites nest by two spaces and each test has a symbol.
type Tree struct {
	suites Outline
	// failedAt is the indentation of the newest failure, below which its messages stand.
	failedAt int
}

// Read takes an indented line, and reports whether it is a test's. Any other may be a suite's title.
func (t *Tree) Read(l *console.Line) (evidence.Test, bool) {
	if l.Indent < 2 || l.Indent%2 != 0 || t.failedAt > 0 && l.Indent > t.failedAt {
		return evidence.Test{}, false
	}
	t.failedAt = 0
	test, ok := Ticked(l)
	if !ok {
		t.suites.Enter(l.Indent/2-1, l.String())
		return test, false
	}
	if name, skipped := strings.CutSuffix(test.Name, " (skipped)"); skipped {
		test.Name, test.Outcome = name, evidence.Skipped
	}
	if test.Outcome == evidence.Failed {
		t.failedAt = l.Indent
	}
	test.Name, _ = CutDuration(test.Name)
	test.Suite, _ = t.suites.Suite(l.Indent/2 - 1)
	return test, true
}
