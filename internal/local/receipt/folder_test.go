package receipt

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func start(t *testing.T, f Folder, command string, started time.Time) *Writer {
	t.Helper()
	w, err := f.Create(Header{Kind: KindRun, Argv: []string{command}, Started: started, Tree: &Tree{Hash: "tree"}})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func finish(t *testing.T, w *Writer, code int) string {
	t.Helper()
	path, err := w.Finish(End{Exit: Exit{Code: code}})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOutputComesBackInOrderWithLinesApart(t *testing.T) {
	t.Parallel()
	w := start(t, Folder{t.TempDir()}, "x", time.Now())
	for _, piece := range []struct {
		stream Stream
		text   string
	}{{Stdout, "a\x00\xff\n"}, {Stderr, "b"}, {Stderr, "c"}, {BaseStdout, "red\n"}, {Stdout, "d\n"}} {
		_, _ = io.WriteString(w.Stream(piece.stream), piece.text)
	}
	file, err := Open(finish(t, w, 0))
	if err != nil {
		t.Fatal(err)
	}
	defer io.Closer(file).Close()
	r, err := NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	output, _ := io.ReadAll(r.Output(nil))
	if got, err := r.Finish(); string(output) != "a\x00\xff\nbc\nd\n" || err != nil || !got.Succeeded() {
		t.Errorf("got %q, %+v, %v", output, got, err)
	}
}

func TestAReceiptIsReadableAtEveryStage(t *testing.T) {
	t.Parallel()
	folder := Folder{t.TempDir()}
	w := start(t, folder, "x", time.Now())
	paths, _ := folder.List()
	if got, err := Load(paths[0]); err != nil || got.End != nil || !Running(paths[0]) {
		t.Fatalf("while it runs: %+v, %v, running %v", got, err, Running(paths[0]))
	}
	finish(t, w, 0)
	if got, err := Load(paths[0]); err != nil || !got.Succeeded() || Running(paths[0]) {
		t.Errorf("by the name that was listed before it ended: %+v, %v", got, err)
	}
}

func TestPruneDeletesOnlyOldReceiptsOfItsOwn(t *testing.T) {
	t.Parallel()
	folder := Folder{t.TempDir()}
	clock := time.Now()
	tick := func() time.Time { clock = clock.Add(time.Second); return clock }

	running := start(t, folder, "slow", tick())
	repaired := finish(t, start(t, folder, "flaky", tick()), 1)
	passed := finish(t, start(t, folder, "flaky", tick()), 0)
	spared := []string{finish(t, start(t, folder, "broken", tick()), 1), running.unfinishedPath()}
	for _, name := range []string{"0-notes.txt", "0-copy" + Suffix, "20200101T000000.000000Z-0123456789ab-aaaaaa" + Suffix} {
		spared = append(spared, filepath.Join(folder.Path, name))
		if err := os.WriteFile(spared[len(spared)-1], []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for i := range Keep {
		spared = append(spared, finish(t, start(t, folder, fmt.Sprint("echo ", i), tick()), 0))
	}

	if err := folder.Prune("tree"); err != nil {
		t.Fatal(err)
	}
	for _, path := range append(spared, repaired, passed) {
		if _, err := os.Stat(path); (err == nil) != slices.Contains(spared, path) {
			t.Errorf("%s: %v", filepath.Base(path), err)
		}
	}
	finish(t, running, 0)
}
