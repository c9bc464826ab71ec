package slash

import (
	"slices"
	"testing"
)

func TestFoldersAreComparedByWholeNames(t *testing.T) {
	t.Parallel()
	for dir, want := range map[string]bool{".": true, "web": true, "web/test": true, "we": false, "test": false} {
		if got := Within("web/test/a.js", dir); got != want {
			t.Errorf("within %s: got %t", dir, got)
		}
	}
	if !Under("web/test/a.js", "spec test") || Under("web/latest/test", "spec test") {
		t.Error("only a folder's whole name counts")
	}
	if got := Ancestry("web/test"); !slices.Equal(got, []string{"web/test", "web", "."}) {
		t.Errorf("got %q", got)
	}
}
