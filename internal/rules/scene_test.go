package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
	"github.com/greenproof/greenproof/internal/tool/python"
)

// scene writes the facts of a commit in the order in which CI made them: each
// call adds to the last run, job or step.
type scene struct {
	analysis.Facts
	here evidence.Origin
}

func newScene() *scene {
	return &scene{Facts: analysis.Facts{
		Subject: analysis.Commit, SHA: "4f2a9c1d7e3b5a6f8c0d2e4b6a8c0e2f4a6b8c0d", Policy: policy.Default(),
		Now: time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC),
	}}
}

// greenScene is a commit whose one job passed eight tests.
func greenScene() *scene {
	return greenJobScene().step("pytest").ran(pytestRun(evidence.Counts{Passed: 8}))
}

func greenJobScene() *scene {
	return newScene().run("ci.yml", evidence.StateSucceeded).job("test", evidence.StateSucceeded)
}

func (s *scene) run(workflow string, state evidence.State) *scene {
	id := int64(11 + len(s.Evidence.Runs))
	s.Evidence.Runs = append(s.Evidence.Runs, evidence.Run{
		ID: id, Attempt: 1, Workflow: ".github/workflows/" + workflow, Event: "pull_request", State: state,
	})
	s.here = evidence.Origin{Job: evidence.JobRef{Run: id}}
	return s
}

func (s *scene) lastRun() *evidence.Run { return &s.Evidence.Runs[len(s.Evidence.Runs)-1] }

func (s *scene) job(name string, state evidence.State, steps ...evidence.JobStep) *scene {
	run := s.lastRun()
	s.here = evidence.Origin{Job: evidence.JobRef{Run: run.ID, ID: run.ID*100 + int64(len(run.Jobs)), Name: name}}
	run.Jobs = append(run.Jobs, evidence.Job{Ref: s.here.Job, State: state, Steps: steps})
	return s
}

func (s *scene) next() evidence.Origin {
	s.here.Line += 20
	return s.here
}

func (s *scene) step(script string) *scene {
	s.here.Step++
	s.Evidence.Steps = append(s.Evidence.Steps, evidence.Step{Origin: s.next(), Script: script, Shell: "/usr/bin/bash -e {0}"})
	return s
}

func (s *scene) exited(code int) *scene {
	step := &s.Evidence.Steps[len(s.Evidence.Steps)-1]
	step.Failed, step.ExitCode = true, code
	return s
}

func (s *scene) ran(e evidence.Execution) *scene {
	e.Origin, e.Forms = s.next(), evidence.FromLog
	s.Evidence.Executions = append(s.Evidence.Executions, e)
	return s
}

func (s *scene) turbo(tasks ...evidence.Task) *scene {
	run := evidence.TaskRun{Runner: turbo.Name, Origin: s.next(), Forms: evidence.FromLog, Targets: []string{tasks[0].Name()}, Counted: true, Total: len(tasks), Tasks: tasks}
	for _, task := range tasks {
		if task.State.Successful() {
			run.Successful++
		}
		if task.State == evidence.TaskCached {
			run.Cached++
		}
	}
	s.Evidence.TaskRuns = append(s.Evidence.TaskRuns, run)
	return s
}

// problem adds one about the job's log or, given a file, about the run's artifact.
func (s *scene) problem(kind evidence.ProblemKind, file, detail string) *scene {
	origin := evidence.Origin{Job: s.here.Job}
	if file != "" {
		origin = evidence.Origin{Job: evidence.JobRef{Run: s.here.Job.Run}, File: file}
	}
	s.Evidence.Problems = append(s.Evidence.Problems, evidence.Problem{Origin: origin, Kind: kind, Detail: detail})
	return s
}

func (s *scene) changing(paths ...string) *scene {
	s.Change = &change.Change{}
	for _, path := range paths {
		s.Change.Files = append(s.Change.Files, change.File{Path: path, Status: change.Modified})
	}
	return s
}

func (s *scene) with(edit func(*scene)) *scene {
	edit(s)
	return s
}

func pytestRun(counts evidence.Counts) evidence.Execution {
	return evidence.Execution{Runner: python.Pytest, Dir: ".", Counts: counts}
}

// namedRun is an execution that names every test, each written "file::name".
func namedRun(outcomes map[string]evidence.Outcome) evidence.Execution {
	e := pytestRun(evidence.Counts{})
	e.AllTests = true
	for id, outcome := range outcomes {
		file, name, _ := strings.Cut(id, "::")
		e.Tests = append(e.Tests, evidence.Test{File: file, Name: name, Outcome: outcome})
		e.Counts.Record(outcome)
	}
	slices.SortFunc(e.Tests, func(a, b evidence.Test) int { return strings.Compare(a.File+a.Name, b.File+b.Name) })
	return e
}

// fileRun is an execution that gives counts for one file and names only its failure.
func fileRun(file string, counts evidence.Counts) evidence.Execution {
	e := pytestRun(counts)
	e.Files, e.AllFiles = []evidence.TestFile{{Path: file, Counts: counts}}, true
	if counts.Failed > 0 {
		e.Tests = []evidence.Test{{File: file, Name: "test_total", Message: "assert 41 == 42", Outcome: evidence.Failed}}
	}
	return e
}

// sceneCase expects a verdict, and the levels of one rule's findings.
type sceneCase struct {
	name    string
	scene   *scene
	verdict report.Verdict
	levels  string
}

func checkScenes(t *testing.T, rule string, cases []sceneCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			before := fmt.Sprintf("%+v", c.scene.Evidence)
			r := judge.Facts(c.scene.Facts)
			var levels []string
			for _, finding := range r.Findings {
				if finding.Rule == rule {
					levels = append(levels, string(finding.Level))
				}
			}
			if got := strings.Join(levels, " "); r.Verdict != c.verdict || got != c.levels {
				t.Errorf("got %s with %s at %q, want %s with %q; findings: %+v", r.Verdict, rule, got, c.verdict, c.levels, r.Findings)
			}
			if fmt.Sprintf("%+v", c.scene.Evidence) != before {
				t.Error("judging changed the facts")
			}
		})
	}
}

func ruleNamed(id string) rules.Rule { return rules.All()[slices.Index(rules.IDs(), id)] }
