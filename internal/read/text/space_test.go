package text

import (
	"bytes"
	"testing"
)

func FuzzIndexSpace(f *testing.F) {
	for _, seed := range []string{"", " ", "a b", "1234567 9", "12345678 0", "!!! !!!!", "\xa0\x00!\x1f \x21  ", "no_space_at_all"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		if got, want := IndexSpace(line), bytes.IndexByte(line, ' '); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	})
}
