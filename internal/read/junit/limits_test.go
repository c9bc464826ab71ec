package junit_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// repeated yields text many times without holding the whole.
func repeated(text string, times int) io.Reader {
	parts := make([]io.Reader, times)
	for i := range parts {
		parts[i] = strings.NewReader(text)
	}
	return io.MultiReader(parts...)
}

func between(before string, middle io.Reader, after string) io.Reader {
	return io.MultiReader(strings.NewReader(before), middle, strings.NewReader(after))
}

var mebibyte = strings.Repeat("x", 1<<20)

func TestLimits(t *testing.T) {
	t.Parallel()
	for want, source := range map[string]io.Reader{
		"XML elements are nested more than 256 deep": repeated("<testsuite>", 257),
		"an XML tag is larger than 32 MiB":           between(`<testsuite name="`, repeated(mebibyte, 33), `"/>`),
		"<testsuite> has more than 1024 attributes":  between(`<testsuite`, repeated(` a=""`, 1025), `/>`),
	} {
		problems := catalog.JUnit().Read(evidence.Origin{}, source).Problems
		if len(problems) != 1 || problems[0].Kind != evidence.OverLimit || !strings.HasPrefix(problems[0].Detail, want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}

// It is not parallel, because it measures the whole process.
func TestOutputIsStreamedPast(t *testing.T) {
	for _, wrap := range [][2]string{{"<system-out><![CDATA[", "]]></system-out>"}, {"<failure>", "</failure>"}, {"<!--", "-->"}} {
		source := between("<testsuite><testcase>"+wrap[0], repeated(mebibyte, 64), wrap[1]+"</testcase>"+pass+"</testsuite>")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		set := catalog.JUnit().Read(evidence.Origin{}, source)
		runtime.ReadMemStats(&after)
		if len(set.Problems) > 0 || set.Executions[0].Counts.Total() != 2 {
			t.Errorf("%s: got %v, want two tests", wrap[0], set)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%s: allocated %d bytes for 64 MiB of output", wrap[0], used)
		}
	}
}

func TestHugeReportKeepsCountsAndFailures(t *testing.T) {
	t.Parallel()
	const cases = 30_000
	long := `<testcase file="a.js" name="` + strings.Repeat("n", 1000) + `"/>`
	run := catalog.JUnit().Read(evidence.Origin{}, between("<testsuite>", repeated(long, cases), fail+skip+"</testsuite>")).Executions[0]
	if want := (counts{Passed: cases, Failed: 1, Skipped: 1}); run.Counts != want || run.Files[0].Counts.Passed != cases {
		t.Errorf("got %+v and the files %+v, want %+v", run.Counts, run.Files, want)
	}
	if run.AllTests || len(run.Tests) >= cases {
		t.Errorf("kept %d names with AllTests %v, want fewer than all", len(run.Tests), run.AllTests)
	}
	if last := run.Tests[len(run.Tests)-2:]; last[0].Name != "fails" || last[1].Name != "skips" {
		t.Errorf("the last names are %v, want the failure and the skip", last)
	}
}

func BenchmarkRead(b *testing.B) {
	suite := `<testsuite name="shop.CartTest" tests="100">` +
		strings.Repeat(`<testcase classname="shop.CartTest" name="addsAnItemToTheCart" time="0.012"/>`+"\n", 100) + `</testsuite>`
	report := "<testsuites>" + strings.Repeat(suite, 1000) + "</testsuites>"
	b.SetBytes(int64(len(report)))
	b.ReportAllocs()
	for b.Loop() {
		catalog.JUnit().Read(evidence.Origin{}, strings.NewReader(report))
	}
}
