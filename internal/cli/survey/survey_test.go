package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func surveyOf(t *testing.T, files map[string]string) Survey {
	t.Helper()
	repository := fstest.MapFS{}
	for name, content := range files {
		repository[name] = &fstest.MapFile{Data: []byte(content)}
	}
	s, err := Of(repository, "")
	if err != nil || len(s.Unreadable) > 0 {
		t.Fatal(err, s.Unreadable)
	}
	return s
}

const ci = workflow.Dir + "/ci.yml"

func TestFollowsAStepToItsRunner(t *testing.T) {
	t.Parallel()
	const upload = "{uses: actions/upload-artifact@v4, with: {path: %s}}"
	type files = map[string]string
	for _, c := range []struct {
		steps string
		files files
		want  string
	}{
		{"run: go test ./...", nil, "go test"},
		{"run: go test -v ./..., " + fmt.Sprintf(upload, "cover.out"), nil, "go test counts test names skip reasons coverage"},
		{"run: pytest --junitxml=junit.xml", nil, "pytest counts"},
		{"run: pytest --junitxml=junit.xml, " + fmt.Sprintf(upload, "junit.xml"), nil, "pytest counts test names skip reasons"},
		{"run: pytest, {if: failure(), uses: actions/upload-artifact@v4, with: {path: junit.xml}}", nil, "pytest counts"},
		{"run: pytest, " + fmt.Sprintf(upload, "htmlcov"), nil, "pytest counts"},
		{"run: pytest", files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = [\n  '-ra',\n]\nother = '-v'"}, "pytest counts skip reasons"},
		{"run: coverage run -m pytest, run: coverage report -m", nil, "pytest counts coverage"},
		{"run: tox -e py", files{"tox.ini": "[testenv]\ncommands =\n  {envpython} -m pytest \\\n    -v {posargs}"}, "pytest counts test names skip reasons"},
		{"run: nox", files{"noxfile.py": "session.install('pytest')\nsession.run('python', '-m', 'unittest')"}, "unittest counts"},
		{"run: npm run ci", files{"package.json": `{"scripts": {"ci": "run-s lint test:*", "test:unit": "jest --coverage"}}`}, "jest counts coverage"},
		{"run: npm test -- --verbose", files{"package.json": "\ufeff" + `{"scripts": {"test": "jest"}}`}, "jest counts test names"},
		{"run: pnpm test", files{
			"package.json": `{"scripts": {"test": "turbo run test"}}`, "packages/a/package.json": `{"scripts": {"test": "vitest"}}`,
			"node_modules/b/package.json": `{"scripts": {"test": "mocha"}}`,
		}, "vitest counts"},
		{"run: pnpm --filter b test", files{"a/package.json": `{"scripts": {"test": "vitest"}}`, "c/package.json": `{"name": "b", "scripts": {"test": "mocha"}}`}, "mocha counts test names"},
		{"{run: npm test, working-directory: web}", files{"package.json": `{"scripts": {"test": "jest"}}`, "web/package.json": `{"scripts": {"test": "vitest"}}`}, "vitest counts"},
		{"run: npm run ci", files{"package.json": `{"scripts": {"ci": "nyc --exclude test npm test", "test": "mocha"}}`}, "mocha counts test names coverage"},
		{"run: make ci", files{"Makefile": "GO ?= go\r\n.PHONY: ci\r\nci: lint unit\r\nunit:\r\n\t@$(GO) test \\\r\n\t  -json ./...\r\n"}, "go test counts test names skip reasons"},
		{"run: make -C api", files{"api/Makefile": "all:\n\tcargo test -q\n"}, "cargo test counts"},
		{"run: just check", files{"justfile": "runner := \"pytest\"\ncheck *args:\n    {{runner}} {{args}}\n"}, "pytest counts"},
		{"run: ./ci/all.sh", files{"ci/all.sh": "cd app\ncomposer check\n", "app/composer.json": `{"scripts": {"check": ["@unit"], "unit": "phpunit"}}`}, "PHPUnit counts"},
		{"run: bundle exec rake", files{"Rakefile": "require 'rspec/core/rake_task'"}, "RSpec counts skip reasons"},
		{"run: mvn -B", files{"pom.xml": "<defaultGoal>clean verify</defaultGoal>"}, "Maven counts"},
		{"run: ./gradlew check, " + fmt.Sprintf(upload, "build/test-results"), nil, "Gradle counts test names skip reasons"},
		{"{uses: actions-rs/cargo@v1, with: {command: test}}", nil, "cargo test counts test names skip reasons"},

		{"run: ./run-tests", nil, "unknown ./run-tests"},
		{"{name: Tests, run: ./verify}", nil, "unknown ./verify"},
		{"run: npm test", files{"package.json": `{"scripts": {"test": "acme run"}}`}, "unknown npm test"},
		{"run: npm test", files{"package.json": "{"}, "unknown npm test"},
		{"run: make test", files{"Makefile": "A = $(A)$(A)\ntest: test\n\t$(MAKE) test $(A)\n\t./own\n"}, "unknown make test"},
		{"run: npm run test:style", files{"package.json": `{"scripts": {"test:style": "eslint ."}}`}, ""},
	} {
		all := files{ci: "on: pull_request\njobs: {check: {steps: [" + c.steps + "]}}"}
		maps.Copy(all, c.files)
		var got []string
		for _, w := range surveyOf(t, all).Workflows {
			for _, suite := range w.Suites {
				got = append(got, string(suite.Runner))
				for _, detail := range details {
					if suite.Shows&detail.Detail != 0 {
						got = append(got, detail.noun)
					}
				}
			}
			for _, start := range w.Unknown {
				got = append(got, "unknown", start.Command)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.steps, got, c.want)
		}
	}
}

func TestSaysWhatKeepsTestsFromAPullRequest(t *testing.T) {
	t.Parallel()
	for on, want := range map[string]string{
		"{pull_request: {paths: [src/**]}}":  "starts it only for `src/**`",
		"{push: {paths-ignore: ['**.txt']}}": "leaves out `**.txt`",
		"{push: {branches: [main]}}":         "It does not start for pull requests",
		"{push: {tags: [v*]}}":               "No workflow was seen to run tests on pull requests",
	} {
		got := surveyOf(t, map[string]string{ci: "on: " + on + "\njobs: {test: {steps: [run: pytest]}}"}).String()
		if !strings.Contains(got, want) {
			t.Errorf("on: %s: want %q in:\n%s", on, want, got)
		}
	}
}

func TestDoesNotTakeAnotherRepositorysWorkflowForARunner(t *testing.T) {
	t.Parallel()
	s := surveyOf(t, map[string]string{ci: "on: pull_request\njobs: {ci: {uses: acme/flows/.github/workflows/ci.yml@v1}}"})
	if got := s.String(); !strings.Contains(got, "ci.yml may run tests:\n  It calls `acme/flows/") || strings.Contains(got, "unknown runner") || s.Promising() {
		t.Errorf("got:\n%s", got)
	}
}

func TestDoesNotFollowAWorkflowForTags(t *testing.T) {
	t.Parallel()
	if s := surveyOf(t, map[string]string{ci: "on: {push: {tags: [v*]}}\njobs: {ship: {steps: [run: ./ship]}}"}); len(s.Workflows) > 0 {
		t.Errorf("follows %+v", s.Workflows)
	}
}

func TestTheExampleWorksOutsideCI(t *testing.T) {
	t.Parallel()
	for step, want := range map[string]string{
		"run: go test -race ./...":                                     "go test -race ./...",
		"run: 'uvx --python ${{ matrix.python }} tox -e ${{ env.E }}'": "tox",
		"run: uv run --only-group tox tox run -e $PYTHON":              "tox run",
		"run: cargo +$MSRV test":                                       "",
		"run: cargo +$MSRV test, run: cargo test --workspace":          "cargo test --workspace",
		"run: pytest tests/test_one.py":                                "",
		"{run: pytest, working-directory: api}":                        "",
	} {
		main, _ := surveyOf(t, map[string]string{ci: "on: push\njobs: {test: {steps: [" + step + "]}}"}).Main()
		if got := main.Command(); got != want {
			t.Errorf("%s: got %q, want %q", step, got, want)
		}
	}
}

func TestEveryRunnerThatACommandStartsHasADisplay(t *testing.T) {
	t.Parallel()
	displays := catalog.All.Outlook.Displays
	for _, program := range catalog.All.Programs {
		if program.Runner != "" && !slices.ContainsFunc(displays, func(d tool.Display) bool { return d.Runner == program.Runner }) {
			t.Errorf("%s has no Display", program.Runner)
		}
	}
	for _, display := range displays {
		(&job{files: newFiles(fstest.MapFS{})}).shows(run{display: display}) // Compiles its patterns.
	}
}
