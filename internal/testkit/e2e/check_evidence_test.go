package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// unreadableRunner is a test job whose log greenproof has no reader for.
func unreadableRunner(name string) fakehub.Job {
	return fakehub.ScriptJob(name, "./gradlew test", "BUILD SUCCESSFUL in 4s")
}

func TestWhichArtifactsAreRead(t *testing.T) {
	t.Parallel()
	passing := recorded.File(t, "pytest/all-pass/junit.xml")
	files := fakehub.Files{"out/junit.xml": passing}
	noise := make([]byte, 3<<20)
	_, _ = rand.Read(noise)
	silent, green := unreadableRunner("test"), greenJob(t, "test")
	for name, c := range map[string]struct {
		job       fakehub.Job
		artifact  fakehub.Artifact
		policy    string
		blocks    string
		downloads int
	}{
		"a report":                       {job: silent, artifact: fakehub.Artifact{Name: "junit", Files: files}, downloads: 1},
		"a report that is not zipped":    {job: silent, artifact: fakehub.Artifact{Name: "junit.xml", Raw: []byte(passing)}, downloads: 1},
		"a report too large for memory":  {job: silent, artifact: fakehub.Artifact{Name: "results", Files: fakehub.Files{"a.bin": string(noise), "junit.xml": passing}}, downloads: 1},
		"the log's own execution":        {job: green, artifact: fakehub.Artifact{Name: "junit", Files: files}, downloads: 1},
		"any name, for a silent log":     {job: silent, artifact: fakehub.Artifact{Name: "stuff", Files: files}, downloads: 1},
		"any name, for a clear log":      {job: green, artifact: fakehub.Artifact{Name: "stuff", Files: files}},
		"any name, but large":            {job: silent, artifact: fakehub.Artifact{Name: "stuff", Files: files, Size: 80 << 20}, blocks: "no-evidence"},
		"build output, for a silent log": {job: silent, artifact: fakehub.Artifact{Name: "build-linux", Files: files}, downloads: 1},
		"build output, for a clear log":  {job: green, artifact: fakehub.Artifact{Name: "build-linux", Files: files}},
		"large build output":             {job: silent, artifact: fakehub.Artifact{Name: "dist", Files: files, Size: 80 << 20}, blocks: "no-evidence"},
		"build output by policy":         {job: silent, artifact: fakehub.Artifact{Name: "dist", Files: files, Size: 80 << 20}, policy: "artifacts: {read: [dist]}", downloads: 1},
		"gigabytes beside a clear log":   {job: green, artifact: fakehub.Artifact{Name: "playwright-report", Size: 3 << 30}},
		"gigabytes for a silent log":     {job: silent, artifact: fakehub.Artifact{Name: "results", Size: 3 << 30}, blocks: "evidence-unreadable"},
		"expired beside a clear log":     {job: green, artifact: fakehub.Artifact{Name: "junit", Expired: true}},
		"expired for a silent log":       {job: silent, artifact: fakehub.Artifact{Name: "junit", Expired: true}, blocks: "evidence-unreadable"},
		"a broken zip":                   {job: green, artifact: fakehub.Artifact{Name: "junit", Raw: fakehub.Zip(files)[:200]}, blocks: "evidence-unreadable", downloads: 1},
		"a broken zip that is ignored":   {job: green, artifact: fakehub.Artifact{Name: "junit", Raw: fakehub.Zip(files)[:200]}, policy: "artifacts: {ignore: [junit]}"},
		"a truncated report":             {job: silent, artifact: fakehub.Artifact{Name: "junit", Files: fakehub.Files{"junit.xml": passing[:len(passing)/2]}}, blocks: "evidence-unreadable", downloads: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, fakehub.Files{".github/greenproof.yml": "version: 1\n" + c.policy})
			c.job.Artifacts = []fakehub.Artifact{c.artifact}
			h.ci(c.job)
			if c.blocks == "" {
				wantPassedTests(t, h.verdict(t, report.Pass), 5)
			} else {
				wantFinding(t, h.verdict(t, report.Fail), c.blocks, report.Block)
			}
			wantRequests(t, h, "/zip", c.downloads)
		})
	}
}

