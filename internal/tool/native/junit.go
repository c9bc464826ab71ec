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
		Finish: func(run *evidence.Execution) {
			for i := range run.Tests {
				if run.Tests[i].Outcome == evidence.Errored {
					run.Tests[i].Outcome = evidence.Failed
				}
			}
			run.Counts.Failed, run.Counts.Errors = run.Counts.Failed+run.Counts.Errors, 0
			holdsPrograms(run)
		},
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

// foldSections makes one test of the cases "title/section", as the log does.
func foldSections(run *evidence.Execution) {
	if !run.AllTests {
		return
	}
	folded := run.Tests[:0]
	for _, test := range run.Tests {
		last := len(folded) - 1
		if last < 0 || test.File != folded[last].File || !sameTitle(test.Name, folded[last].Name) {
			folded = append(folded, test)
			continue
		}
		if weight(test.Outcome) > weight(folded[last].Outcome) {
			folded[last].Outcome, folded[last].Message = test.Outcome, test.Message
		}
		if strings.Contains(test.Name, "/") && !strings.HasPrefix(test.Name, folded[last].Name+"/") {
			folded[last].Name = sharedTitle(test.Name, folded[last].Name)
		}
	}
	run.Tests, run.Counts, run.Files, run.AllFiles = folded, evidence.Counts{}, nil, false
	for _, test := range folded {
		run.Counts.Record(test.Outcome)
	}
}

func sameTitle(a, b string) bool { return a != b && sharedTitle(a, b) != "" }

// sharedTitle is the parts, between slashes, with which both names begin.
func sharedTitle(a, b string) string {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(first), len(second)) && first[n] == second[n] {
		n++
	}
	return strings.Join(first[:n], "/")
}

func weight(outcome evidence.Outcome) int {
	return slices.Index([]evidence.Outcome{evidence.Passed, evidence.Skipped, evidence.XFailed, evidence.Failed, evidence.Errored}, outcome)
}
