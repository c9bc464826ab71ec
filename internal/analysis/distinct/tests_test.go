package distinct_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/distinct"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/tool/python"
)

// step is one step of a job, and the execution that it printed.
type step struct {
	job, script string
	evidence.Execution
}

func counted(passed, failed int) evidence.Execution {
	return evidence.Execution{Runner: python.Pytest, Counts: evidence.Counts{Passed: passed, Failed: failed}}
}

func in(dir string, e evidence.Execution) evidence.Execution {
	e.Dir = dir
	return e
}

// named takes the tests' names. One that ends in '!' failed, and one that ends in '?' was skipped.
func named(names string) evidence.Execution {
	e := evidence.Execution{Runner: python.Pytest, AllTests: true}
	for name := range strings.FieldsSeq(names) {
		outcome, marked := map[byte]evidence.Outcome{'!': evidence.Failed, '?': evidence.Skipped}[name[len(name)-1]]
		if !marked {
			outcome = evidence.Passed
		}
		e.Tests = append(e.Tests, evidence.Test{File: "test_a.py", Name: strings.TrimRight(name, "!?"), Outcome: outcome})
		e.Counts.Record(outcome)
	}
	return e
}

func files(deselected int, passed map[string]int) evidence.Execution {
	e := evidence.Execution{Runner: python.Pytest, AllFiles: true, Counts: evidence.Counts{Deselected: deselected}}
	for path, n := range passed {
		e.Files = append(e.Files, evidence.TestFile{Path: path, Counts: evidence.Counts{Passed: n}})
		e.Counts.Passed += n
	}
	return e
}

func TestEachTestCountsOnce(t *testing.T) {
	type byFile = map[string]int
	for name, c := range map[string]struct {
		want string
		a, b step
	}{
		"two legs":                  {"50 0 0", step{"test (3.11)", "pytest", counted(50, 0)}, step{"test (3.12)", "pytest", counted(50, 0)}},
		"a leg with a few more":     {"52 0 0", step{"py311", "tox -e py311", counted(50, 0)}, step{"py312", "tox -e py312", counted(52, 0)}},
		"a leg that failed":         {"49 1 0", step{"a", "pytest", counted(50, 0)}, step{"b", "pytest", counted(49, 1)}},
		"legs that name reports":    {"50 0 0", step{"a", "pytest src --junitxml a.xml", counted(50, 0)}, step{"b", "pytest src --junitxml b.xml", counted(50, 0)}},
		"again, with coverage":      {"50 0 0", step{"a", "pytest", counted(50, 0)}, step{"a", "pytest --cov", counted(50, 0)}},
		"two small suites":          {"6 0 0", step{"a", "make test", counted(3, 0)}, step{"a", "make test", counted(3, 0)}},
		"two scripts":               {"98 0 0", step{"a", "npm run test:unit", counted(50, 0)}, step{"b", "npm run test:e2e", counted(48, 0)}},
		"shards by a flag":          {"100 0 0", step{"a", "jest --shard=1/2", counted(50, 0)}, step{"b", "jest --shard=2/2", counted(50, 0)}},
		"shards by a variable":      {"100 0 0", step{"test (1)", "jest --shard=$N/2", counted(50, 0)}, step{"test (2)", "jest --shard=$N/2", counted(50, 0)}},
		"shards by the job's name":  {"100 0 0", step{"shard 1", "make test", counted(50, 0)}, step{"shard 2", "make test", counted(50, 0)}},
		"two folders":               {"100 0 0", step{"a", "pytest unit", counted(50, 0)}, step{"b", "pytest e2e", counted(50, 0)}},
		"two packages by a filter":  {"100 0 0", step{"a", "pnpm --filter a test", counted(50, 0)}, step{"b", "pnpm --filter b test", counted(50, 0)}},
		"two packages":              {"100 0 0", step{"a", "pytest", in("api", counted(50, 0))}, step{"b", "pytest", in("web", counted(50, 0))}},
		"a part beside the whole":   {"50 0 0", step{"a", "pytest", counted(50, 0)}, step{"b", "pytest -k fast", counted(7, 0)}},
		"names that overlap":        {"2 1 0", step{"a", "pytest", named("x y")}, step{"b", "pytest", named("y! z")}},
		"skipped in one, or both":   {"2 0 1", step{"a", "pytest", named("x y? z?")}, step{"b", "pytest", named("x? y z?")}},
		"namesakes":                 {"2 0 0", step{"a", "pytest", named("x x")}, step{"b", "pytest", named("x x")}},
		"names beside numbers":      {"2 0 0", step{"a", "pytest", named("x y")}, step{"b", "pytest", counted(2, 0)}},
		"files that overlap":        {"9 0 0", step{"a", "pytest", files(0, byFile{"a": 2, "b": 3})}, step{"b", "pytest", files(0, byFile{"b": 3, "c": 4})}},
		"one file split by markers": {"5 0 0", step{"a", "pytest -m x", files(3, byFile{"a": 2})}, step{"b", "pytest -m y", files(2, byFile{"a": 3})}},
	} {
		facts := analysis.Facts{Policy: policy.Default()}
		// Each case runs for two events.
		for i, s := range []step{c.a, c.b, c.a, c.b} {
			s.Origin = evidence.Origin{Job: evidence.JobRef{Run: int64(1 + i/2), Name: s.job}, Step: 1 + i, Line: 1 + i}
			facts.Evidence.Steps = append(facts.Evidence.Steps, evidence.Step{Origin: s.Origin, Script: s.script})
			facts.Evidence.Executions = append(facts.Evidence.Executions, s.Execution)
		}
		if n := distinct.Tests(analysis.Of(facts)); fmt.Sprint(n.Passed, n.Failed, n.Skipped) != c.want {
			t.Errorf("%s: got %+v, want passed, failed and skipped to be %s", name, n, c.want)
		}
	}
}

func TestTasksOfALegCountOnceAtTheirWorst(t *testing.T) {
	facts := analysis.Facts{Policy: policy.Default()}
	for i, successful := range []int{41, 33} {
		facts.Evidence.TaskRuns = append(facts.Evidence.TaskRuns, evidence.TaskRun{
			Origin: evidence.Origin{Job: evidence.JobRef{ID: int64(i)}}, Targets: []string{"test"}, Counted: true, Total: 41, Successful: successful,
		})
	}
	if got := distinct.TaskRuns(analysis.Of(facts)); len(got) != 1 || got[0].Successful != 33 {
		t.Errorf("got %+v", got)
	}
}
