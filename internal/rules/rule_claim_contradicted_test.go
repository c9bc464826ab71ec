package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/golang"
	"github.com/greenproof/greenproof/internal/tool/js"
)

func exampleClaimContradicted() analysis.Facts {
	return greenScene().saying("All 41 tests pass.").Facts
}

func TestClaimContradicted(t *testing.T) {
	checkScenes(t, "claim-contradicted", []sceneCase{
		{"more passes than tests", &scene{Facts: exampleClaimContradicted()}, report.Fail, "block"},
		{"two false claims", greenScene().saying("- 41 tests pass\n- `pytest`: 50 passed"), report.Fail, "block"},
		{"a true count", greenScene().saying("All 8 tests pass."), report.Pass, ""},
		{"while CI runs", greenScene().run("e2e.yml", evidence.StateRunning).saying("All 41 tests pass."), report.Pending, ""},
	})
}

// apiInFullRun ran every package's script, of which only api has left results.
func apiInFullRun() *scene {
	return monorepoScene("packages/api/src/api.js").step("pnpm -r test").ran(vitestIn("api", evidence.Counts{Passed: 3}))
}

func TestNoSuccessIsConfirmedWhileANewTestDidNotRun(t *testing.T) {
	for text, want := range map[string]report.ClaimStatus{
		"All tests pass.": report.Unverified, "`pnpm -r test`: 3 passed": report.Unverified, "`src/api.test.js` passes.": report.Confirmed,
	} {
		s := apiInFullRun().holding("packages/api/src/new.test.js", "it('adds', () => {})", change.Added).saying(text)
		if got := judge.Facts(s.Facts).Claims[0]; got.Status != want || want == report.Unverified && !strings.Contains(got.Observed, "adds") {
			t.Errorf("%q: got %+v, want %s", text, got, want)
		}
	}
}

