package difflint

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Each section of these archives is named by a path. It holds that file, and then edits
// of it, each under the kinds of sign that it must give:
//
//	=== loosened
//	old text ==> new text
//
// "\n" is a line break in either text. Without an old text, the new one is appended.
func TestVariants(t *testing.T) {
	names, err := filepath.Glob("testdata/variants/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			parts := strings.Split(string(file.Data), "\n=== ")
			before := parts[0] + "\n"
			for _, variant := range parts[1:] {
				want, edits, _ := strings.Cut(variant, "\n")
				if got := kindsBetween(t, file.Name, before, edited(t, before, edits)); got != want {
					t.Errorf("%s: got %s, want %s for: %s", file.Name, got, want, edits)
				}
			}
		}
	}
}

func edited(t *testing.T, text, edits string) string {
	t.Helper()
	for edit := range strings.Lines(edits) {
		was, now, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(edit, "\n"), `\n`, "\n"), "==>")
		switch was, now = strings.TrimSuffix(was, " "), strings.TrimPrefix(now, " "); {
		case was == "":
			text += now + "\n"
		case strings.Contains(text, was):
			text = strings.ReplaceAll(text, was, now)
		default:
			t.Errorf("no %q to replace", was)
		}
	}
	return text
}

func kindsBetween(t *testing.T, path, before, after string) string {
	t.Helper()
	signs := signsBetween(t, change.MapTree{path: before}, change.MapTree{path: after}, math.MaxInt)
	kinds := list.Map(signs, func(sign string) string { return strings.Fields(sign)[1] })
	slices.Sort(kinds)
	return cmp.Or(strings.Join(slices.Compact(kinds), " "), "quiet")
}
