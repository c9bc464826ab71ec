package python

import (
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/junit"
)

var pytestDialect = &junit.Dialect{
	Recognises: func(_ *junit.Tag, name string, depth int) bool {
		return name == "pytest" || name == "pytest tests" && depth == 1
	},
	Skip:   pytestSkip,
	Locate: locateCase,
	// A module that was skipped or failed on load has only its dotted name.
	FileOf:       moduleFile,
	DeclaresMore: true, LinesFromZero: true,
	Unnamed: "pytest was interrupted inside a test",
	Revise:  foldReruns,
	Finish:  markSkippedModules,
}

func moduleFile(dotted string) string { return strings.ReplaceAll(dotted, ".", "/") + ".py" }

// skipTuple is what pytest prints for a module skipped on load.
var skipTuple = lazyre.New(`(?s)^\s*\(.*?, \d+, ['"](?:Skipped: )?(.*)['"]\)\s*$`)

func pytestSkip(r junit.Result) (junit.Skip, bool) {
	if r.Message == "collection skipped" {
		if match := skipTuple.FindStringSubmatch(r.Text()); match != nil {
			return junit.Skip{Outcome: evidence.Skipped, Reason: match[1], HasReason: true}, true
		}
	}
	return junit.Skip{Outcome: evidence.XFailed}, r.Type == "pytest.xfail" && !strings.HasPrefix(r.Message, "[NOTRUN]")
}

// locateCase splits "tests.test_db.TestPool" into a file and a class. The file
// attribute is only a hint, since an inherited test has that of its base class.
func locateCase(class, file string) junit.Place {
	if class == "" {
		return junit.Place{File: file}
	}
	module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
	if rest, ok := strings.CutPrefix(class+".", module+"."); ok && file != "" {
		return junit.Place{File: file, Suite: strings.ReplaceAll(strings.TrimSuffix(rest, "."), ".", " > "), OwnFile: true}
	}
	parts := strings.Split(class, ".")
	end := len(parts)
	for end > 0 && strings.IndexFunc(parts[end-1], unicode.IsUpper) == 0 {
		end--
	}
	isTestModule := func(name string) bool { return strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test") }
	if end == 0 || !isTestModule(parts[end-1]) {
		return junit.Place{Suite: class}
	}
	return junit.Place{File: strings.Join(parts[:end], "/") + ".py", Suite: strings.Join(parts[end:], " > ")}
}

// foldReruns drops the failed tries that pytest-rerunfailures writes as passes
// ahead of a test's last try.
func foldReruns(s junit.Suite) {
	if s.Declared == 0 || s.Listed <= s.Declared {
		return
	}
	type id struct{ file, suite, name string }
	tests := s.Tests[s.First:]
	lastTry := make(map[id]int, len(tests))
	for i, test := range tests {
		key := id{test.File, test.Suite, test.Name}
		if try, ok := lastTry[key]; ok && tests[try].Outcome == evidence.Passed {
			tests[try].Outcome, tests[i].Flaky = evidence.NotRun, test.Outcome == evidence.Passed
		}
		lastTry[key] = i
	}
	kept := slices.DeleteFunc(tests, func(test evidence.Test) bool { return test.Outcome == evidence.NotRun })
	s.Tests = s.Tests[:s.First+len(kept)]
}

// markSkippedModules gives the run skip groups if one is a module skipped on
// load, which a list of tests cannot express.
func markSkippedModules(run *evidence.Execution) {
	whole := map[string]bool{}
	for _, test := range run.Tests {
		if test.Outcome == evidence.Skipped && moduleFile(test.Name) == test.File {
			whole[test.File] = true
		}
	}
	if len(whole) == 0 {
		return
	}
	run.Skips = run.SkipGroups()
	for i := range run.Skips {
		run.Skips[i].WholeFile = whole[run.Skips[i].File]
	}
}
