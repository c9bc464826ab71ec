package native

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/junit"
)

var (
	ctestDialect = &junit.Dialect{
		Recognises: func(t *junit.Tag, _ string, depth int) bool {
			return depth == 1 && t.Raw("disabled") != nil && t.Raw("hostname") != nil && t.Raw("skipped") != nil && t.Raw("errors") == nil
		},
		Revise: reviseUnstarted, Finish: holdsPrograms,
	}
	// bazelDialect is the report that Bazel writes for a target that writes none of its own.
	bazelDialect = &junit.Dialect{
		FirstCase: func(suite string, testCase *junit.Tag) junit.Remark {
			return junit.Remark{Own: testCase.Raw("duration") != nil && testCase.Raw("status") != nil && testCase.Get("name") == suite}
		},
		Locate: func(_, _ string) junit.Place { return junit.Place{} },
		Finish: holdsPrograms,
	}
	googleDialect = &junit.Dialect{
		Recognises: func(t *junit.Tag, name string, _ int) bool { return name == "AllTests" && t.Raw("disabled") != nil },
		Message:    func(r junit.Result) string { return sourcePlace.ReplaceAllString(r.Message, "") },
	}
	catchDialect = &junit.Dialect{
		Recognises:   func(t *junit.Tag, _ string, _ int) bool { return string(t.Raw("hostname")) == "tbd" },
		DeclaresMore: true, Finish: foldSections,
		// The class is the program's name.
		Locate: func(_, _ string) junit.Place { return junit.Place{} },
		Skip: func(r junit.Result) (junit.Skip, bool) {
			if reason, skips := strings.CutPrefix(strings.TrimSpace(r.Text()), "SKIPPED\n"); skips && r.Type == "SKIP" {
				return junit.Skip{Outcome: evidence.Skipped, Reason: failurePlace.ReplaceAllString(reason, ""), HasReason: true}, true
			}
			return junit.Skip{Outcome: evidence.XFailed, MayFail: true}, r.Message == "TEST_CASE tagged with !mayfail"
		},
	}
	doctestDialect = &junit.Dialect{
		Recognises:   func(t *junit.Tag, _ string, _ int) bool { return t.Raw("doctest_version") != nil },
		DeclaresMore: true, Finish: foldSections,
		Locate: func(class, _ string) junit.Place { return junit.Place{File: class} },
	}
)

var (
	// sourcePlace is the line with which GoogleTest begins a message, and failurePlace the one with which Catch2 ends it.
	sourcePlace  = lazyre.New(`^(?:.*:\d+|unknown file)(?:\n(?:Failed\n)?|$)`)
	failurePlace = lazyre.New(`(?:^|\n)at .*$`)
)

// holdsPrograms notes that the names are not those of the tests inside.
func holdsPrograms(run *evidence.Execution) { run.AllTests, run.AllFiles = false, false }

// reviseUnstarted corrects the tests that CTest could not start. They fail the run, but are written as skips.
func reviseUnstarted(suite junit.Suite) {
	for i := suite.First; i < len(suite.Tests); i++ {
		test := &suite.Tests[i]
		switch {
		case test.Outcome != evidence.Skipped:
		case test.Message == "" || test.Message == "Disabled":
			test.Message = "disabled"
		case strings.HasPrefix(test.Message, "SKIP_"):
			// That only says how CTest knew.
			test.Message = ""
		default:
			test.Outcome = evidence.Errored
		}
	}
}

// foldSections counts the cases "title/section" as one test, as the log does. Their names stay, since a title may hold a slash too.
func foldSections(run *evidence.Execution) {
	if !run.AllTests {
		return
	}
	var worst []evidence.Outcome
	for i, test := range run.Tests {
		if last := len(worst) - 1; last < 0 || !sameTitle(test, run.Tests[i-1]) {
			worst = append(worst, test.Outcome)
		} else if weight(test.Outcome) > weight(worst[last]) {
			worst[last] = test.Outcome
		}
	}
	if len(worst) == len(run.Tests) {
		return
	}
	run.Counts, run.Files, run.AllFiles, run.AllTests = evidence.Counts{}, nil, false, false
	for _, outcome := range worst {
		run.Counts.Record(outcome)
	}
}

func sameTitle(a, b evidence.Test) bool {
	first, _, _ := strings.Cut(a.Name, "/")
	second, _, _ := strings.Cut(b.Name, "/")
	return a.File == b.File && a.Name != b.Name && first == second
}

func weight(outcome evidence.Outcome) int {
	return slices.Index([]evidence.Outcome{evidence.Passed, evidence.Skipped, evidence.XFailed, evidence.Failed, evidence.Errored}, outcome)
}
