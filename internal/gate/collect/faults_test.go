package collect_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// Each of these is green but for one fact, which lies behind a different call.
var oneFactScenes = map[string]struct {
	want report.Verdict
	add  func(*testing.T, *scene)
}{
	"nothing": {report.Pass, func(*testing.T, *scene) {}},
	"a log": {report.Fail, func(t *testing.T, s *scene) {
		t.Helper()
		s.AddRun(fakehub.Run{SHA: s.head, Event: "push", Jobs: []fakehub.Job{green(t, "unit"), hidden(t, "db")}})
	}},
	"an artifact": {report.Fail, func(t *testing.T, s *scene) {
		t.Helper()
		job := fakehub.ScriptJob("db", "./gradlew test", "").Uploading("junit", fakehub.Files{"a.xml": pytestFile(t, "stop-x/junit.xml")})
		s.AddRun(fakehub.Run{SHA: s.head, Event: "push", Jobs: []fakehub.Job{job}})
	}},
	"the policy": {report.Fail, func(_ *testing.T, s *scene) {
		s.Push("main", fakehub.Files{".github/greenproof.yml": "version: 1\njobs: {require: [absent]}"})
	}},
	"a commit's trailer": {report.Fail, func(t *testing.T, s *scene) {
		t.Helper()
		s.Push("main", fakehub.Files{".github/pull_request_template.md": prtemplate.Blank(policy.Default().Template.Fields)})
		s.head = s.AddCommit(fakehub.Commit{Branch: "fix", Message: "Fix\n\nMade-with: Cursor"})
		s.ci(green(t, "test"))
	}},
	"a reader's override": {report.Fail, func(t *testing.T, s *scene) {
		t.Helper()
		s.ci(hidden(t, "test"))
		s.AddComment(7, "reader", "/greenproof override "+s.head+" trust me")
	}},
}

func TestNoFaultOnAnyCallGivesAWrongVerdict(t *testing.T) {
	t.Parallel()
	faults := []fakehub.Fault{fakehub.ServerError, fakehub.TooManyRequests, fakehub.SecondaryLimit, fakehub.Reset, fakehub.Stall, fakehub.CutBody}
	for name, c := range oneFactScenes {
		build := func() *scene {
			s := newScene(fakehub.Files{".github/workflows/ci.yml": "jobs: {test: {steps: [run: pytest]}}"})
			s.Edit(func() { s.PageSize, s.NoRunLogs = 1, name == "a log" })
			s.AddRun(fakehub.Run{SHA: s.base, Event: "push", Jobs: []fakehub.Job{green(t, "test")}})
			s.ci(green(t, "test"))
			c.add(t, s)
			return s
		}
		clean := build()
		clean.wantVerdict(t, collect.Options{}, c.want)
		for f, fault := range faults {
			t.Run(fmt.Sprintf("%s, %s", name, fault), func(t *testing.T) {
				t.Parallel()
				for n, call := range clean.Requests("") {
					// The fullest scene has every fault on every call; the others take turns.
					if name != "an artifact" && n%len(faults) != f {
						continue
					}
					failCall(t, build(), call, fault, false, c.want)
					failCall(t, build(), call, fault, true, c.want)
				}
			})
		}
	}
}

// failCall wants the right verdict after a passing fault, and an error after a lasting
// one. Only the zip of a run's logs can be done without.
func failCall(t *testing.T, s *scene, call fakehub.Request, fault fakehub.Fault, lasting bool, want report.Verdict) {
	t.Helper()
	if fault == fakehub.Stall {
		s.connect(5 * time.Millisecond)
	}
	var struck atomic.Bool
	s.Intercept(func(r fakehub.Request) fakehub.Fault {
		if r.URI == call.URI && (!struck.Swap(true) || lasting) {
			return fault
		}
		return fakehub.NoFault
	})
	facts, _, err := s.try(t.Context(), collect.Options{})
	// The logs of a run's zip are fetched one by one instead.
	ofZip := call.Matches("/runs/ /logs") || call.Storage && call.Matches("/runs/")
	switch {
	case !struck.Load():
		t.Errorf("%s was never called", call)
	case lasting && err == nil && !ofZip:
		t.Errorf("%s always failed, and nothing noticed", call)
	case !lasting && err != nil:
		t.Errorf("%s failed once: %v", call, err)
	case err == nil && judge.Facts(facts).Verdict != want:
		t.Errorf("%s failed once, and the verdict is not %s", call, want)
	}
}

