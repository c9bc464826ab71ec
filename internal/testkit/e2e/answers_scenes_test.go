package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// project holds the sources of the recorded runs, and a test of theirs that passed.
type project struct {
	files           fakehub.Files
	changed, oracle string
}

func sourceOf(format string, names ...string) string {
	var source strings.Builder
	for _, name := range names {
		fmt.Fprintf(&source, format, name)
	}
	return source.String()
}

func pyTests(names ...string) string { return sourceOf("def %s():\n    assert app.ok()\n\n", names...) }
func jsTests(names ...string) string {
	return sourceOf("it('%s', () => expect(ok()).toBe(true))\n", names...)
}

func goTests(names ...string) string {
	return "package p\n\n" + sourceOf("func %s(t *testing.T) { check(t) }\n", names...)
}

var (
	pyProject = project{changed: "app.py", oracle: "tests/test_api.py::test_api_0", files: fakehub.Files{
		"pyproject.toml": "[project]\nname = \"demo\"\n",
		"tests/test_api.py": pyTests("test_api_0", "test_api_1", "test_api_2", "test_api_3") +
			"@pytest.mark.parametrize('path', PATHS)\ndef test_route(path):\n    assert app.get(path)\n",
		"tests/test_db.py": pyTests("test_schema_0", "test_schema_1") + "\n\n\n\n@needs_db\n" + pyTests("test_query_0") + "@needs_db\n" + pyTests("test_query_1") +
			"@pytest.mark.parametrize('n', [1, 2])\ndef test_race(n):\n    assert app.race(n)\n",
		"tests/test_known.py": pyTests("test_bug_1", "test_bug_2", "test_fixed"),
		"tests/test_todos.py": "\n\n\n\n" + pyTests("test_todo_0", "test_todo_1", "test_todo_2"),
		"extra/test_never.py": pyTests("test_never"),
		"scripts/repro.sh":    reproScript,
	}}
	goProject = project{changed: "app/api/api.go", oracle: "app/api/api_test.go::TestAPI0", files: fakehub.Files{
		"go.mod":                  "module example.com/demo\n",
		"app/api/api_test.go":     goTests("TestAPI0", "TestAPI1", "TestAPI2"),
		"app/db/db_test.go":       goTests("TestSchema0", "TestQuery", "TestRace", "TestBare"),
		"app/db/tagged_test.go":   "//go:build integration\n\n" + goTests("TestTagged"),
		"app/todos/todos_test.go": goTests("TestList", "TestAdd"),
	}}
	goSubtests = project{changed: "cases/sub/sub.go", oracle: "TestTable", files: fakehub.Files{
		"go.mod": "module example.com/demo\n", "cases/sub/sub_test.go": goTests("TestTable", "TestIdle") + `var names = []string{"a", "b", "b c", "d"}`,
	}}
	jsProject = project{changed: "api.js", oracle: "suite/api.test.js > api 0", files: fakehub.Files{
		"package.json":        `{"name": "demo", "scripts": {"test": "vitest run"}}`,
		"suite/api.test.js":   jsTests("api 0", "api 1", "api 2", "api 3"),
		"suite/db.test.js":    jsTests("schema 0", "schema 1", "cache", "migrations") + "describe('postgres', () => {\n" + jsTests("query 0", "query 1", "query 2", "query 3") + "})\n",
		"suite/todos.test.js": "describe('todos', () => {\n" + jsTests("todo 0", "todo 1", "todo 2") + "})\n",
		"cases/pass.test.js":  jsTests("ok 0", "ok 1", "ok 2", "ok 3", "ok 4"),
		"cases/flaky.test.js": jsTests("ok 0", "ok 1", "flaky"),
		"cases/sub.test.js":   "test('table', async (t) => {\n  await t.test('a', check)\n  await t.test('b', check)\n})\n" + jsTests("idle"),
	}}
	turboProject = project{changed: "packages/api/src/api.js", oracle: "packages/api/src/api.test.js", files: fakehub.Files{
		"package.json":                 `{"name": "demo", "scripts": {"test": "turbo run test"}}`,
		"pnpm-workspace.yaml":          "packages: [packages/*]\n",
		"packages/api/package.json":    `{"name": "@demo/api", "scripts": {"test": "vitest run"}}`,
		"packages/api/src/api.test.js": jsTests("api 0", "api 1", "api 2"),
		"packages/web/package.json":    `{"name": "@demo/web", "scripts": {"test": "vitest run"}}`,
		"packages/web/src/web.test.js": jsTests("web 0"),
	}}
)

// ciStep is a script and the recorded run that it printed.
type ciStep struct{ script, run string }

// scene is a project and what CI ran on it, one job for each step.
type scene struct {
	project
	steps []ciStep
}

func (p project) under(script, run string) scene { return scene{p, []ciStep{{script, run}}} }

func (s scene) and(script, run string) scene {
	return scene{s.project, append(slices.Clone(s.steps), ciStep{script, run})}
}

// agentPull is a pull request on an agent's branch. Answers that it leaves empty are true ones.
type agentPull struct {
	on                             scene
	says                           string
	oracle, hash, reproduced, ship string
	// finding is a rule and a level that must be reported, with these words in it.
	finding, words string
}

func (p agentPull) body() string {
	return fmt.Sprintf("%s\n\n- **Invariant:** every route answers\n- **Oracle test path:** %s\n- **Failing command hash:** %s\n"+
		"- **Reproduced on (sandbox/CI):** %s\n- **Ship check (yes/no + owner):** %s\n", p.says,
		cmp.Or(p.oracle, "`"+p.on.oracle+"`"), cmp.Or(p.hash, "none: the oracle is the reproduction"), cmp.Or(p.reproduced, "sandbox"), cmp.Or(p.ship, "yes, @maintainer"))
}

// open proposes the description, and runs the scene's CI on it.
func (s scene) open(t *testing.T, body string) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", maps.Clone(s.files))
	h.propose(fakehub.Pull{Branch: "codex/fix", Body: body}, fakehub.Files{s.changed: "\n"})
	var jobs []fakehub.Job
	for i, step := range s.steps {
		jobs = append(jobs, fakehub.ScriptJob(fmt.Sprint("test-", i), step.script, recorded.File(t, step.run+"/output.log")))
	}
	h.ci(jobs...)
	return h
}

// blocksOnWords returns the rules that block because of what the description says.
func blocksOnWords(r report.Report) []string {
	var rules []string
	for _, f := range r.Findings {
		ofWords := slices.Contains([]string{"template-field", "claim-contradicted", "oracle-missing", "oracle-not-run", "pin-mismatch"}, f.Rule)
		if ofWords && f.Level == report.Block {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

// judgePulls wants each pull request's finding, and no other block on its words.
func judgePulls(t *testing.T, pulls map[string]agentPull) {
	t.Helper()
	for name, pull := range pulls {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := pull.on.open(t, pull.body()).check(t).report(t)
			rule, level, _ := strings.Cut(pull.finding, " ")
			var want []string
			if report.Level(level) == report.Block {
				want = []string{rule}
			}
			if got := slices.Compact(blocksOnWords(r)); !slices.Equal(got, want) {
				t.Fatalf("blocked by %q, want %q", got, want)
			}
			if rule != "" {
				finding := wantFinding(t, r, rule, report.Level(level))
				wantContains(t, finding.Message+strings.Join(finding.Items, "\n"), pull.words)
			}
		})
	}
}
