package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each side edits its own blocks of a file, so the merge is known without a merge tool.
func TestNumbersInMergeFindTheSameLines(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var base, ours, theirs, merged []string
		for block := range rapid.IntRange(1, 8).Draw(t, "blocks") {
			lines := func(kind string, least int) (text []string) {
				for i := range rapid.IntRange(least, 4).Draw(t, kind) {
					text = append(text, fmt.Sprintf("%s %d.%d\n", kind, block, i))
				}
				return text
			}
			old, kept := lines("old", 0), lines("kept", 1)
			own, other := old, old
			var both []string
			if rapid.Bool().Draw(t, "is ours") {
				own = lines("ours", 0)
				both = own
			} else {
				other = lines("theirs", 0)
				both = other
			}
			base, ours = slices.Concat(base, old, kept), slices.Concat(ours, own, kept)
			theirs, merged = slices.Concat(theirs, other, kept), slices.Concat(merged, both, kept)
		}
		got := NumbersInMerge(numbersOf(ours, "ours"), hunksBetween(t, base, ours), hunksBetween(t, base, theirs))
		if want := numbersOf(merged, "ours"); got == nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestEditsThatTouchCannotBeMapped(t *testing.T) {
	t.Parallel()
	base := []string{"a\n", "b\n", "c\n"}
	ours := hunksBetween(t, base, []string{"a\n", "B\n", "c\n"})
	for _, theirs := range [][]string{{"a\n", "B\n", "c\n"}, {"A\n", "b\n", "c\n"}, {"a\n", "b\n", "x\n", "c\n"}} {
		if got := NumbersInMerge([]int{2}, ours, hunksBetween(t, base, theirs)); got != nil {
			t.Errorf("%q: got %v", theirs, got)
		}
	}
}

func numbersOf(lines []string, kind string) (numbers []int) {
	for i, line := range lines {
		if strings.HasPrefix(line, kind) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func hunksBetween(t interface{ Fatal(...any) }, before, after []string) []Hunk {
	hunks, err := ParsePatch(Diff([]byte(strings.Join(before, "")), []byte(strings.Join(after, ""))))
	if err != nil {
		t.Fatal(err)
	}
	return hunks
}