// randomRuns returns runs that cannot replace each other, so that their order is no fact.
func randomRuns(t *testing.T, random *rand.Rand) []fakehub.Run {
	t.Helper()
	var runs []fakehub.Run
	for i := range 1 + random.IntN(4) {
		run := fakehub.Run{Workflow: fmt.Sprint(i/2, ".yml"), Event: []string{"push", "pull_request"}[i%2]}
		for j := range 1 + random.IntN(3) {
			name := fmt.Sprint("job ", j)
			fine := green(t, name)
			silent := fakehub.ScriptJob(name, "./gradlew test", "")
			odd := []fakehub.Job{
				hidden(t, name), hidden(t, name).Failing(), fine.In(fakehub.Skipped), fine.In(fakehub.InProgress), fine.In(fakehub.Cancelled),
				silent.Uploading("junit "+name, fakehub.Files{"a.xml": pytestFile(t, "stop-x/junit.xml")}),
				fakehub.ScriptJob(name, "ruff check", ""), fakehub.ScriptJob(name, "greenproof check", "").Failing(),
			}
			if random.IntN(3) == 0 {
				fine = odd[random.IntN(len(odd))]
			}
			run.Jobs = append(run.Jobs, fine)
		}
		runs = append(runs, run)
	}
	return runs
}

func verdictOf(t *testing.T, runs []fakehub.Run) report.Verdict {
	t.Helper()
	s := newScene(nil)
	for _, run := range runs {
		run.SHA = s.head
		s.AddRun(run)
	}
	facts, _ := s.collect(t, collect.Options{})
	return judge.Facts(facts).Verdict
}

func TestTheOrderOfRunsAndJobsNeverChangesTheVerdict(t *testing.T) {
	t.Parallel()
	seen := map[report.Verdict]bool{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		runs := randomRuns(t, random)
		want := verdictOf(t, runs)
		seen[want] = true
		random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		for _, run := range runs {
			slices.Reverse(run.Jobs)
		}
		if got := verdictOf(t, runs); got != want {
			t.Errorf("seed %d: %s became %s", seed, want, got)
		}
	}
	if len(seen) != 3 {
		t.Errorf("want every verdict tried, got %v", seen)
	}
}

func TestLosingAJobsEvidenceNeverTurnsFailIntoPass(t *testing.T) {
	t.Parallel()
	losses := map[string]func(*fakehub.Job){
		"an expired log": func(j *fakehub.Job) { j.LogStatus = http.StatusGone },
		"a missing log":  func(j *fakehub.Job) { j.LogStatus = http.StatusNotFound },
		"an empty log":   func(j *fakehub.Job) { j.Log = "\n" },
		"a log's start":  func(j *fakehub.Job) { j.Log = fakehub.JobLog(*j)[:100] },
		"half a log":     func(j *fakehub.Job) { log := fakehub.JobLog(*j); j.Log = log[:len(log)/2] },
		"expired artifacts": func(j *fakehub.Job) {
			for i := range j.Artifacts {
				j.Artifacts[i].Expired = true
			}
		},
	}
	names, turn := slices.Sorted(maps.Keys(losses)), 0
	for seed := range uint64(30) {
		fresh := func() []fakehub.Run { return randomRuns(t, rand.New(rand.NewPCG(seed, 2))) }
		if verdictOf(t, fresh()) != report.Fail {
			continue
		}
		for r, run := range fresh() {
			for j, job := range run.Jobs {
				runs, name := fresh(), "expired artifacts"
				if len(job.Artifacts) == 0 {
					name, turn = names[turn%len(names)], turn+1
				}
				if losses[name](&runs[r].Jobs[j]); verdictOf(t, runs) == report.Pass {
					t.Errorf("seed %d: passes with %s of run %d, job %d", seed, name, r, j)
				}
			}
		}
	}
}
