package purpose

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/purpose/shell"
)

const (
	defaultShell  = "/usr/bin/bash -e {0}"
	pipefailShell = "/usr/bin/bash --noprofile --norc -e -o pipefail {0}"
	powerShell    = `C:\Program Files\PowerShell\7\pwsh.EXE -command ". '{0}'"`
)

var maskCases = []struct {
	script, shell string
	want          shell.Mask
}{
	{"pytest", defaultShell, shell.Unmasked},
	{"pytest | tail -60", defaultShell, shell.ByPipe},
	{"pytest 2>&1 | tee out.log | tail -60", "sh -e {0}", shell.ByPipe},
	{"pytest | tail -60", pipefailShell, shell.Unmasked},
	{"set -euo pipefail\npytest | tail -60", defaultShell, shell.Unmasked},
	{"set +o pipefail\npytest | cat", pipefailShell, shell.ByPipe},
	{"(set -o pipefail)\npytest | cat", defaultShell, shell.ByPipe},
	{"pytest | cat\nexit ${PIPESTATUS[0]}", defaultShell, shell.Unmasked},
	{"pytest | cat\necho ${PIPESTATUS[0]}", defaultShell, shell.ByPipe},
	{"set +e\npytest; echo \"exit: $?\"", defaultShell, shell.ByLaterCommand},
	{"set +e\npytest\necho code=$? >> $GITHUB_OUTPUT", defaultShell, shell.Unmasked},
	{"pytest || true", defaultShell, shell.ByOr},
	{"pytest || echo 'tests failed'", defaultShell, shell.ByOr},
	{"pytest || exit 0", defaultShell, shell.ByOr},
	{"pytest || exit 1", defaultShell, shell.Unmasked},
	{"pytest || { echo failed; exit 1; }", defaultShell, shell.Unmasked},
	{"pytest || pytest --lf", defaultShell, shell.Unmasked},
	{"pytest || pytest --lf || true", defaultShell, shell.ByOr},
	{"pytest || status=$?\necho done\nexit $status", defaultShell, shell.Unmasked},
	{"pytest || status=$?\necho done", defaultShell, shell.ByOr},
	{"set +e\npytest\necho done", defaultShell, shell.ByLaterCommand},
	{"set +e\npytest\ncode=$?\nexit $code", defaultShell, shell.Unmasked},
	{"set +e\npytest", defaultShell, shell.Unmasked},
	{"pytest\necho done", "bash {0}", shell.ByLaterCommand},
	{"pytest && echo ok", defaultShell, shell.Unmasked},
	{"pytest && echo ok\necho done", defaultShell, shell.ByLaterCommand},
	{"cd . && pytest\necho done", defaultShell, shell.Unmasked},
	{"if pytest; then echo ok; else echo bad; fi", defaultShell, shell.ByCondition},
	{"if ! pytest; then exit 1; fi", defaultShell, shell.Unmasked},
	{"for i in 1 2 3; do pytest && exit 0; done\nexit 1", defaultShell, shell.Unmasked},
	{"pytest &\nwait", defaultShell, shell.ByBackground},
	{"pytest &\nwait $!", defaultShell, shell.Unmasked},
	{"echo \"$(pytest)\"", defaultShell, shell.BySubstitution},
	{"export OUT=$(pytest)", defaultShell, shell.BySubstitution},
	{"OUT=$(pytest)\necho \"$OUT\"", defaultShell, shell.Unmasked},
	{"bash -c 'pytest | cat'", pipefailShell, shell.ByPipe},
	{"bash -c 'pytest; echo done'", pipefailShell, shell.ByLaterCommand},
	{"pytest\nnpm run lint", powerShell, shell.ByLaterCommand},
	{"pytest | Tee-Object out.log\nWrite-Host done", powerShell, shell.Unmasked},
	{"pytest\nif ($LASTEXITCODE -ne 0) { exit 1 }\nnpm run lint", powerShell, shell.Unmasked},
}

func TestMask(t *testing.T) {
	for _, c := range maskCases {
		tests := Parse(c.script, c.shell).Tests()
		if len(tests) == 0 || tests[0].Mask != c.want {
			t.Errorf("%q under %s: got %+v, want mask %q", c.script, c.shell, tests, c.want)
		}
	}
}

// The table's expectations are bash's own behaviour when pytest fails.
func TestMaskCasesAgreeWithBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash on PATH")
	}
	for _, c := range maskCases {
		if c.shell == powerShell {
			continue
		}
		words := strings.Fields(c.shell)
		cmd := exec.Command("bash", append(words[1:len(words)-1], "-c", "pytest() { return 1; }; export -f pytest\n"+c.script)...)
		cmd.Dir = t.TempDir()
		if hidden := cmd.Run() == nil; hidden != (c.want != shell.Unmasked) {
			t.Errorf("%q under %s: bash hides the failure: %t, but the table says %q", c.script, c.shell, hidden, c.want)
		}
	}
}

