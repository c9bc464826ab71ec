package inspect

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
)

// TestRemovals reads testdata/removals.txtar. Each case has files under before/ and after/, and says in
// "want" what becomes of each test that is removed. A file that is only under before/ is deleted.
func TestRemovals(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/removals.txtar")
	if err != nil {
		t.Fatal(err)
	}
	under := func(prefix string) change.MapTree {
		tree := change.MapTree{}
		for _, file := range archive.Files {
			if name, ok := strings.CutPrefix(file.Name, prefix); ok {
				tree[name] = string(file.Data)
			}
		}
		return tree
	}
	for _, file := range archive.Files {
		name, isCase := strings.CutSuffix(file.Name, "/want")
		if !isCase {
			continue
		}
		base, head := under(name+"/before/"), under(name+"/after/")
		facts := analysis.Facts{Change: new(change.Between(base, head))}
		if err := inspectChange(t.Context(), &facts, Trees{Head: head, Base: base}); err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, edit := range facts.Removals {
			fate := map[[2]bool]string{{false, false}: "lost", {false, true}: "doubted", {true, false}: "retired"}
			got.WriteString(edit.Before.Name + ": " + fate[[2]bool{edit.Departure.Explained, edit.Departure.Doubted}] + "\n")
		}
		if got.String() != string(file.Data) {
			t.Errorf("%s: got\n%swant\n%s", name, &got, file.Data)
		}
	}
}
