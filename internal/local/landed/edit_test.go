package landed

import (
	"strings"
	"testing"
)

func TestAnEditIsFoundOnlyInItsPlace(t *testing.T) {
	t.Parallel()
	// Each letter is a line.
	content := func(letters string) []byte { return []byte(strings.Join(strings.Split(letters, ""), "\n") + "\n") }
	for _, test := range []struct {
		name, before, after, version string
		want                         presence
	}{
		{"moved down", "abcdefg", "abcXefg", "123abcXefg", present},
		{"a neighbour changed", "abcdefg", "abcXefg", "abcX1fg", present},
		{"not made", "abcdefg", "abcXefg", "1abcdefg", absent},
		{"written over", "abcdefg", "abcXefg", "abcYefg", unclear},
		{"the same line elsewhere", "abcdefgh", "abcXdefgh", "abcdefgXh", absent},
		{"the same line elsewhere, and the place rewritten", "abcdefgh", "abcXdefgh", "ab12efgXh", unclear},
		{"half of an insertion", "abcdef", "abcXYdef", "abcXdef", unclear},
		{"the new line beside the old", "abcdefg", "abcXefg", "abcXdefg", unclear},
		{"a deletion", "abcdefg", "abcefg", "1abcefg2", present},
		{"a deletion that is only an edit", "abcdefg", "abcefg", "abc1efg", unclear},
		{"a deleted block that ends like the one above", "abcxyzdefxyzghi", "abcxyzghi", "abcxyzghi", present},
		{"a deletion not made", "abcdefg", "abcefg", "abcde1g", absent},
		{"a block that was there already", "abcXdef1abcdef", "abcXdef1abcXdef", "0abcXdef1abcdef", absent},
		{"appended, and more after it", "abc", "abcX", "abcX1", present},
		{"not appended", "abc", "abcX", "1abc", absent},
		{"at the start", "abc", "Xabc", "Xabc1", present},
	} {
		edits, err := editsBetween(content(test.before), content(test.after))
		if err != nil || len(edits) != 1 {
			t.Fatalf("%s: %d edits, %v", test.name, len(edits), err)
		}
		if got := edits[0].in(newText(content(test.version))); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

func TestALastLineWithoutNewlineIsNoPrefix(t *testing.T) {
	t.Parallel()
	edits, err := editsBetween([]byte("a\nb\nv=0"), []byte("a\nb\nv=1"))
	if err != nil || len(edits) != 1 || edits[0].in(newText([]byte("a\nb\nv=12"))) != unclear {
		t.Errorf("got %+v, %v", edits, err)
	}
}
