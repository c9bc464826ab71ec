package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

func TestWatchesOnlyTestsThatLeaveNoReceiptThemselves(t *testing.T) {
	t.Parallel()
	repo := gittest.At(t, t.TempDir())
	repo.Write(gittest.Files{
		"web/index.js":           "",
		".github/greenproof.yml": "version: 1\nrunners: [{name: specs, summary: '^(?P<passed>\\d+) ok$', command: 'bin/drill*'}]\n",
	})
	for text, want := range map[string]bool{
		"pytest": true, "cd web && npm test 2>&1 | tail -20": true, "uv run pytest -k greenproof": true, "bin/drill all": true,
		"ls": false, "pytest --version": false, "git commit -m 'pytest passes'": false, "cat <<EOF\npytest\nEOF": false, "bin/serve": false,
		"pytest > t.log &": false, "greenproof run -- pytest": false, "./bin/greenproof prove -- pytest": false,
		"pytest && greenproof verify": true, "greenproof run -- pytest && greenproof verify": false, "greenproof run -- make check": false,
		"make check": true, "npm run verify": true, "npm run lint": false, "gh run view --log": false, "kubectl logs tests": false,
	} {
		if got := parseLine(repo.Path("web"), text).isWatched(); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestRecordsALineAsRunWouldGetIt(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "my app"), 0o700); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"pytest -k 'a or b' 2>&1":      ".||pytest|-k|a or b",
		"RUN_DB=1 go test ./...":       ".|RUN_DB=1|go|test|./...",
		`cd "my app" && pytest`:        "my app||pytest",
		"cd missing && pytest":         ".||bash|-c|cd missing && pytest",
		"pytest tests/*.py":            ".||bash|-c|pytest tests/*.py",
		"pytest $FLAGS":                ".||bash|-c|pytest $FLAGS",
		"pytest | tail":                ".||bash|-c|pytest | tail",
		"sh -c 'pytest > t.log'":       ".||bash|-c|sh -c 'pytest > t.log'",
		"cd 'my app'; pytest; echo $?": "my app||bash|-c|pytest; echo $?",
	} {
		l := parseLine(root, text)
		argv, env := l.command()
		dir, _ := filepath.Rel(root, l.dir)
		if got := strings.Join(slices.Concat([]string{dir, strings.Join(env, " ")}, argv), "|"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestKnowsWhenAPipeMayHideAFailure(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"go test ./... | grep ok": true, "go test ./... | head -2": true, "go test ./... | head": true, "go test ./... | grep -v FAIL | tail": true,
		"go test ./... | head -n 3": false, "go test ./... | tail -2": false, "set -o pipefail; go test ./... | grep ok": false,
	} {
		if got := parseLine(t.TempDir(), text).mayHideFailure("ok a\nok b", false); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestNamesRulesThatExist(t *testing.T) {
	t.Parallel()
	for _, id := range (redRules + " " + claimRules + " " + unrunRules).Fields() {
		if !slices.Contains(rules.IDs(), id) {
			t.Errorf("there is no rule %s", id)
		}
	}
}
