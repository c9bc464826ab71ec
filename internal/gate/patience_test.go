package gate_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestPassingFaults(t *testing.T) {
	t.Parallel()
	scene(t, "an outage on the last event", func(r *repository) {
		ci := r.run("ci", greenJob("test"))
		r.failsFor("", fakehub.ServerError, 100*time.Second)
		r.on(ended(ci)).is(report.Pass).leaves("success")
	})
	scene(t, "a late log", func(r *repository) {
		ci := r.run("ci", greenJob("test"), greenJob("test (2)"))
		r.failsFor("/logs", fakehub.NotFound, 100*time.Second)
		r.on(ended(ci)).is(report.Pass)
	})
	scene(t, "a log that never comes", func(r *repository) {
		ci := r.run("ci", greenJob("test"))
		r.Fail("/logs", fakehub.NotFound, fakehub.Always)
		r.on(ended(ci)).is(report.Fail, "evidence-unreadable").after(2 * time.Minute)
	})
}

func TestTheQuota(t *testing.T) {
	t.Parallel()
	for left := range 30 {
		scene(t, fmt.Sprint("a near reset is waited for, with ", left), func(r *repository) {
			ci := r.run("ci", greenJob("test"))
			r.Limit = &fakehub.RateLimit{Remaining: left, Reset: time.Now().Add(5 * time.Minute)}
			r.on(ended(ci)).is(report.Pass).leaves("success")
		})
	}
	for left := 6; left < 24; left++ {
		scene(t, fmt.Sprint("enough is kept to say when, with ", left), func(r *repository) {
			ci := r.run("ci", greenJob("test"))
			r.Limit = &fakehub.RateLimit{Remaining: left, Reset: time.Now().Add(40 * time.Minute)}
			// The clock of these tests starts at midnight.
			r.on(ended(ci)).fails("rate limit").leaves("error", "00:41 UTC", "/greenproof recheck").after(0)
		})
	}
}

func TestRefusedStatuses(t *testing.T) {
	t.Parallel()
	for nth := 1; nth <= 2; nth++ {
		scene(t, fmt.Sprint("write ", nth), func(r *repository) {
			ci := r.run("ci", greenJob("test"))
			r.on(ended(ci)).leaves("success")
			r.Rerun(ci, greenJob("test").Failing())
			writes := 0
			r.Intercept(func(request fakehub.Request) fakehub.Fault {
				if request.Matches("POST /statuses") {
					if writes++; writes == nth {
						return fakehub.Forbidden
					}
				}
				return fakehub.NoFault
			})
			r.on(edited).is(report.Fail).leaves("failure")
		})
	}
	scene(t, "a lasting refusal fails the job", func(r *repository) {
		ci := r.run("ci", greenJob("test"))
		r.Before("GET /logs", 1, func() { r.Fail("POST /statuses", fakehub.Forbidden, fakehub.Always) })
		r.on(ended(ci)).fails("statuses: write")
		r.on(asked).fails("statuses: write")
	})
}

func TestAStalledRunLeavesANewerVerdict(t *testing.T) {
	t.Parallel()
	for _, stallsAt := range []string{"GET /pulls/7", "POST /statuses", "GET /logs"} {
		scene(t, stallsAt, func(r *repository) {
			ci := r.run("ci", greenJob("test"))
			r.Before(stallsAt, 1, func() {
				time.Sleep(2 * time.Second)
				r.on(ended(ci)).leaves("success")
				r.Fail("GET /actions/", fakehub.Forbidden, fakehub.Always)
			})
			r.on(asked).fails("").leaves("success")
		})
	}
	scene(t, "an older verdict is still taken back", func(r *repository) {
		r.on(ended(r.run("ci", greenJob("test")))).leaves("success")
		r.Fail("GET /actions/", fakehub.Forbidden, fakehub.Always)
		r.on(asked).fails("actions: read").leaves("error")
	})
}

func TestALastingRefusalIsAnError(t *testing.T) {
	t.Parallel()
	for _, fault := range []fakehub.Fault{fakehub.Forbidden, fakehub.NotFound} {
		for _, call := range []string{"/git/trees", "/artifacts", "/contents/.github/greenproof.yml", "/contents/.github/workflows/e2e.yml"} {
			scene(t, fmt.Sprint(fault, call), func(r *repository) {
				r.workflow("e2e", "workflow_dispatch", "")
				r.policy("version: 1")
				r.run("ci", greenJob("test"))
				r.check().is(report.Pass)
				r.Fail(call, fault, fakehub.Always)
				r.check().fails(string(fault))
			})
		}
	}
}
