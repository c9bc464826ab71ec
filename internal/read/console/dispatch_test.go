package console

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// readLines feeds a stream. With awake set, each line goes to every reader, idle or not.
func readLines(lines []string, awake bool) []evidence.Execution {
	stream := NewStream(evidence.Origin{File: "log"})
	for i, line := range lines {
		for _, set := range cued.of {
			if awake {
				stream.busy |= set
			}
		}
		stream.Feed([]byte(line), i+1)
	}
	return stream.Close()
}

func TestCuesHideNoLineThatMatters(t *testing.T) {
	t.Parallel()
	check := func(lines []string) {
		if got, want := readLines(lines, false), readLines(lines, true); !reflect.DeepEqual(got, want) {
			t.Fatalf("(-awake +cued):\n%s\nof:\n%s", cmp.Diff(want, got), strings.Join(lines, "\n"))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	var all []string
	for _, name := range recorded.Names("") {
		var lines []string
		for line := range strings.Lines(recorded.Log(t, name)) {
			lines = append(lines, strings.Split(string(text.StripEscapes([]byte(strings.TrimRight(line, "\r\n")))), "\r")...)
		}
		// A log that begins in the middle meets idle readers with every kind of line.
		for try := range 12 {
			check(lines[min(try, 1)*random.IntN(len(lines)+1):])
		}
		all = append(all, lines...)
	}
	// Pieces of real runs, spliced at random, put the readers in every state.
	piece := func(at int) []string { return all[at:min(len(all), at+1+random.IntN(25))] }
	for start := range all {
		check(slices.Concat(piece(start), piece(random.IntN(len(all)))))
	}
}
