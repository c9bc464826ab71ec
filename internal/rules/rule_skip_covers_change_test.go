package rules_test

import (
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

const todosTests = "packages/api/src/todos.test.js"

func exampleSkipCoversChange() analysis.Facts { return todosSkipped(change.Added).Facts }

func todosSkipped(status change.Status) *scene {
	e := vitestIn("api", evidence.Counts{Passed: 30})
	e.Counts.Skipped, e.Files = 2, append(e.Files, evidence.TestFile{Path: "src/todos.test.js", Counts: evidence.Counts{Skipped: 2}})
	return monorepoScene("packages/api/src/todos.js").step("pnpm test").ran(e).holding(todosTests, `import { add } from './todos.js'

describe.skipIf(process.env.RUN_DB_INTEGRATION !== '1')('todos', () => {
  it('adds one', () => add(1))
  it('adds two', () => add(2))
})`, status)
}

func TestSkipCoversChange(t *testing.T) {
	t.Parallel()
	allow := func(match policy.NameGlob, until time.Time) func(*scene) {
		return func(s *scene) {
			s.Policy.Skips.Allow = []policy.Allowance{{Match: match, Why: "needs a database", Until: until}}
		}
	}
	covering := func(s *scene) { s.Sources[todosTests].Covers = []string{"packages/api/src/todos.js"} }
	unread := func(s *scene) { *s.Sources[todosTests] = analysis.TestSource{Status: s.Sources[todosTests].Status} }
	added := func() *scene { return todosSkipped(change.Added) }
	checkScenes(t, "skip-covers-change", []sceneCase{
		{"added", &scene{Facts: exampleSkipCoversChange()}, report.Fail, "block"},
		{"added and unread", added().with(unread), report.Fail, "block"},
		{"edited and unread", todosSkipped(change.Modified).with(unread), report.Pass, "warn"},
		{"about a changed file", todosSkipped("").with(covering), report.Fail, "block"},
		{"named after a changed file and unread", todosSkipped("").with(unread).with(covering), report.Fail, "block"},
		{"elsewhere in the package", todosSkipped(""), report.Pass, "warn"},
		{"allowed by file", added().with(allow("*/todos.test.js", time.Time{})), report.Pass, ""},
		{"allowed by the tests' names", added().with(allow("adds *", time.Time{})), report.Pass, "warn"},
		{"one of two allowed", added().with(allow("adds one", time.Time{})), report.Fail, "block"},
		{"allowance expired", added().with(allow("*", time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC))), report.Fail, "block"},
		{"on files", added().with(func(s *scene) { s.Subject = analysis.Files }), report.Pass, ""},
	})
}

func TestSkipOfASuiteDefinedElsewhere(t *testing.T) {
	t.Parallel()
	r := judge.Facts(todosSkipped("").holding(todosTests, "\ndescribe.runIf(process.env.DB)('todos', cases)", change.Added).Facts)
	if r.Verdict != report.Fail || r.SkipGroups[0].Condition != "skipped unless DB is set" || r.Findings[0].Line != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestSkipNamesItsSwitch(t *testing.T) {
	t.Parallel()
	r := judge.Facts(exampleSkipCoversChange())
	if got := r.SkipGroups[0].Condition; got != "skipped unless RUN_DB_INTEGRATION is 1" {
		t.Errorf("got the condition %q", got)
	}
	if got := r.Findings[0]; got.Path != todosTests || got.Line != 3 {
		t.Errorf("want line 3 annotated, got %+v", got)
	}
}