func TestFilters(t *testing.T) {
	for script, want := range map[string][]string{
		"pnpm test | tail -60":                {"tail -60"},
		"pnpm test 2>&1 | tee log":            nil,
		"pnpm test | grep -v WARN | head -20": {"grep -v WARN", "head -20"},
		"pnpm test > out.log 2>&1":            {"> out.log"},
		"pnpm test 2> err.log":                nil,
	} {
		if got := Parse(script, defaultShell).Tests()[0].Filters; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func first(t *testing.T, line string) Command {
	t.Helper()
	commands := Parse(line, "").Commands
	if len(commands) == 0 {
		t.Fatalf("no command in %q", line)
	}
	return commands[0]
}

func checkLines(t *testing.T, is func(Command) bool, yes, no []string) {
	t.Helper()
	for _, line := range slices.Concat(yes, no) {
		if got := is(first(t, line)); got != slices.Contains(yes, line) {
			t.Errorf("%q: got %t", line, got)
		}
	}
}

func TestRunsTests(t *testing.T) {
	checkLines(t, Command.RunsTests, []string{
		"pnpm test", "npm t", "npm run test:unit -- --ci", "yarn workspace api test", "pnpm --filter api test", "pnpm -r run test",
		"pnpm turbo run build test", "npx turbo@2 test", "pnpm vitest run", "pnpm --filter web exec vitest", "python3.12 -m pytest -q",
		"uv run --with pytest-cov pytest", "coverage run -m unittest", "python manage.py test", "go test ./...", "cargo +nightly test",
		"node --test", "make test", "./gradlew :app:test", "./scripts/run-tests.sh", "bash ci/test.sh", "nx affected -t test",
		"docker compose run --rm app pytest", "greenproof run -- go test ./...", "CI=1 timeout 10m env A=b jest", "bun test",
		"pytest ${{ matrix.flags }}",
	}, []string{
		"test -f x", "echo pytest", "pip install pytest", "pytest --version", "npm ci", "pnpm build", "npm run test:lint",
		"turbo run build --filter test-utils", "turbo run test --dry=json", "npx playwright install", "go vet ./test", "make",
		"cargo build --tests", "mvn package -DskipTests", "./scripts/setup-tests.sh", "cat test.log",
	})
}

func TestMeantToFail(t *testing.T) {
	checkLines(t, func(c Command) bool { return c.MeantToFail },
		[]string{"! pytest", "pytest && exit 1", "if pytest; then echo 'should be red'; exit 1; fi"},
		[]string{"pytest", "pytest && exit 0", "if ! pytest; then exit 1; fi", "if ! pytest; then echo red; fi", "if pytest; then echo ok; else exit 1; fi"})
}

func TestIsChore(t *testing.T) {
	checkLines(t, Command.IsChore,
		[]string{"echo hi", "npm ci", "pnpm install", "pnpm run lint", "npx eslint .", "go vet ./...", "turbo run build lint", "vercel deploy"},
		[]string{"pnpm test", "make", "make ci", "./ci.sh", "npm run ci", "npm run check", "docker build .", "turbo run build verify", "npx something"})
}

func TestFiltered(t *testing.T) {
	checkLines(t, Command.Filtered,
		[]string{"pytest -k fast", "pytest tests/test_a.py", "go test ./internal/a", "go test -run X ./...", "pnpm --filter api test", "npm test -- a.test.js", "turbo run test --affected", "cargo test -p core", "vitest run --shard=1/2"},
		[]string{"pytest", "python -m pytest -n auto --cov app tests/", "go test -race -count 1 ./...", "pnpm -r test", "turbo run build test", "cargo test --workspace", "node --test", "vitest run --reporter junit"})
}

func TestCovers(t *testing.T) {
	covers := func(required string) func(Command) bool {
		return func(c Command) bool { return c.Covers(first(t, required)) }
	}
	checkLines(t, covers("pnpm test"),
		[]string{"pnpm test", "pnpm run test", "CI=1 pnpm test -- --coverage", "greenproof run -- pnpm test", "corepack pnpm --silent test"},
		[]string{"npm test", "pnpm test:unit", "pnpm turbo run test", "pnpm --filter api test", "echo pnpm test"})
	checkLines(t, covers("DB=1 turbo run test --concurrency=1"),
		[]string{"DB=1 pnpm turbo test --concurrency 1 --force"},
		[]string{"DB=1 turbo run test", "turbo run test --concurrency=1", "DB=1 turbo run test --concurrency=10"})
}

func TestQuoteSurvivesParsing(t *testing.T) {
	argv := []string{"pytest", "-k", "a and not b", "--x=1", "it's", "$(rm -rf .)", ""}
	if got := first(t, shell.Quote(argv)).Args; !slices.Equal(got, argv) {
		t.Errorf("got %q, want %q", got, argv)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range maskCases {
		f.Add(c.script, c.shell)
	}
	f.Add("go '' test; cargo ''; npm -w; yarn workspace", "")
	f.Fuzz(func(t *testing.T, script, shell string) {
		for _, c := range Parse(script, shell).Commands {
			if c.RunsTests() && c.IsChore() {
				t.Errorf("%q both runs tests and plainly runs none", c.Args)
			}
			c.Filtered()
			c.Covers(c)
		}
	})
}
