package change

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestParsePatchNumbersLines(t *testing.T) {
	t.Parallel()
	got, err := ParsePatch("@@ -2,2 +2,2 @@ func f() {\n a\n--- b\n\\ No newline at end of file\n+c\n@@ -9,0 +10 @@\n+@@ d")
	want := []Hunk{
		{OldStart: 2, NewStart: 2, Lines: []Line{{Context, 2, 2, "a"}, {Deletion, 3, 3, "-- b"}, {Addition, 4, 3, "c"}}},
		{OldStart: 10, NewStart: 10, Lines: []Line{{Addition, 10, 10, "@@ d"}}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
}

func TestParsePatchRejectsDamage(t *testing.T) {
	t.Parallel()
	for _, patch := range []string{"a", "@@ -1,2 +1,2 @@\n a", "@@ -1 +1 @@\n-a\n-b", "@@ -1 +1 @@\n?a"} {
		if _, err := ParsePatch(patch); err == nil {
			t.Errorf("want an error for %q", patch)
		}
	}
}

func TestPatchAppliesBothWays(t *testing.T) {
	t.Parallel()
	content := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\r\n", "\n", "@@ c\n", "+d\n", "\\e\n"}), 0, 40),
		func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		before, after := content.Draw(t, "before"), content.Draw(t, "after")
		if before == after {
			return
		}
		file := File{Patch: Diff([]byte(before), []byte(after))}
		if got, ok := file.Before([]byte(after)); !ok || string(got) != before {
			t.Errorf("Before = %q, %v", got, ok)
		}
		if got, ok := file.After([]byte(before)); !ok || string(got) != after {
			t.Errorf("After = %q, %v", got, ok)
		}
	})
}

func TestBeforeRefusesAnotherFile(t *testing.T) {
	t.Parallel()
	for _, file := range []File{{}, {Patch: "@@ -1 +1 @@\n-a\n+b"}, {Patch: "@@ -7 +7 @@\n-a\n+c"}} {
		if got, ok := file.Before([]byte("c\n")); ok {
			t.Errorf("patch %q gave %q", file.Patch, got)
		}
	}
}

func TestBetween(t *testing.T) {
	t.Parallel()
	got := Between(MapTree{"same": "s\n", "edit": "a\n", "old": "m\n", "gone": "g\n"},
		MapTree{"same": "s\n", "edit": "b\n", "moved": "m\n", "new": "n\n"})
	want := []File{
		{Path: "edit", Status: Modified, Patch: "@@ -1,1 +1,1 @@\n-a\n+b\n"},
		{Path: "moved", OldPath: "old", Status: Renamed},
		{Path: "new", Status: Added, Patch: "@@ -0,0 +1,1 @@\n+n\n"},
		{Path: "gone", Status: Removed, Patch: "@@ -1,1 +0,0 @@\n-g\n"},
	}
	if diff := cmp.Diff(want, got.Files); diff != "" {
		t.Error(diff)
	}
}

func TestMapTreeHasNoSuchFile(t *testing.T) {
	t.Parallel()
	if _, err := (MapTree{}).Read(t.Context(), "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("@@ -1,2 +1,2 @@\n a\n-b\n+c", "a\nc\n")
	f.Fuzz(func(t *testing.T, patch, after string) {
		_, err := ParsePatch(patch)
		if _, ok := (File{Patch: patch}).Before([]byte(after)); ok && err != nil {
			t.Errorf("applied a patch that does not parse: %v", err)
		}
	})
}
