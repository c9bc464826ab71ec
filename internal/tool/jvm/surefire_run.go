package jvm

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// surefireRun gathers the classes and tests between a banner and its totals.
type surefireRun struct {
	namedTests
	// levels is set when its lines have one, so that those without are its tests' output.
	levels bool
	// banners and totals count the modules that have begun and ended.
	banners, totals int
	class           string
	// inResults and inFlakes tell the part of the closing report.
	inResults, inFlakes bool
}

// surefireCounts reads "Tests run: 3, Failures: 0, Errors: 0, Skipped: 0". An error is a test that threw.
func surefireCounts(line string) (evidence.Counts, bool) {
	numbers := labelled(line)
	_, complete := numbers["Skipped"]
	counts := countsOf(numbers["Tests run"], numbers["Failures"]+numbers["Errors"], numbers["Skipped"])
	counts.Flaky = min(numbers["Flakes"], counts.Passed)
	return counts, complete
}

var (
	// testResult matches "adds(demo.CalcTest)  Time elapsed: 0 s" and "demo.CalcTest.adds -- Time elapsed: 0 s <<< FAILURE!".
	testResult = lazyre.New(`^(.*?) +(?:-- )?Time elapsed: [^<]*(<<< (?:FAILURE|ERROR)!)?$`)
	// A test is "method(a.Class)" or "a.Class.method". The list of flakes has both in one.
	methodOfClass = lazyre.New(`^(.+)\(((?:\w+\.)+\p{Lu}[\w$]*)\)$`)
	classMethod   = lazyre.New(`^((?:[\w$]+\.)*\p{Lu}[\w$]*)\.([^.({\[]+(?:[({\[].*)?)$`)
)

func (r *surefireRun) read(l *console.Line, level string) bool {
	isOwn := r.levels == (level != "")
	switch {
	case r.takeMessage(l, l.Text):
	case !isOwn:
		// A test's output that lacks its line end runs into Surefire's next line.
		if at := bytes.Index(l.Text, []byte("] "+testsRun)); at > 0 && level == "" && l.Has(", Time elapsed: ") && !l.Starts("[") {
			glued := console.Line{Text: l.Text[at+2:]}
			counts, _ := surefireCounts(glued.String())
			r.endClass(&glued, counts)
		}
		return false
	case l.Is("Results:") || l.Is("Results :"):
		r.inResults = true
	case l.Is("Flakes:") || l.Is("Flaked tests:"):
		r.inFlakes = true
	case r.inFlakes && len(l.Text) > 0 && !l.Starts("Run "):
		r.passedOnRerun(r.test(l.String()))
	case l.Starts("Running ") && className.Match(l.Text[len("Running "):]):
		r.class = console.Keep(l.After("Running "))
	case l.Has(" Time elapsed: "):
		return r.readTest(l)
	case l.Ends(" skipped") && r.levels && classMethod.Match(l.Text[:len(l.Text)-len(" skipped")]):
		test := r.test(strings.TrimSuffix(l.String(), " skipped"))
		test.Outcome = evidence.Skipped
		r.entry(test)
	default:
		return false
	}
	return true
}

func (r *surefireRun) readTest(l *console.Line) bool {
	match := testResult.FindSubmatch(l.Text)
	if match == nil {
		return false
	}
	test := r.test(string(match[1]))
	if test.Outcome = evidence.Passed; match[2] != nil {
		r.fail(test, l)
	} else {
		r.entry(test)
	}
	return true
}

func (r *surefireRun) test(printed string) evidence.Test {
	if printed == r.class {
		return evidence.Test{Suite: printed, Name: printed}
	}
	if match := methodOfClass.FindStringSubmatch(printed); match != nil && !classMethod.MatchString(match[1]) {
		return evidence.Test{Suite: match[2], Name: match[1]}
	} else if match != nil && strings.HasPrefix(printed, match[2]+".") {
		printed = match[1]
	}
	if match := classMethod.FindStringSubmatch(printed); match != nil {
		return evidence.Test{Suite: match[1], Name: methodName(match[2])}
	}
	return evidence.Test{Suite: r.class, Name: methodName(printed)}
}

func (r *surefireRun) passedOnRerun(test evidence.Test) {
	if i, failed := r.index[[2]string{test.Suite, test.Name}]; failed {
		r.Tests[i].Outcome, r.Tests[i].Flaky = evidence.Passed, true
	}
}

func (r *surefireRun) endClass(l *console.Line, counts evidence.Counts) {
	if _, class, named := strings.Cut(l.String(), "- in "); named {
		r.class = console.Keep(class)
	}
	recordClass(r.Run, r.class, counts)
}

// reconcile believes the totals over the lines of the classes, which count each try of a test.
func (r *surefireRun) reconcile() {
	failing := map[string]bool{}
	for i := range r.Tests {
		test := &r.Tests[i]
		if test.Outcome.Bad() && r.totals > 0 && r.Clean() {
			test.Outcome, test.Flaky = evidence.Passed, true
		}
		failing[classPath(test.Suite)] = failing[classPath(test.Suite)] || test.Outcome.Bad()
	}
	listed, counted := r.FileCounts(), r.Counts
	counted.Flaky = 0
	r.AllFiles = r.Headed && len(r.Faults) == 0 && listed.Total() >= counted.Total() && len(r.Files) > 0
	for i, file := range r.Files {
		if file.Failed && listed != counted {
			r.Files[i] = evidence.TestFile{Path: file.Path, Failed: failing[file.Path]}
		}
	}
	countClassFailures(r.Run)
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
}
