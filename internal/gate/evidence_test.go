package gate_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const (
	hiddenFailure = "tests/test_cart.py F   [100%]\n===== 1 failed in 0.01s =====\n"
	redReport     = `<testsuite tests="1"><testcase classname="db" name="saves"><failure/></testcase></testsuite>`
	greenReport   = `<testsuite tests="1"><testcase classname="tests.test_cart" name="test_total"/></testsuite>`
)

func redJob(name string) fakehub.Job { return fakehub.ScriptJob(name, "pytest || true", hiddenFailure) }

func TestLogsFromTheZipOfARun(t *testing.T) {
	t.Parallel()
	absent, nameless := redJob("c"), func(job fakehub.Job) fakehub.Job {
		job.Log = strings.Replace(fakehub.JobLog(job), "Complete job name", "Name", 1)
		return job
	}
	absent.NotInRunLogs = true
	for name, c := range map[string]struct {
		jobs    []fakehub.Job
		fetched int
	}{
		"every entry is there":    {[]fakehub.Job{greenJob("a / b"), redJob("a _ b")}, 0},
		"only file names tell":    {[]fakehub.Job{nameless(greenJob("a: 1")), nameless(redJob("a / 2"))}, 0},
		"one is missing":          {[]fakehub.Job{greenJob("a"), greenJob("b"), absent}, 1},
		"two jobs have one name":  {[]fakehub.Job{greenJob("a"), greenJob("c"), absent}, 2},
		"two file names are same": {[]fakehub.Job{nameless(greenJob("a / b")), nameless(redJob("a _ b"))}, 2},
	} {
		scene(t, name, func(r *repository) {
			r.run("ci", c.jobs...)
			o := r.check().is(report.Fail, "tests-failed")
			if fetched := len(r.Requests("/actions/jobs/ /logs")); fetched != c.fetched || o.Report.Tests.Passed.N != len(c.jobs)-1 {
				r.t.Errorf("fetched %d logs on their own, and found %+v", fetched, o.Report.Tests)
			}
		})
	}
	scene(t, "a re-run's carried jobs are in the first zip", func(r *repository) {
		ci := r.run("ci", greenJob("a"), greenJob("b"), redJob("c").Failing(), redJob("d").Failing())
		r.Rerun(ci, greenJob("c"), greenJob("d"))
		if o := r.check().is(report.Pass); len(r.Requests("/actions/jobs/ /logs")) > 0 || o.Report.Tests.Passed.N != 4 {
			r.t.Errorf("got %+v from %v", o.Report.Tests, r.Requests("/logs"))
		}
	})
}

func TestEvidenceThatIsNotWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		last fakehub.Step
		lost string
	}{
		"it seems whole":             {fakehub.Step{Run: "echo"}, ""},
		"a step was allowed to fail": {fakehub.Step{Run: "ruff check", ExitCode: 1, ContinueOnError: true}, "More"},
	} {
		scene(t, "a log ends before a step: "+name, func(r *repository) {
			job := greenJob("test")
			job.Steps = append(job.Steps, c.last)
			if job.Log = fakehub.JobLog(job); c.last.ExitCode != 0 {
				job.Log, _, _ = strings.Cut(job.Log, "Cleaning up")
			}
			job.Steps = append(job.Steps, fakehub.Step{Name: c.lost, Run: "pytest db || true", Output: hiddenFailure})
			r.run("ci", job, greenJob("other"))
			r.check().is(report.Fail, "evidence-unreadable", "ends before the step")
		})
	}
	scene(t, "a web page for a log", func(r *repository) {
		r.run("ci", greenJob("test"), fakehub.Job{Name: "db", Steps: greenJob("").Steps, Log: "<!DOCTYPE html>\n<html>Unicorn!</html>"})
		r.check().is(report.Fail, "evidence-unreadable", "web page")
	})
	for _, script := range []string{"make check", "./ci.sh"} {
		silent := fakehub.ScriptJob("db", script, "").Uploading("junit", fakehub.Files{"junit.xml": redReport})
		scene(t, "a web page for the report of "+script, func(r *repository) {
			r.run("ci", greenJob("test"), silent)
			r.check().is(report.Fail, "tests-failed")
			r.Fail("GET /artifacts/ sig=", fakehub.ErrorPage, fakehub.Always)
			r.check().is(report.Fail, "evidence-unreadable")
		})
		scene(t, "the expired report of "+script, func(r *repository) {
			expired := silent
			expired.Artifacts = []fakehub.Artifact{{Name: "junit", Expired: true}}
			r.run("ci", greenJob("test"), expired)
			r.check().is(report.Fail, "evidence-unreadable", "expired")
		})
	}
	scene(t, "an expired report that the log makes up for", func(r *repository) {
		job := greenJob("test")
		job.Artifacts = []fakehub.Artifact{{Name: "junit", Expired: true}}
		r.run("ci", job)
		r.check().is(report.Pass)
	})
	scene(t, "reports inside build output", func(r *repository) {
		r.run("ci", fakehub.ScriptJob("test", "pytest >/dev/null", "").Uploading("build-linux", fakehub.Files{"out/junit.xml": greenReport, "app": "\x7fELF"}))
		if o := r.check().is(report.Pass); o.Report.Tests.Passed.N != 1 {
			r.t.Errorf("got %+v", o.Report.Tests)
		}
	})
}
