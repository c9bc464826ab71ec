package runner

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Pieces of real runs, spliced at random, put the readers in every state.
func TestCuesHideNoLineThatMatters(t *testing.T) {
	t.Parallel()
	var lines [][]byte
	for _, pattern := range []string{"../../../testdata/runs/*/*/output.log", "testdata/*.*", "testdata/*/*.*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for line := range bytes.Lines(data) {
				lines = append(lines, text.StripEscapes(line))
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for start := range lines {
		spared, all := NewStream(evidence.Origin{}), NewStream(evidence.Origin{})
		var fed [][]byte
		for _, at := range []int{start, random.IntN(len(lines))} {
			fed = append(fed, lines[at:min(len(lines), at+1+random.IntN(25))]...)
		}
		for i, line := range fed {
			spared.Feed(line, i+1)
			all.busy = 1<<len(all.readers) - 1
			all.Feed(line, i+1)
		}
		if got, want := spared.Close(), all.Close(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v\nof:\n%s", got, want, bytes.Join(fed, nil))
		}
	}
}
