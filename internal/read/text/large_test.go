package text

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

// A large buffer is filled directly, and characters and marks fall across its end.
func TestDecodeIntoALargeBuffer(t *testing.T) {
	t.Parallel()
	const times = 30_000
	for in, want := range map[string]string{"a✓b": "a✓b", "ab\uFEFF✓cde": "ab✓cde", "✓ caf\xe9 a": "✓ café a"} {
		var got bytes.Buffer
		if _, err := io.CopyBuffer(struct{ io.Writer }{&got}, struct{ io.Reader }{Decode(strings.NewReader(strings.Repeat(in, times)))}, make([]byte, chunkSize+5)); err != nil {
			t.Fatal(err)
		}
		if got.String() != strings.Repeat(want, times) {
			t.Errorf("%q came out changed", in)
		}
	}
}
