package dart

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// results gathers the tests of one run, by the descriptions that the reporters print.
type results struct {
	*console.Run
	index map[string]int
	// loaded is the file of tests that are printed without one, as those of a run's only file are.
	loaded string
}

func newResults(out *console.Sink, at console.Place) *results {
	return &results{Run: out.Begin(DartTest, at), index: map[string]int{}}
}

// platformTag is printed when the tests run on several platforms: "[Chrome, Dart2Js] ".
var platformTag = lazyre.New(`^\[(?:VM|Chrome|Firefox|Safari|Edge|Node\.js)[^\]]*\] `)

// isStage reports whether the name is that of loading a file, or of a hook. The runner counts one only when it fails.
func isStage(name string) bool {
	loads := strings.HasPrefix(name, "loading ") || strings.HasPrefix(name, "compiling ")
	return loads && strings.HasSuffix(name, ".dart") || strings.HasSuffix(name, "(setUpAll)") || strings.HasSuffix(name, "(tearDownAll)")
}

func (r *results) describe(description string) evidence.Test {
	if strings.HasPrefix(description, "[") {
		description = platformTag.ReplaceAllString(description, "")
	}
	if file, loads := strings.CutPrefix(description, "loading "); loads && isStage(description) {
		r.loaded = console.Keep(file)
		return evidence.Test{File: file, Name: description}
	}
	if file, name, found := strings.Cut(description, ".dart: "); found && (!strings.Contains(file, " ") || strings.HasSuffix(file, "_test")) {
		return evidence.Test{File: file + ".dart", Name: name}
	}
	return evidence.Test{File: r.loaded, Name: description}
}

// record returns the place in Tests of the test that is so described, or -1 if it is not kept.
// It takes the outcome, unless that is a pass of a test that is known already.
func (r *results) record(description string, outcome evidence.Outcome) int {
	i, known := r.index[description]
	if !known {
		test := r.describe(description)
		if test.Outcome = outcome; isStage(test.Name) && !outcome.Bad() || !r.AddTest(test) {
			return -1
		}
		i = len(r.Tests) - 1
		r.index[console.Keep(description)] = i
	}
	if outcome.Bad() && isStage(r.Tests[i].Name) {
		outcome = evidence.Errored
	}
	if outcome != evidence.Passed {
		r.Tests[i].Outcome = outcome
	}
	return i
}

// conclude takes the runner's own numbers, in which a stage that failed is a failed test.
func (r *results) conclude(passed, skipped, failed int) {
	if failed == 0 {
		for i := range r.Tests {
			if test := &r.Tests[i]; test.Outcome == evidence.Failed {
				test.Outcome, test.Flaky, test.Message = evidence.Passed, true, ""
			}
		}
	}
	if r.NamedCounts().Passed > passed {
		r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.Passed && !test.Flaky })
	}
	named := r.NamedCounts()
	r.Counts = evidence.Counts{Passed: passed, Skipped: skipped, Errors: min(failed, named.Errors), Flaky: min(passed, named.Flaky)}
	r.Counts.Failed = failed - r.Counts.Errors
	r.listFiles()
}

// listFiles gives a file counts only if every test has a name, since they would else be too low.
func (r *results) listFiles() {
	r.AllTests = r.NamesAll()
	r.AllFiles = r.AllTests
	for _, test := range r.Tests {
		switch {
		case test.File == "":
			r.AllFiles = false
		case r.AllTests:
			r.RecordInFile(test.File, test.Outcome)
		case test.Outcome.Bad():
			r.File(test.File).Failed = true
		}
	}
}
