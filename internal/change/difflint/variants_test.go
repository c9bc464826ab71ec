package difflint

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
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
	for _, v := range readVariants(t) {
		if got := kindsBetween(t, v.path, v.before, v.after); got != v.want {
			t.Errorf("%s: got %s, want %s for: %s", v.path, got, v.want, v.edits)
		}
		saved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		if got := kindsBetween(t, v.path, saved(v.before), saved(v.after)); got != v.want {
			t.Errorf("%s as Windows saves it: got %s, want %s for: %s", v.path, got, v.want, v.edits)
		}
	}
}

// A pull request may hold code that does not parse, on either side.
func TestBrokenCodeIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	broken := func(text string) string {
		from := random.IntN(len(text))
		return text[:from] + text[min(len(text), from+1<<random.IntN(9)):]
	}
	for _, v := range readVariants(t) {
		for range *breakages {
			before, after := broken(v.before), broken(v.after)
			kindsBetween(t, v.path, before, after)
			if got := kindsBetween(t, v.path, after, after+"\n"); got != "quiet" {
				t.Errorf("%s: got %s for an empty line after:\n%s", v.path, got, after)
			}
		}
	}
}

var breakages = flag.Int("breakages", 1, "how many broken forms of each variant to try")

type variant struct{ path, before, after, edits, want string }

func readVariants(t *testing.T) (all []variant) {
	t.Helper()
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
			for _, part := range parts[1:] {
				want, edits, _ := strings.Cut(part, "\n")
				all = append(all, variant{file.Name, before, edited(t, before, edits), edits, want})
			}
		}
	}
	return all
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