func TestArtifactsOfEarlierAttempts(t *testing.T) {
	t.Parallel()
	passing := fakehub.Files{"junit.xml": recorded.File(t, "pytest/all-pass/junit.xml")}
	failing := fakehub.Files{"junit.xml": recorded.File(t, "pytest/stop-x/junit.xml")}
	db, unit := unreadableRunner("db"), unreadableRunner("unit")
	for name, c := range map[string]struct {
		first []fakehub.Job
		again fakehub.Job
		want  report.Verdict
	}{
		"replaced by name":        {[]fakehub.Job{db.Failing().Uploading("junit", failing)}, db.Uploading("junit", passing), report.Pass},
		"a stale pass is no pass": {[]fakehub.Job{db.Failing().Uploading("junit", passing)}, db, report.Fail},
		"uploaded only on failure": {
			[]fakehub.Job{greenJob(t, "unit"), redJob(t, "db").Uploading("junit-db", failing)}, greenJob(t, "db"), report.Pass,
		},
		"a carried job's report stays": {[]fakehub.Job{unit.Uploading("junit-unit", passing), db.Failing()}, db, report.Pass},
		"and so does its failure":      {[]fakehub.Job{unit.Uploading("junit-unit", failing), redJob(t, "db")}, greenJob(t, "db"), report.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, nil)
			h.Rerun(h.ci(c.first...), c.again)
			h.verdict(t, c.want)
		})
	}
}

func TestAnIgnoredJobsReportIsIgnored(t *testing.T) {
	t.Parallel()
	h := cartPull(t, fakehub.Files{".github/greenproof.yml": "version: 1\njobs: {ignore: [canary]}"})
	h.ci(greenJob(t, "test"), redJob(t, "canary").Uploading("junit", fakehub.Files{"junit.xml": recorded.File(t, "pytest/stop-x/junit.xml")}))
	h.verdict(t, report.Pass)
}

func TestAMissingLogBlocks(t *testing.T) {
	t.Parallel()
	for cause, lost := range map[string]fakehub.Job{
		"expired":               {Name: "db", LogStatus: http.StatusGone},
		"not stored":            {Name: "db", LogStatus: http.StatusNotFound},
		"before its first step": {Name: "db", Log: fakehub.JobLog(greenJob(t, "db"))[:100]},
	} {
		h := cartPull(t, nil)
		h.ci(greenJob(t, "unit"), lost)
		wantContains(t, wantFinding(t, h.verdict(t, report.Fail), "evidence-unreadable", report.Block).Message, "db", cause)
	}
}

func TestAHundredJobMatrixTakesAtMost120Requests(t *testing.T) {
	t.Parallel()
	h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": "jobs: {test: {steps: [run: pytest]}}"})
	junit := fakehub.Files{"junit.xml": recorded.File(t, "pytest/all-pass/junit.xml")}
	var jobs []fakehub.Job
	for leg := range 100 {
		jobs = append(jobs, greenJob(t, fmt.Sprintf("test (%d)", leg)).Uploading(fmt.Sprint("junit-", leg), junit))
	}
	h.ci(jobs...)
	wantPassedTests(t, h.verdict(t, report.Pass), 500)
	if h.Quota() > 120 {
		t.Errorf("want at most 120 requests, got %d", h.Quota())
	}
}

func TestTheTokenStaysOnTheAPIHost(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.ci(greenJob(t, "test").Uploading("junit", fakehub.Files{"junit.xml": recorded.File(t, "pytest/all-pass/junit.xml")}))
	h.Fail(fakehub.Signature, fakehub.CutBody, 1)
	o := h.check(t)
	wantPassedTests(t, o.wantVerdict(t, report.Pass), 5)
	wantRequests(t, h, fakehub.Signature, 3)
	for _, request := range h.Requests("") {
		if request.Authorized == request.Storage {
			t.Errorf("want the token on the API's host alone, got %+v", request)
		}
	}
	if text := o.String(); strings.Contains(text, fakehub.Token) || strings.Contains(text, fakehub.Signature) {
		t.Errorf("want no secret in %s", text)
	}
}
