package record

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

type files = gittest.Files

func recordIn(tb testing.TB, dir string, argv ...string) receipt.Receipt {
	tb.Helper()
	if _, err := exec.LookPath(argv[0]); err != nil {
		tb.Skipf("needs %s", argv[0])
	}
	recorder := Recorder{Signals: &Signals{}, Tell: tb.Errorf}
	result, err := recorder.Run(tb.Context(), Command{Argv: argv, Dir: dir, Env: os.Environ(), Stdout: io.Discard, Stderr: io.Discard})
	if err != nil {
		tb.Fatal(err)
	}
	stored, err := receipt.Load(result.Path)
	if err != nil {
		tb.Fatal(err)
	}
	return stored
}

const junit = `<testsuite name="s" tests="1"><testcase name="a"/></testsuite>`

func TestWritesAreToldApart(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, files{"app.py": "1", "gone.py": "1", "uv.lock": "1", "junit.xml": "old"})
	r.Write(files{"new.py": "1", ".coverage": "1"})
	got := recordIn(t, r.Dir, "sh", "-c", `mkdir coverage; rm gone.py; echo "$0" > junit.xml
		for f in app.py new.py uv.lock .coverage gen.py coverage/x.js; do echo 2 > $f; done`, junit)
	want := []receipt.Write{
		{Path: ".coverage", Effect: receipt.ByProduct},
		{Path: "app.py", Effect: receipt.Rewritten},
		{Path: "coverage/x.js", Effect: receipt.ByProduct},
		{Path: "gen.py", Effect: receipt.Generated},
		{Path: "gone.py", Effect: receipt.Rewritten},
		{Path: "junit.xml", Effect: receipt.ByProduct},
		{Path: "new.py", Effect: receipt.Rewritten},
		{Path: "uv.lock", Effect: receipt.Updated},
	}
	if diff := cmp.Diff(want, got.End.Wrote); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheRunsOwnReportsAreKept(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, files{".gitignore": "build/\nnode_modules/\n", "sample.xml": junit})
	r.Write(files{
		"named-old.xml": junit, "build/unnamed-old.xml": junit,
		"dated": `<testsuite timestamp="2020-01-01T00:00:00"><testcase name="a"/></testsuite>`,
		"run.sh": `mkdir -p build/test-results node_modules/x testdata; cp dated copied.xml; echo '<coverage/>' > coverage.xml
			for f in new.xml build/test-results/a.xml node_modules/x/a.xml testdata/a.xml; do cp sample.xml $f; done`,
	})
	for _, old := range []string{"named-old.xml", "build/unnamed-old.xml"} {
		if err := os.Chtimes(r.Path(old), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	predates := map[string]bool{}
	for _, report := range recordIn(t, r.Dir, "sh", "run.sh", "--junitxml=named-old.xml", "sample.xml").Reports {
		predates[report.Path] = report.Predates
	}
	want := map[string]bool{"new.xml": false, "build/test-results/a.xml": false, "named-old.xml": true, "copied.xml": true}
	if diff := cmp.Diff(want, predates); diff != "" {
		t.Error(diff)
	}
}

func TestAReceiptSurvivesGitClean(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, files{"a": "a"})
	if got := recordIn(t, r.Dir, "git", "clean", "-fdx"); !got.Succeeded() || got.End.Bytes == 0 {
		t.Errorf("got %+v", got.End)
	}
}
