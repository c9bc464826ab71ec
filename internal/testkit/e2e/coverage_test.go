package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

const (
	moneyPath   = "shop/money.py"
	moneyBefore = "import math\n\n\ndef cents(n):\n    return math.floor(n * 100)\n"
	// moneyAfter adds statements on the lines 8, 10, 11 and 12.
	moneyAfter = moneyBefore + "\n\ndef refund(n):\n    # Never negative.\n    if n < 0:\n        return 0\n    return n\n"

	passingPytest = "============ test session starts ============\ncollected 1 item\n\ntests/test_money.py .   [100%]\n\n" +
		"============ 1 passed in 0.02s ============\n"
	minimumOf80 = "coverage: {min: 80}\n"
)

// moneyPull changes moneyPath in a repository with this policy.
func moneyPull(t *testing.T, policy string, more fakehub.Files) *hub {
	t.Helper()
	h := newHub(t)
	base := fakehub.Files{moneyPath: moneyBefore, "pyproject.toml": "", "tests/test_money.py": "def test_cents():\n    assert cents(1) == 100\n"}
	if policy != "" {
		base[".github/greenproof.yml"] = policy
	}
	h.Push("main", base)
	changed := fakehub.Files{moneyPath: moneyAfter}
	maps.Copy(changed, more)
	h.propose(fakehub.Pull{}, changed)
	return h
}

// lcov is a file's record. A negative line was not executed.
func lcov(path string, lines ...int) string {
	var record strings.Builder
	record.WriteString("SF:" + path + "\n")
	for _, line := range lines {
		fmt.Fprintf(&record, "DA:%d,%d\n", max(line, -line), min(1, max(line, 0)))
	}
	return record.String() + "end_of_record\n"
}

func lcovJob(name, report string) fakehub.Job {
	return fakehub.ScriptJob(name, "pytest --cov", passingPytest).Uploading("coverage-"+name, fakehub.Files{"lcov.info": report})
}

func tableJob(name, row string) fakehub.Job {
	job := fakehub.ScriptJob(name, "coverage run -m pytest", passingPytest)
	job.Steps = append(job.Steps, fakehub.Step{Run: "coverage report -m", Output: "Name   Stmts   Miss  Cover   Missing\n------\n" + row + "\n------\n"})
	return job
}

func wantCoverage(t *testing.T, r report.Report, executed, changed int) {
	t.Helper()
	if r.Coverage == nil || r.Coverage.Executed != executed || r.Coverage.Changed != changed {
		t.Errorf("want %d of %d changed lines executed, got %+v with the gap %+v", executed, changed, r.Coverage, r.CoverageGap)
	}
}

func wantUnknownCoverage(t *testing.T, r report.Report, reason string) {
	t.Helper()
	if r.Coverage != nil || r.CoverageGap == nil {
		t.Fatalf("want only a gap, got %+v and %+v", r.Coverage, r.CoverageGap)
	}
	wantContains(t, r.CoverageGap.Reason, reason)
}

func TestUnexecutedLinesAreAnnotated(t *testing.T) {
	t.Parallel()
	h := moneyPull(t, "", nil)
	h.ci(lcovJob("test", lcov(moneyPath, 1, 4, 5, -8, 10, -11, -12)))
	r := h.verdict(t, report.Pass, "--post")
	wantCoverage(t, r, 1, 4)
	wantContains(t, wantFinding(t, r, "change-unexecuted", report.Warn).Message, "3 of 4 changed lines")
	var places []string
	for _, note := range h.CheckRuns(h.head)[0].Output.Annotations {
		places = append(places, fmt.Sprint(note.Path, ":", note.Line))
	}
	if want := []string{moneyPath + ":8", moneyPath + ":11"}; !slices.Equal(places, want) {
		t.Errorf("annotated %q, want %q", places, want)
	}
}

func TestALineThatAnyJobExecutedWasExecuted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		other fakehub.Job
		want  map[string][]int
	}{
		"a shard":                      {tableJob("b", moneyPath+"  7  1  86%   11"), map[string][]int{moneyPath: {11}}},
		"a report":                     {lcovJob("b", lcov(moneyPath, 8, 10, 11, -12)), map[string][]int{moneyPath: {12}}},
		"a shard that lists no lines":  {tableJob("b", moneyPath+"  7  1  86%"), map[string][]int{}},
		"a shard that leaves the file": {tableJob("b", "shop/other.py  7  0  100%"), map[string][]int{moneyPath: {10, 11, 12}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := moneyPull(t, "", nil)
			h.ci(tableJob("a", moneyPath+"  7  3  57%   10-12"), c.other)
			wantUnexecuted(t, h.verdict(t, report.Pass), c.want)
		})
	}
}

