package read

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
)

// BenchmarkLog reads logs of 32 MiB. Where sed is installed, "x-sed" is how
// many times faster that is than sed stripping the colour from the same file.
func BenchmarkLog(b *testing.B) {
	const stamp = "2026-10-25T13:39:43.1785672Z "
	recorded := func(name string) string {
		data, err := os.ReadFile(filepath.Join("../../testdata/runs", name, "output.log"))
		must(err)
		return string(data)
	}
	numbered := func(format string) string {
		var out strings.Builder
		for i := range 1000 {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	for _, shape := range []struct{ name, lines string }{
		{"turbo", recorded("turbo/incident")},
		{"turbo-grouped", recorded("turbo/incident-github")},
		{"turbo-json", recorded("turbo/ndjson")},
		{"pytest-verbose", numbered("tests/test_api.py::test_case[%d] \x1b[32mPASSED\x1b[0m\x1b[32m      [ 42%%]\x1b[0m\n")},
		{"go-verbose", numbered("=== RUN   TestCase/%[1]d\n    --- PASS: TestCase/%[1]d (0.00s)\n")},
		{"no-colour", numbered("[INFO] request %[1]d served in 12 ms\nnpm warn deprecated left-pad@1.%[1]d: use padStart\n")},
		{"long-lines", strings.Repeat("\x1b[32m·\x1b[39m", 1<<18) + "\n"},
	} {
		b.Run(shape.name, func(b *testing.B) {
			unit := stamp + strings.ReplaceAll(strings.TrimSuffix(shape.lines, "\n"), "\n", "\n"+stamp) + "\n"
			log := bytes.Repeat([]byte(unit), 32<<20/len(unit))
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				Log(evidence.Origin{}, bytes.NewReader(log))
			}
			if sed := timeSed(b, log); sed > 0 {
				b.ReportMetric(sed.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "x-sed")
			}
		})
	}
}

func timeSed(b *testing.B, log []byte) time.Duration {
	b.Helper()
	path := filepath.Join(b.TempDir(), "log")
	must(os.WriteFile(path, log, 0o644))
	sed := exec.CommandContext(b.Context(), "sed", "s/\x1b\\[[0-9;]*m//g", path)
	started := time.Now()
	if sed.Run() != nil {
		return 0
	}
	return time.Since(started)
}
