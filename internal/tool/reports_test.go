package tool_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func withReports() []string {
	return list.Filter(recorded.Names(""), func(name string) bool { return len(recorded.Reports(name)) > 0 })
}

func readFiles(t *testing.T, files ...string) evidence.Set {
	t.Helper()
	set, err := read.Paths(files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func readReport(report []byte) evidence.Set {
	return read.File(evidence.Origin{File: "report"}, bytes.NewReader(report))
}

func reportsOf(tb testing.TB, names ...string) (reports [][]byte) {
	tb.Helper()
	for _, name := range names {
		for _, file := range recorded.Reports(name) {
			report, err := os.ReadFile(file)
			if err != nil {
				tb.Fatal(err)
			}
			reports = append(reports, report)
		}
	}
	return reports
}

func TestALogAndItsReportsCountOnce(t *testing.T) {
	t.Parallel()
	eachRecording(t, func(t *testing.T, name string, want truth) {
		t.Helper()
		set := readFiles(t, append(recorded.Reports(name), recorded.Path(name+"/output.log"))...)
		alone, joined := readLog(recorded.Log(t, name)), join.Accounts(set)
		if len(alone.Executions) > 0 && !want.StaleReport {
			wantEqual(t, "executions", len(alone.Executions), len(joined.Executions))
		}
		if len(alone.TaskRuns) > 0 {
			wantEqual(t, "task runs", len(alone.TaskRuns), len(joined.TaskRuns))
		}
		if counted := gistOf(alone.Executions); counted.green() && !counted.Uncounted {
			wantEqual(t, "tests", counted.Counts.Total(), gistOf(joined.Executions).Counts.Total())
		}
		if want.Log.Hides == "" {
			wantEqual(t, "passes", want.green(), passes(joined))
		}
	})
}

func TestAReportWithoutALogTellsTheTruth(t *testing.T) {
	t.Parallel()
	names := list.Filter(recorded.Names(""), func(name string) bool { return !slices.Contains(recorded.Logs(), name) })
	eachOf(t, names, func(t *testing.T, name string, want truth) {
		t.Helper()
		set := join.Accounts(readFiles(t, recorded.Reports(name)...))
		wantEqual(t, "there is a report", true, set.Size() > 0)
		wantEqual(t, "passes", want.green(), passes(set))
		checkCounts(t, want, gistOf(set.Executions))
		checkDetails(t, want.Log, set.Executions)
	})
}

// A report in a folder or an artifact is told by its content, as one that the user named.
func TestAReportIsFoundWhateverItsName(t *testing.T) {
	t.Parallel()
	eachOf(t, withReports(), func(t *testing.T, name string, _ truth) {
		t.Helper()
		for _, report := range list.Filter(reportsOf(t, name), read.IsReport) {
			found := read.Scope{}.Artifact(evidence.Origin{File: "upload/a.bin"}, bytes.NewReader(report), int64(len(report)))
			wantEqual(t, "found", gistOf(readReport(report).Executions), gistOf(found.Executions))
		}
	})
}

func TestAReportThatIsCutShortNeverPasses(t *testing.T) {
	t.Parallel()
	eachOf(t, withReports(), func(t *testing.T, name string, _ truth) {
		t.Helper()
		const cuts = 12
		for _, report := range list.Filter(reportsOf(t, name), read.IsReport) {
			whole := len(bytes.TrimSpace(report))
			for i := 1; i <= cuts; i++ {
				if cut := report[:i*whole/cuts-1]; passes(readReport(cut)) {
					t.Fatalf("it passes when cut after %q", cut[max(0, len(cut)-80):])
				}
			}
		}
	})
}

func TestEveryFormatOfReportHasARecording(t *testing.T) {
	t.Parallel()
	reports := reportsOf(t, withReports()...)
	for _, format := range catalog.All.Reports {
		if !slices.ContainsFunc(reports, func(report []byte) bool {
			head, _ := text.Head(text.Decode(bytes.NewReader(report)), 16<<10)
			return format.Sniff(head)
		}) {
			t.Errorf("no recording holds a report of %s", format.Writers)
		}
	}
}

func FuzzReports(f *testing.F) {
	for _, report := range reportsOf(f, withReports()...) {
		f.Add(report)
	}
	f.Fuzz(func(t *testing.T, report []byte) {
		for _, e := range join.Accounts(readReport(report)).Executions {
			checkNotNegative(t, e.Counts, string(report))
		}
	})
}
