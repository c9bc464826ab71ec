package read

import (
	"testing"

	"github.com/greenproof/greenproof/internal/purpose"
)

func TestTellsAMistypedCommandFromABrokenOne(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		command, output string
		mistyped        bool
	}{
		{"pytest tests/test_typo.py::test_a", "ERROR: file or directory not found: tests/test_typo.py::test_a", true},
		{"pytest --cov=src", "pytest: error: unrecognized arguments: --cov=src", true},
		{"python3 -m pytest", "/usr/bin/python3: No module named pytest", true},
		{"source .venv/bin/activate && pytest", "bash: line 1: .venv/bin/activate: No such file or directory", true},
		{"make test", "make: *** No rule to make target 'test'.  Stop.", true},
		{"npm run tests", `npm error Missing script: "tests"`, true},
		{"vitest run --runInBand", "CACError: Unknown option `--runInBand`", true},
		{"go tset ./...", "go tset: unknown command", true},
		{"go test ./typo", "stat /src/shop/typo: directory not found", true},
		{"go test ./typo/...", "pattern ./typo/...: lstat ./typo/: no such file or directory", true},
		{"go test -foo ./...", "flag provided but not defined: -foo", true},

		{"pytest shop", "E   ModuleNotFoundError: No module named 'shop'", false},
		{"bash test.sh", "test.sh: line 3: fixture.json: No such file or directory", false},
		{"make test", "make: *** No rule to make target 'sum.o', needed by 'test'.  Stop.", false},
		{"npm test", "error: unknown option '--ci'", false},
		{"go test ./...", "open testdata/a.json: no such file or directory", false},
	} {
		if got := complainsOfOwnWord(c.output, purpose.Parse(c.command, "")); got != c.mistyped {
			t.Errorf("%s, which printed %q: mistyped is %t", c.command, c.output, got)
		}
	}
}
