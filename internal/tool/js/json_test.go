package js

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

type counts = evidence.Counts

func read(report string) evidence.Set {
	return readReport(evidence.Origin{}, strings.NewReader(report))
}

func recordedReport(tb testing.TB, tool string) string {
	tb.Helper()
	return strings.TrimSpace(recorded.File(tb, tool+"/json/report.json"))
}

// oneFile is a report with these top-level members and one file of these tests.
func oneFile(members, status, tests string) string {
	return `{` + members + `,"testResults":[{"assertionResults":[` + tests + `],"name":"C:\\a\\b.test.js","status":"` + status +
		`","message":"  \u001b[1m● Test suite failed to run\n\n    Cannot find module 'x'"}]}`
}

func TestRecordedReports(t *testing.T) {
	t.Parallel()
	for runner, want := range map[evidence.Runner]counts{
		Jest:   {Passed: 6, Skipped: 7, Todo: 1},
		Vitest: {Passed: 6, Skipped: 8, Todo: 1},
	} {
		report := recordedReport(t, string(runner))
		run := read(report).Executions[0]
		if !sniffReport([]byte(report[:40])) || run.Runner != runner || run.Counts != want || !run.Clean() || !run.AllTests || !run.AllFiles || len(run.Files) != 3 {
			t.Errorf("%s: got %+v, want %+v in three files", runner, run, want)
		}
	}
}