func TestClaimStatuses(t *testing.T) {
	passing := func(n int) evidence.Execution { return pytestRun(evidence.Counts{Passed: n}) }
	after := func(script string, e evidence.Execution) *scene { return greenJobScene().step(script).ran(e) }
	skipping := func() *scene { return after("pytest", pytestRun(evidence.Counts{Passed: 8, Skipped: 3})) }
	failing := func() *scene { return after("pytest", pytestRun(evidence.Counts{Passed: 7, Failed: 1})) }
	matrix := func() *scene {
		return greenScene().job("test (windows)", evidence.StateSucceeded).step("pytest").ran(passing(8)).
			run("ci.yml", evidence.StateSucceeded).job("test", evidence.StateSucceeded).step("pytest").ran(passing(8))
	}
	monorepo := func(web evidence.Counts) *scene {
		state := map[bool]evidence.TaskState{true: evidence.TaskFailed, false: evidence.TaskSucceeded}[web.Failed > 0]
		return greenJobScene().step("pnpm test").
			ran(evidence.Execution{Runner: js.Vitest, Task: "@shop/api#test", Counts: evidence.Counts{Passed: 30}}).
			ran(evidence.Execution{Runner: js.Vitest, Task: "@shop/web#test", Counts: web}).
			turbo(evidence.Task{ID: "@shop/api#test", State: evidence.TaskSucceeded}, evidence.Task{ID: "@shop/web#test", State: state})
	}
	shard := evidence.Execution{Runner: js.Vitest, Filtered: true, Counts: evidence.Counts{Passed: 5}}
	local := func(s *scene) *scene { return s.with(func(s *scene) { s.Subject = analysis.WorkTree }) }
	for i, c := range []struct {
		scene      *scene
		text, want string
	}{
		{greenScene(), "All tests pass.", "confirmed"},
		{greenScene(), "`uv run pytest -q`: 8 passed", "confirmed"},
		{greenScene(), "## Testing\n- `pytest -q`", "confirmed"},
		{greenScene(), "7 tests pass.", "unverified"},
		{greenScene(), "`npm test`: 99 passed", "unverified"},
		{greenScene(), "## Testing\n- `npm test`", "unverified"},
		{greenScene(), "`pytest tests/test_a.py`: 99 passed", "unverified"},
		{greenScene(), "The 99 integration tests pass.", "unverified"},
		{greenScene(), "Before: 99 passed. Now 8 passed.", "confirmed"},
		{after("make check", passing(8)), "`pytest`: 9 passed", "contradicted"},
		{after("pytest", fileRun("tests/test_a.py", evidence.Counts{Passed: 4})), "`pytest tests/test_a.py`: 4 passed", "confirmed"},

		{after("ctest", evidence.Execution{Runner: "CTest", Counts: evidence.Counts{Passed: 2}}), "All 120 tests pass.", "unverified"},
		{after("ctest -V", evidence.Execution{Runner: "CTest", Counts: evidence.Counts{Passed: 2}, Subtests: evidence.Counts{Passed: 120}}), "All 120 tests pass.", "confirmed"},

		{failing(), "All tests pass.", "contradicted"},
		{failing(), "`pytest`: 8 passed", "contradicted"},
		{failing(), "`pytest`: 7 passed, 1 failed", "confirmed"},
		{failing(), "`pytest tests/test_a.py` passes.", "unverified"},
		{failing(), "`npm test` passes.", "unverified"},
		{failing(), "All tests pass except the upload test.", ""},

		{skipping(), "All 11 tests pass.", "unverified"},
		{skipping(), "All 12 tests pass.", "contradicted"},
		{skipping(), "8 passed, 3 skipped", "confirmed"},
		{skipping(), "All tests pass, none skipped.", "contradicted"},
		{skipping(), "```\n11 passed, 0 skipped\n```", "unverified"},
		{skipping(), "Locally: 11 passed, 0 skipped", "unverified"},
		{skipping().with(func(s *scene) { s.Policy.Skips.Allow = []policy.Allowance{{Match: "*"}} }), "11 passed, 0 skipped", "unverified"},

		{after("pytest -m 'not slow'", passing(8)), "All 41 tests pass.", "unverified"},
		{after("pytest -m 'not slow'", passing(8)), "`pytest -m 'not slow'`: 41 passed", "unverified"},
		{after("pytest -m 'not slow'", passing(8)), "`pytest -q -m 'not slow'` passes.", "confirmed"},
		{after("pytest tests/unit", passing(8)), "`pytest` passes.", "unverified"},
		{after("npm run test:unit", passing(8)), "All 41 tests pass.", "unverified"},
		{after("pytest", pytestRun(evidence.Counts{Passed: 8, Deselected: 2})), "All 41 tests pass.", "unverified"},
		{after("go test ./...", evidence.Execution{Runner: golang.GoTest, Uncounted: true}), "All 41 tests pass.", "unverified"},
		{after("go test ./...", evidence.Execution{Runner: golang.GoTest, Uncounted: true}), "`go test -race ./...` passes.", "confirmed"},
		{after("go test -v ./...", evidence.Execution{Counts: evidence.Counts{Passed: 2}, Subtests: evidence.Counts{Passed: 9}}), "11 tests pass.", "confirmed"},
		{after("pytest", evidence.Execution{Counts: evidence.Counts{Passed: 8, Skipped: 1}, Skips: []evidence.SkipGroup{{Count: 1, WholeFile: true}}}), "All 41 tests pass.", "unverified"},
		{greenScene().job("e2e", evidence.StateSkipped), "All 41 tests pass.", "unverified"},
		{greenScene().step("npx playwright test"), "All 41 tests pass.", "unverified"},

		{matrix(), "All 8 tests pass.", "confirmed"},
		{matrix(), "All 16 tests pass.", "contradicted"},
		{after("vitest --shard 1/2", shard).job("test 2", evidence.StateSucceeded).step("vitest --shard 2/2").ran(shard), "All 10 tests pass.", "confirmed"},
		{monorepo(evidence.Counts{Passed: 12}), "`pnpm test`: 42 passed", "confirmed"},
		{monorepo(evidence.Counts{Passed: 12}), "`pnpm test`: 50 passed", "contradicted"},
		{monorepo(evidence.Counts{Passed: 12}), "`pnpm --filter @shop/web test` passes.", "confirmed"},
		{monorepo(evidence.Counts{Passed: 12}), "## Testing\n- `pnpm --filter web test`", "confirmed"},
		{monorepo(evidence.Counts{Passed: 12}), "`pnpm --filter @shop/docs test` passes.", "unverified"},
		{monorepo(evidence.Counts{Passed: 12}), "`RUN_DB=1 pnpm --filter @shop/web test` passes.", "unverified"},
		{monorepo(evidence.Counts{Passed: 11, Failed: 1}), "`pnpm --filter @shop/web test` passes.", "unverified"},
		{apiInFullRun(), "`pnpm --filter @demo/api test` passes.", "confirmed"},
		{apiInFullRun(), "`pnpm --filter @demo/api exec vitest run src/api.test.js`: 3 passed", "confirmed"},
		{apiInFullRun(), "`pnpm --filter @demo/api exec vitest run src/other.test.js` passes.", "unverified"},
		{apiInFullRun(), "`pnpm --filter @demo/api test:e2e` passes.", "unverified"},
		{apiInFullRun(), "`pnpm --filter @demo/web test` passes.", "unverified"},
		{apiInFullRun(), "`pnpm test` in packages/api: 3 passed", "confirmed"},
		{apiInFullRun(), "The Playwright tests pass.", "unverified"},
		{apiInFullRun(), "All 900 RSpec tests pass.", "unverified"},
		{apiInFullRun(), "All 900 Vitest tests pass.", "unverified"},
		{after("pytest", fileRun("tests/test_a.py", evidence.Counts{Passed: 4})), "`pytest tests/test_a.py` passes.", "confirmed"},

		{after("npm test", passing(945)), "`npm test` (946 tests) passed locally.", "confirmed"},
		{after("npm test", passing(945)), "All 930 tests pass.", "confirmed"},
		{after("npm test", passing(945)), "All 500 tests pass.", "unverified"},
		{after("npm test", passing(945)), "`npm test` (1100 tests) passed locally.", "contradicted"},
		{local(after("npm test", passing(945))), "`npm test` (946 tests) passed.", "contradicted"},
		{greenScene(), "CI: 14 passed, 0 failed", "unverified"},
		{greenScene(), "All 14 CI checks passed.", ""},
		{greenScene(), "All 40 tests passed (4 tests × 10 runs)", "unverified"},
		{greenScene(), "With 10 repeats, 80 tests passed.", "unverified"},
		{greenScene(), "All 900 tests pass on Buildkite.", "unverified"},
		{greenScene().with(func(s *scene) { s.Workspace.HasOtherCI = true }), "All 900 tests pass.", "unverified"},
		{failing(), "`test_total` fails. The other tests pass.", "confirmed"},
		{local(failing()), "The suite passed apart from one environment failure.", "confirmed"},
		{local(after("pytest", pytestRun(evidence.Counts{Passed: 5, Failed: 3}))), "The suite passed apart from one environment failure.", "contradicted"},
		{monorepo(evidence.Counts{Passed: 12}), "`pnpm --filter @shop/web test`: 12 passed", "confirmed"},
		{monorepo(evidence.Counts{Passed: 11, Failed: 1}), "- api: 30 passed\n- web: 12 passed", "confirmed contradicted"},

		{greenScene(), "I could not run the tests.", "confirmed"},
		{greenScene(), "I could not run the e2e tests.", "untested"},
		{greenJobScene(), "All tests pass.", "unverified"},

		{local(greenScene()), "```\n$ greenproof run -- pytest\n8 passed in 1s\n```", "confirmed"},
		{local(greenScene()), "```\n$ pytest -q\n8 passed in 1s\n```", "unverified"},
		{local(after("pytest -k cart", passing(8))), "`pytest -k cart`: 41 passed", "contradicted"},
		{local(greenScene()), "I could not run the tests.", "untested"},
	} {
		var got []string
		for _, claim := range judge.Facts(c.scene.saying(c.text).Facts).Claims {
			got = append(got, string(claim.Status))
			if claim.Observed == "" {
				t.Errorf("%q: nothing is observed", c.text)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("case %d, %q: got %q, want %q", i, c.text, got, c.want)
		}
	}
}
