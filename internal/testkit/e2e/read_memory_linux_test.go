package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// zipBomb unpacks to 128 MiB of one line.
func zipBomb(t *testing.T) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	entry, err := archive.Create("test.log")
	for chunk, i := strings.Repeat("x", 1<<20), 0; i < 128 && err == nil; i++ {
		_, err = io.WriteString(entry, chunk)
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("cannot make the archive:", err)
	}
	return out.String()
}

// readUnderCap runs read with less writable memory than its input takes.
func readUnderCap(t *testing.T, stdin io.Reader) string {
	t.Helper()
	cmd := invocation{env: []string{"GOMAXPROCS=2"}}.command(t, "read", "-")
	capped := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -d 200000 && exec "$@"`, "sh"}, cmd.Args...)...)
	capped.Env, capped.Stdin = cmd.Env, stdin
	out, _ := capped.CombinedOutput()
	return string(out)
}

func TestReadStopsAtAZipBomb(t *testing.T) {
	t.Parallel()
	wantContains(t, readUnderCap(t, strings.NewReader(zipBomb(t))), "evidence-unreadable", "500 times")
}

func TestReadStreamsALineLargerThanItsMemory(t *testing.T) {
	t.Parallel()
	var parts []io.Reader
	for chunk := strings.Repeat("x", 1<<20); len(parts) < 256; {
		parts = append(parts, strings.NewReader(chunk))
	}
	parts = append(parts, strings.NewReader(turboRecording(t, "incident-tail/output.log")))
	wantContains(t, readUnderCap(t, io.MultiReader(parts...)), "33 of 41")
}
