package jvm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// Each of these tools writes one report for each class.
var (
	surefireReport = &junit.Dialect{
		DeclaresMore: true, Finish: finishClasses, Skip: assumptionSkip,
		Recognises: func(t *junit.Tag, _ string, _ int) bool {
			return bytes.Contains(t.Raw("xsi:noNamespaceSchemaLocation"), []byte("/maven-"))
		},
		Property: marksOwn("surefire.test.class.path"),
	}
	gradleReport = &junit.Dialect{
		Recognises: func(t *junit.Tag, _ string, depth int) bool {
			onDevice := t.HasAttributes("name", "tests", "failures", "errors", "skipped", "time", "timestamp", "hostname")
			return depth == 1 && (onDevice || t.HasAttributes("name", "tests", "skipped", "failures", "errors", "timestamp", "hostname", "time"))
		},
		Finish: func(run *evidence.Execution) {
			mergeRetries(run)
			finishClasses(run)
		},
	}
	sbtReport = &junit.Dialect{Finish: finishClasses, Recognises: func(t *junit.Tag, _ string, depth int) bool {
		return depth == 1 && t.HasAttributes("hostname", "name", "tests", "errors", "failures", "skipped", "time", "timestamp")
	}}
	antReport = &junit.Dialect{Finish: finishClasses, Property: marksOwn("ant.project.name")}
)

// marksOwn knows a report by a property of the JVM that ran its tests.
func marksOwn(name string) func(*junit.Tag) junit.Remark {
	return func(property *junit.Tag) junit.Remark { return junit.Remark{Own: string(property.Raw("name")) == name} }
}

// assumptionSkip leaves the reason of a failed assumption, without the words around it.
func assumptionSkip(r junit.Result) (junit.Skip, bool) {
	reason := r.Message
	for _, opening := range []string{"org.opentest4j.TestAbortedException: ", "org.junit.AssumptionViolatedException: ", "Assumption failed: "} {
		reason = strings.TrimPrefix(reason, opening)
	}
	return junit.Skip{Outcome: evidence.Skipped, Reason: reason, HasReason: true}, reason != r.Message
}

// finishClasses spells tests and classes as the logs do.
func finishClasses(run *evidence.Execution) {
	index := map[string]int{}
	listsClasses := run.AllTests && len(run.Files) == 0
	class, path := "", ""
	for i := range run.Tests {
		test := &run.Tests[i]
		if test.Name = methodName(test.Name); test.Suite != class {
			class, path = test.Suite, classPath(test.Suite)
		}
		if path == "" || !listsClasses {
			continue
		}
		if _, known := index[path]; !known {
			index[path], run.Files = len(run.Files), append(run.Files, evidence.TestFile{Path: path})
		}
		file := &run.Files[index[path]]
		file.Counts.Record(test.Outcome)
		file.Failed = file.Failed || test.Outcome.Bad()
	}
}

// mergeRetries makes one test of the tries that Gradle's retry plugin lists. Titles and
// the names of cases repeat without that, so only a method's name tells a retry.
func mergeRetries(run *evidence.Execution) {
	if run.Counts.Failed == 0 {
		return
	}
	failedAt := map[[2]string]int{}
	for i, test := range run.Tests {
		isMethod := strings.HasSuffix(test.Name, "()") || isIdentifier(test.Name) && test.Name != strings.ToLower(test.Name)
		key := [2]string{test.Suite, test.Name}
		earlier, retried := failedAt[key]
		if !isMethod || test.Outcome == evidence.Skipped {
			continue
		}
		if retried {
			run.Tests[earlier].Outcome, run.Counts.Failed = evidence.NotRun, run.Counts.Failed-1
			delete(failedAt, key)
		}
		if test.Outcome == evidence.Failed {
			failedAt[key] = i
		} else if retried && test.Outcome == evidence.Passed {
			run.Tests[i].Flaky, run.Counts.Flaky = true, run.Counts.Flaky+1
		}
	}
	run.Tests = slices.DeleteFunc(run.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.NotRun })
}