func TestAnIgnoredJobsCoverageDoesNotCount(t *testing.T) {
	t.Parallel()
	h := moneyPull(t, "jobs: {ignore: [b]}\n", nil)
	h.ci(tableJob("a", moneyPath+"  7  3  57%   10-12"), tableJob("b", moneyPath+"  7  0  100%"))
	wantCoverage(t, h.verdict(t, report.Pass), 1, 4)
}

func TestLineNumbersOfAMergeCommit(t *testing.T) {
	t.Parallel()
	const twoMoreLines = "import os\nimport sys\n" + moneyBefore
	for name, c := range map[string]struct {
		onMain, event string
		logged        bool
		report        string
		mapped        bool
	}{
		"main added lines above":      {twoMoreLines, "pull_request", true, lcov(moneyPath, 8, 10, 12, -13, 14), true},
		"main left the file alone":    {moneyBefore, "pull_request", true, lcov(moneyPath, 8, 10, -11, 12), true},
		"and the log does not say so": {moneyBefore, "pull_request", false, lcov(moneyPath, 8, 10, -11, 12), true},
		"a push tests the head":       {twoMoreLines, "push", false, lcov(moneyPath, 8, 10, -11, 12), true},
		"the log names no merge":      {twoMoreLines, "pull_request", false, lcov(moneyPath, 8, 10, 12, -13, 14), false},
		"main edited the same place":  {moneyBefore + "x = 1\n", "pull_request", true, lcov(moneyPath, 8, 10, -11, 12), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := moneyPull(t, "", nil)
			tip := h.Push("main", fakehub.Files{moneyPath: c.onMain, "NEWS": "news"})
			job := lcovJob("test", c.report)
			if c.logged {
				job.Steps[0].Output = fmt.Sprintf("HEAD is now at 5b72ea5 Merge %s into %s\n", h.head, tip)
				h.Push("main", fakehub.Files{moneyPath: "# Written after the run.\n" + c.onMain})
			}
			h.AddRun(fakehub.Run{SHA: h.head, Event: c.event, Jobs: []fakehub.Job{job}})
			if r := h.verdict(t, report.Pass); c.mapped {
				wantUnexecuted(t, r, map[string][]int{moneyPath: {11}})
			} else {
				wantUnknownCoverage(t, r, "cannot be mapped")
				wantNoFinding(t, r, "change-unexecuted")
			}
		})
	}
}

func TestTheFindingKeepsItsIDUntilItGrows(t *testing.T) {
	t.Parallel()
	h := moneyPull(t, minimumOf80, nil)
	h.ci(lcovJob("test", lcov(moneyPath, 8, 10, -11, -12)))
	id := wantFinding(t, h.verdict(t, report.Fail), "change-unexecuted", report.Block).ID
	h.AddComment(h.pull.Number, fakehub.Maintainer, "/greenproof accept "+id+" tested by hand")

	h.head = h.Push("fix", fakehub.Files{moneyPath: "import os\n" + moneyAfter})
	h.ci(lcovJob("test", lcov(moneyPath, 1, 9, 11, -12, -13)))
	wantFinding(t, h.verdict(t, report.Pass), "change-unexecuted", report.Note)

	h.head = h.Push("fix", fakehub.Files{moneyPath: moneyAfter})
	h.ci(lcovJob("test", lcov(moneyPath, 8, -10, -11, -12)))
	h.verdict(t, report.Fail)
}

func TestOnlyProductCodeCounts(t *testing.T) {
	t.Parallel()
	others := fakehub.Files{
		"tests/test_refund.py": "def test_refund():\n    assert refund(1) == 1\n", "tests/helpers.py": "x = 1\n", "docs/conf.py": "x = 1\n",
		"shop/api_pb2.py": "x = 1\n", "shop/table.py": "# Generated by tablegen. DO NOT EDIT.\nx = 1\n", "shop/client/api.py": "x = 1\n",
		".gitattributes": "shop/client/** linguist-generated\n",
	}
	h := moneyPull(t, "coverage: {min: 100}\n", others)
	var all strings.Builder
	all.WriteString(lcov(moneyPath, 8, -9, 10, 11, 12))
	for path := range others {
		all.WriteString(lcov(path, -1, -2))
	}
	h.ci(lcovJob("test", all.String()))
	r := h.check(t).report(t)
	wantCoverage(t, r, 4, 4)
	wantGap(t, r)
	wantNoFinding(t, r, "change-unexecuted")
}