func TestArithmetic(t *testing.T) {
	t.Parallel()
	const (
		jest   = `"numRuntimeErrorTestSuites":0,"numTotalTests":1`
		passed = `{"status":"passed"}`
	)
	failure, incomplete := []evidence.FaultKind{evidence.Failure}, []evidence.FaultKind{evidence.Incomplete}
	for name, c := range map[string]struct {
		report string
		want   counts
		faults []evidence.FaultKind
	}{
		"no tests":            {`{"numTotalTests":0,"success":false,"testResults":[]}`, counts{}, nil},
		"coverage":            {oneFile(jest+`,"coverageMap":{"a":[{"success":false}]}`, "passed", passed), counts{Passed: 1}, nil},
		"retried":             {oneFile(jest, "passed", `{"status":"passed","invocations":2}`), counts{Passed: 1, Flaky: 1}, nil},
		"failed hook":         {oneFile(jest, "failed", passed), counts{Passed: 1, Errors: 1}, nil},
		"unsuccessful":        {oneFile(jest+`,"success":false`, "passed", passed), counts{Passed: 1}, failure},
		"unlisted failure":    {oneFile(jest+`,"numFailedTests":1`, "passed", passed), counts{Passed: 1}, failure},
		"unlisted bad suite":  {oneFile(jest+`,"numFailedTestSuites":1`, "passed", passed), counts{Passed: 1}, failure},
		"interrupted":         {oneFile(jest+`,"wasInterrupted":true`, "passed", passed), counts{Passed: 1}, incomplete},
		"tests missing":       {oneFile(`"numTotalTests":2`, "passed", passed), counts{Passed: 1}, incomplete},
		"jest file missing":   {oneFile(jest+`,"numTotalTestSuites":2`, "passed", passed), counts{Passed: 1}, incomplete},
		"vitest describes":    {oneFile(`"numTotalTestSuites":2`, "passed", `{"status":"passed","meta":{}}`), counts{Passed: 1}, nil},
		"vitest worker crash": {oneFile(`"numTotalTests":1`, "passed", `{"status":"pending","meta":{}}`), counts{}, incomplete},
		"unknown status":      {oneFile(jest, "passed", `{"status":"maybe"}`), counts{}, incomplete},
	} {
		set := read(c.report)
		if len(set.Problems) > 0 {
			t.Fatalf("%s: %v", name, set.Problems)
		}
		run := set.Executions[0]
		var faults []evidence.FaultKind
		for _, fault := range run.Faults {
			faults = append(faults, fault.Kind)
		}
		if run.Counts != c.want || !slices.Equal(faults, c.faults) {
			t.Errorf("%s: got %+v with %v, want %+v with %v", name, run.Counts, run.Faults, c.want, c.faults)
		}
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	const failed = `{"ancestorTitles":["","db","pool"],"title":"grows","status":"failed","location":{"line":7},"failureMessages":["Error: no\n at x"]}`
	for tests, want := range map[string]evidence.Test{
		failed: {File: "C:/a/b.test.js", Suite: "db > pool", Name: "grows", Line: 7, Message: "Error: no", Outcome: evidence.Failed},
		"":     {File: "C:/a/b.test.js", Message: "Cannot find module 'x'", Outcome: evidence.Errored},
	} {
		run := read(oneFile(`"success":false`, "failed", tests)).Executions[0]
		if diff := cmp.Diff([]evidence.Test{want}, run.Tests); diff != "" || !run.Files[0].Failed {
			t.Errorf("files %+v\n%s", run.Files, diff)
		}
	}
}

func TestAppendedReportsAreAllRead(t *testing.T) {
	t.Parallel()
	set := read(recordedReport(t, "jest") + "\n" + oneFile(`"success":false`, "failed", `{"status":"failed"}`))
	if len(set.Executions) != 2 || !set.Executions[1].Failed() {
		t.Errorf("got %+v, want a second execution that failed", set)
	}
}

func TestBrokenReports(t *testing.T) {
	t.Parallel()
	for want, report := range map[string]string{
		"the JSON is cut off":                     `{"numTotalTests":1,"testResults":[`,
		"the JSON is malformed":                   `{"numTotalTests":1}]`,
		"the JSON is not a jest or vitest report": `{"numTotalTests":"1"}`,
		"the JSON is nested more than 1000 deep":  `{"a":` + strings.Repeat("[", 1001),
		"a JSON value is larger than 32 MiB":      `{"a":"` + strings.Repeat("x", 64<<20+1) + `"}`,
		"the file holds more than 10000 reports":  strings.Repeat("{}", maxReports+1),
	} {
		if problems := read(report).Problems; len(problems) != 1 || !strings.HasPrefix(problems[0].Detail, want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}

func TestCutReportNeverPasses(t *testing.T) {
	t.Parallel()
	const failed = `{"status":"failed"}`
	report := oneFile(`"numTotalTests":2`, "failed", `{"status":"passed"},`+failed)
	for size := range len(report) {
		set := read(report[:size])
		if len(set.Problems) == 0 || slices.ContainsFunc(set.Executions, evidence.Execution.Clean) {
			t.Fatalf("this was taken for a whole report: %s", report[:size])
		}
		if strings.Contains(report[:size], failed) && !slices.ContainsFunc(set.Executions, evidence.Execution.Failed) {
			t.Fatalf("the failure was lost: %s", report[:size])
		}
	}
}

func TestSavedAnotherWayReadsTheSame(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"jest", "vitest"} {
		report := recordedReport(t, tool)
		var parsed any
		if err := json.Unmarshal([]byte(report), &parsed); err != nil {
			t.Fatal(err)
		}
		sorted, err := json.MarshalIndent(parsed, "", "\t")
		if err != nil {
			t.Fatal(err)
		}
		saved := bytes.ReplaceAll(sorted, []byte("\n"), []byte("\r\n"))
		if diff := cmp.Diff(read(report), read(string(saved)), cmpopts.IgnoreFields(evidence.Execution{}, "Digest")); diff != "" || !sniffReport(saved) {
			t.Errorf("%s, sniffed %v:\n%s", tool, sniffReport(saved), diff)
		}
	}
}

func TestSniffWantsATopLevelKey(t *testing.T) {
	t.Parallel()
	for _, head := range []string{`{"output":{"numTotalTests":1}}`, `{"a":"numTotalTests"}`, `PASS {"numTotalTests":1}`} {
		if sniffReport([]byte(head)) {
			t.Errorf("%s was taken for a report", head)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(oneFile(`"numTotalTests":1,"success":true,"a":[{}]`, "failed", `{"status":"pending","meta":{},"location":null}`))
	f.Fuzz(func(t *testing.T, report string) {
		set := read(report)
		if len(set.Problems) == 0 && len(set.Executions) == 0 {
			t.Fatal("neither an execution nor a problem")
		}
		if len(set.Problems) == 0 && len(set.Executions) == 1 && !json.Valid([]byte(report)) {
			t.Fatal("invalid JSON was read without a problem")
		}
	})
}
