package prove

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/read"
)

func recorded(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestNoReaderTakesTheRedHalf(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("../../tool/*/testdata/*/*/output.log")
	if len(paths) == 0 {
		t.Fatal("no recorded runs")
	}
	for _, path := range paths {
		var shown bytes.Buffer
		p := newPrefixer(&shown)
		for piece := range slices.Chunk(append(recorded(t, path), "x\r##[error]Process completed with exit code 1."...), 100) {
			_, _ = p.Write(piece)
		}
		_ = p.Close()
		if strings.Contains(shown.String(), "##[") {
			t.Errorf("%s: a workflow command gets through", path)
		}
		// A task runner, a container or a clock may put its own text in front.
		for _, outer := range []string{"", "api:test: ", "api-1  | ", "[0] ", "#12 3.456 ", "10:01:02 "} {
			log := outer + strings.ReplaceAll(strings.TrimSuffix(shown.String(), "\n"), "\n", "\n"+outer)
			if set := read.Log(evidence.Origin{}, strings.NewReader(log)); len(set.Executions)+len(set.TaskRuns)+len(set.Steps) > 0 {
				t.Errorf("behind %q, %s still reads as a runner's or a task's output", outer, path)
			}
		}
	}
}

func halfOf(code int, output string) half {
	h := half{exit: receipt.Exit{Code: code}, executions: read.Log(evidence.Origin{}, strings.NewReader(output)).Executions}
	h.errors = tallyOf(strings.SplitSeq(output, "\n"), h.executions, func(name missingName) bool { return strings.HasPrefix(name.word, "new") })
	return h
}

func TestJudge(t *testing.T) {
	t.Parallel()
	const (
		passed  = ".    [100%]\n1 passed in 0.01s\n"
		summary = "=========================== short test summary info ============================\n"
	)
	failed := func(detail, message string) string {
		return "F    [100%]\n" + detail + "\n" + summary + "FAILED tests/test_a.py::test_a" + message + "\n1 failed in 0.01s\n"
	}
	for name, test := range map[string]struct {
		red, green half
		want       string
	}{
		"an assertion":                 {halfOf(1, failed("", " - assert 1 == 2")), halfOf(0, passed), proven},
		"a crash":                      {halfOf(1, failed("", " - ZeroDivisionError: division by zero")), halfOf(0, passed), proven},
		"a failure behind a pipe":      {halfOf(0, failed("", " - assert 1 == 2")), halfOf(0, passed), proven},
		"an assertion about imports":   {halfOf(1, failed("", " - assert 'ImportError' in ''")), halfOf(0, passed), proven},
		"an import in the test":        {halfOf(1, failed("", " - ModuleNotFoundError: No module named 'x'")), halfOf(0, passed), inconclusive},
		"the same, cut short":          {halfOf(1, failed("E   ModuleNotFoundError: No module named 'x'", " - Modu...")), halfOf(0, passed), inconclusive},
		"a method that the base lacks": {halfOf(1, failed("", " - AttributeError: 'Cart' object has no attribute 'new_total'")), halfOf(0, passed), inconclusive},
		"that, cut short and alone":    {halfOf(1, failed("", " - AttributeError: 'Cart' obj...")), halfOf(0, passed), inconclusive},
		"a name that the code misses":  {halfOf(1, failed("E   NameError: name 'log' is not defined", " - NameError: name ...")), halfOf(0, passed), proven},
		"that, as it is loaded":        {halfOf(2, "E   NameError: name 'log' is not defined\n"+summary+"ERROR tests/test_a.py\n1 error in 0.01s\n"), halfOf(0, passed), proven},
		"a script's crash":             {halfOf(1, "TypeError: s.trim is not a function\n"), halfOf(0, ""), proven},
		"a script's new function":      {halfOf(1, "TypeError: (0 , _lib.newRate) is not a function\n"), halfOf(0, ""), inconclusive},
		"input that does not parse":    {halfOf(1, "SyntaxError: Unexpected end of JSON input\n"), halfOf(0, ""), proven},
		"a script's new file":          {halfOf(2, "sh: 0: cannot open ./new.sh: No such file\n"), halfOf(0, ""), inconclusive},
		"a file that the code misses":  {halfOf(1, "cat: rates.txt: No such file or directory\n"), halfOf(0, ""), proven},
		"one error for two unnamed tests": {
			halfOf(1, "FF    [100%]\nE   AttributeError: 'Cart' object has no attribute 'new_total'\n2 failed in 0.01s\n"), halfOf(0, passed), inconclusive,
		},
		"a collection error":         {halfOf(2, summary+"ERROR tests/test_a.py\n1 error in 0.01s\n"), halfOf(0, passed), inconclusive},
		"a runner that never starts": {halfOf(4, "ERROR: usage\n"), halfOf(0, passed), inconclusive},
		"red on both sides":          {halfOf(1, failed("", "")), halfOf(1, failed("", "")), inconclusive},
		"green by skipping":          {halfOf(1, failed("", "")), halfOf(0, "s    [100%]\n1 skipped in 0.01s\n"), inconclusive},
		"one skipped, and another passed": {
			halfOf(1, ".F    [100%]\n"+summary+"FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed, 1 passed in 0.01s\n"),
			halfOf(0, ".s    [100%]\n1 passed, 1 skipped in 0.01s\n"), inconclusive,
		},
		"green on both sides":      {halfOf(0, passed), halfOf(0, passed), neverRed},
		"a script":                 {halfOf(1, "total is -1\n"), halfOf(0, ""), proven},
		"a script's import":        {halfOf(1, "Error: Cannot find module './new'\n"), halfOf(0, ""), inconclusive},
		"a script that was killed": {half{exit: receipt.Exit{Code: 137, Signal: "SIGKILL"}}, halfOf(0, ""), inconclusive},
	} {
		if got := judge(test.red, test.green); got.Result != test.want {
			t.Errorf("%s: got %+v, want %s", name, got, test.want)
		}
	}
}

func TestRelocateTakesWholePathsOnly(t *testing.T) {
	t.Parallel()
	box := &sandbox{root: "/tmp/$box", origin: pathPattern([]string{"/src/app"})}
	for text, want := range map[string]string{
		"/src/app":                            "/tmp/$box",
		"--rootdir=/src/app/api":              "--rootdir=/tmp/$box/api",
		"PATH=/src/app:/src/app/bin:/src/app": "PATH=/tmp/$box:/tmp/$box/bin:/tmp/$box",
		"cd '/src/app' && cc -I/src/app/x":    "cd '/tmp/$box' && cc -I/tmp/$box/x",
		"file:///src/app/x":                   "file:///tmp/$box/x",
		"/src/app2 /src/app-old /usr/src/app": "/src/app2 /src/app-old /usr/src/app",
	} {
		if got := box.relocate(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
