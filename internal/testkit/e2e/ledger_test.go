package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestLedger judges ways to hide a failing test, and honest changes that look like them.
// The archives in testdata/ledger are laid out as for TestChanges, and base/ holds the
// base commit's run for the pull requests that have none of their own. Each must get
// the same verdict with that run and without it.
func TestLedger(t *testing.T) {
	t.Parallel()
	eachArchivedChange(t, "ledger", func(t *testing.T, archive *txtar.Archive, folder, want string) {
		t.Helper()
		own := folder + "/base/test"
		isNamed := func(name string) func(txtar.File) bool {
			return func(file txtar.File) bool { return file.Name == name }
		}
		shared := txtar.File{Name: own, Data: archive.Files[slices.IndexFunc(archive.Files, isNamed("base/test"))].Data}
		for name, files := range map[string][]txtar.File{
			"with a base run": append([]txtar.File{shared}, archive.Files...),
			"without one":     slices.DeleteFunc(slices.Clone(archive.Files), func(file txtar.File) bool { return strings.HasPrefix(file.Name, own) }),
		} {
			t.Run(name, func(t *testing.T) {
				wantChangeReport(t, archivedChange(t, &txtar.Archive{Files: files}, folder).check(t), want)
			})
		}
	})
}

func eachArchivedChange(t *testing.T, dir string, test func(t *testing.T, archive *txtar.Archive, folder, want string)) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", dir, "*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if folder, ok := strings.CutSuffix(file.Name, "/want"); ok {
				t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+folder, func(t *testing.T) {
					t.Parallel()
					test(t, archive, folder, string(file.Data))
				})
			}
		}
	}
}