func TestABadReportBlocksOnlyUnderAMinimum(t *testing.T) {
	t.Parallel()
	for fault, artifact := range map[string]fakehub.Artifact{
		"cut off":           {Name: "coverage", Files: fakehub.Files{"lcov.info": "SF:" + moneyPath + "\nDA:8,1\n"}},
		"the file is empty": {Name: "test-results", Files: fakehub.Files{"coverage.xml": ""}},
		"archive is broken": {Name: "coverage-report", Raw: []byte("PK\x03\x04 and no more")},
	} {
		for policy, level := range map[string]report.Level{"": report.Warn, minimumOf80: report.Block} {
			t.Run(fault+" "+string(level), func(t *testing.T) {
				t.Parallel()
				h := moneyPull(t, policy, nil)
				job := fakehub.ScriptJob("test", "pytest --cov", passingPytest)
				job.Artifacts = []fakehub.Artifact{artifact}
				h.ci(job)
				r := h.verdict(t, map[report.Level]report.Verdict{report.Warn: report.Pass, report.Block: report.Fail}[level])
				wantContains(t, wantFinding(t, r, "evidence-unreadable", level).Message, artifact.Name, fault)
				wantUnknownCoverage(t, r, "could not be read")
			})
		}
	}
}

func TestWhichCoverageIsDownloaded(t *testing.T) {
	t.Parallel()
	const workflow = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest --cov\n" +
		"      - uses: actions/upload-artifact@v4\n        with: {name: 'coverage-report-${{ github.run_id }}', path: htmlcov/}\n" +
		"      - uses: actions/upload-artifact@v4\n        with: {name: measurements, path: out/lcov.info}\n" +
		"      - uses: actions/upload-artifact@v4\n        with: {name: coverage-data, path: '.coverage.*'}\n"
	for name, downloads := range map[string]int{
		"coverage": 1, "cov-3.12": 1, "lcov.info": 1, "jacoco": 1, "coverage-report": 1, "measurements": 1,
		"htmlcov": 0, "coverage-html-report": 0, "lcov-report": 0, "coverage-report-7": 0, "discovery": 0, "coverage-data": 0,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := moneyPull(t, "", fakehub.Files{".github/workflows/ci.yml": workflow})
			h.ci(fakehub.ScriptJob("test", "pytest --cov", passingPytest).Uploading(name, fakehub.Files{"lcov.info": lcov(moneyPath, 8, 10, 11, 12)}))
			h.verdict(t, report.Pass)
			wantRequests(t, h, "/actions/artifacts/", downloads)
		})
	}
}

func TestCoverageCostsNoRequestUnlessItTellsOfTheChange(t *testing.T) {
	t.Parallel()
	quota := func(job fakehub.Job) int {
		h := moneyPull(t, "exempt: [shop/**]\n", fakehub.Files{"tests/test_more.py": "def test_more():\n    assert 1\n"})
		h.ci(job)
		h.check(t)
		return h.Quota()
	}
	if with, without := quota(lcovJob("a", lcov(moneyPath, 8))), quota(fakehub.ScriptJob("a", "pytest --cov", passingPytest)); with != without {
		t.Errorf("%d requests with coverage, %d without", with, without)
	}
}

func TestWithoutCoverageThereIsOnlyAdvice(t *testing.T) {
	t.Parallel()
	h := moneyPull(t, "", nil)
	h.ci(fakehub.ScriptJob("test", "pytest", passingPytest))
	out := h.check(t)
	r := out.wantVerdict(t, report.Pass)
	wantNoFinding(t, r, "change-unexecuted")
	wantContains(t, r.CoverageGap.Fix, "--cov-report=term-missing")
	if strings.Contains(out.stdout, `"coverage":`) {
		t.Errorf("the report has coverage: %s", out)
	}
}

func TestVerifyUsesTheCoverageInAReceipt(t *testing.T) {
	t.Parallel()
	c := fixedShop(t)
	c.Write(gittest.Files{".gitignore": "*.out\n", "sum.go": fixedSum + "\nfunc Half(n int) int {\n\treturn n / 2\n}\n"})
	c.record(0, "go", "test", "-coverprofile=cover.out", ".")
	r := c.verify(report.Pass)
	wantCoverage(t, r, 1, 2)
	wantUnexecuted(t, r, map[string][]int{"sum.go": {6}})

	// A report that an earlier run left says nothing of this tree.
	c.Write(gittest.Files{"sum.go": fixedSum + "\nfunc Third(n int) int {\n\treturn n / 3\n}\n"})
	c.record(0, "sh", "-c", "go test . && ls cover.out")
	wantUnknownCoverage(t, c.verify(report.Pass), "No coverage")
}
