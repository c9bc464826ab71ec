package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// turboWorkspace is a hub with the packages that the recorded turbo runs name.
func turboWorkspace(t *testing.T, more fakehub.Files) *hub {
	t.Helper()
	more["package.json"] = `{"name": "demo", "scripts": {"test": "turbo run test --concurrency=1"}}`
	more["pnpm-workspace.yaml"] = "packages: [packages/*]\n"
	for _, name := range []string{"api", "web", "db"} {
		more["packages/"+name+"/package.json"] = fmt.Sprintf(`{"name": "@demo/%s", "scripts": {"test": "vitest run"}}`, name)
		more["packages/"+name+"/src/"+name+".test.js"] = "it('works', () => {})\n"
	}
	h := newHub(t)
	h.Push("main", more)
	return h
}

func TestFilterOmitsChangedPackage(t *testing.T) {
	t.Parallel()
	judge := func(files fakehub.Files, want report.Verdict) report.Report {
		h := turboWorkspace(t, fakehub.Files{})
		h.propose(fakehub.Pull{}, files)
		h.ci(fakehub.ScriptJob("test", "pnpm test --filter=@demo/api", recorded.File(t, "turbo/filter-omits-changed/output.log")))
		return h.verdict(t, want)
	}
	r := judge(fakehub.Files{"packages/api/src/api.js": "a\n", "packages/web/src/web.js": "w\n"}, report.Fail)
	finding := wantFinding(t, r, "change-untested", report.Block)
	wantContains(t, finding.Message+finding.Fix, "`@demo/web` has tests, and none of them ran", "turbo run test --filter=@demo/web")
	wantContains(t, fmt.Sprint(r.Packages), "@demo/api packages/api ran 3", "@demo/web packages/web never started")

	wantNoFinding(t, judge(fakehub.Files{"packages/api/src/api.js": "a\n"}, report.Pass), "change-untested")
}

func TestNewTestsBehindASwitchAmong862Skips(t *testing.T) {
	t.Parallel()
	const file = "packages/db/src/todos.integration.test.js"
	var source strings.Builder
	source.WriteString("const enabled = process.env.RUN_DB_INTEGRATION === '1'\n\ndescribe.skipIf(!enabled)('todos', () => {\n")
	for i := range 25 {
		fmt.Fprintf(&source, "  it('stores %d', () => store(%[1]d))\n", i)
	}
	source.WriteString("})\n")
	judge := func(before, after fakehub.Files, want report.Verdict) report.Report {
		before["packages/db/src/queries.test.js"] = "describe.runIf(process.env.DATABASE_URL)('queries', () => {\n  it.each(rows)('%s', run)\n})\n"
		h := turboWorkspace(t, before)
		h.propose(fakehub.Pull{}, after)
		h.ci(fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/incident-green-862-skipped/output.log")))
		return h.verdict(t, want)
	}
	r := judge(fakehub.Files{}, fakehub.Files{file: source.String()}, report.Fail)
	finding := wantFinding(t, r, "skip-covers-change", report.Block)
	wantContains(t, fmt.Sprintf("%s:%d %s", finding.Path, finding.Line, finding.Message), file+":3", "all 25", "skipped unless RUN_DB_INTEGRATION is 1")
	wantContains(t, wantFinding(t, r, "skip-covers-change", report.Warn).Message, "837 skipped tests")
	wantContains(t, fmt.Sprint(r.SkipGroups), "skipped unless DATABASE_URL is set")

	// The same 862 skips say nothing of a change to another package.
	r = judge(fakehub.Files{file: source.String()}, fakehub.Files{"packages/web/src/web.js": "w\n"}, report.Pass)
	wantNoFinding(t, r, "skip-covers-change")
	wantContains(t, wantFinding(t, r, "tests-vanished", report.Note).Message, "no run of base commit")
}

func TestChangedPackagesUnderRecordedTurboRuns(t *testing.T) {
	t.Parallel()
	for run, want := range map[string]report.PackageStatus{
		"green": report.PackageRan, "github-green": report.PackageRan, "errors-only-green": report.PackageRan,
		"full-turbo": report.PackageCached, "v1-full-turbo": report.PackageCached, "affected-nothing": report.PackageNeverStarted,
	} {
		t.Run(run, func(t *testing.T) {
			t.Parallel()
			h := turboWorkspace(t, fakehub.Files{})
			h.propose(fakehub.Pull{}, fakehub.Files{"packages/api/src/api.js": "a\n"})
			h.ci(fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/"+run+"/output.log")))
			r := h.check(t).report(t)
			if len(r.Packages) != 1 || r.Packages[0].Status != want || (r.Verdict == report.Fail) != (want == report.PackageNeverStarted) {
				t.Errorf("want %s, got %s with %+v and %+v", want, r.Verdict, r.Packages, r.Findings)
			}
		})
	}
}

func TestJobThatPassesOnARerunIsFlaky(t *testing.T) {
	t.Parallel()
	h := turboWorkspace(t, fakehub.Files{})
	h.propose(fakehub.Pull{}, fakehub.Files{"packages/api/src/api.js": "a\n"})
	run := h.ci(fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/github-fail/output.log")).Failing())
	h.Rerun(run, fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/github-green/output.log")))
	wantContains(t, wantFinding(t, h.verdict(t, report.Pass), "flaky", report.Warn).Message, "`test`")
}
