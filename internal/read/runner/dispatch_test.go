package runner

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
)

// readAwake shows each line to every reader, idle or not.
func readAwake(lines []string) []evidence.Execution {
	stream := NewStream(evidence.Origin{File: "log"})
	for i, line := range lines {
		for _, set := range cued.of {
			stream.busy |= set
		}
		stream.Feed([]byte(line), i+1)
	}
	return stream.Close()
}

func TestCuesHideNoLineThatMatters(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range recordingNames(t) {
		var lines []string
		for line := range strings.Lines(recording(t, name)) {
			lines = append(lines, strings.Split(string(text.StripEscapes([]byte(strings.TrimRight(line, "\r\n")))), "\r")...)
		}
		// A log that begins in the middle meets idle readers with every kind of line.
		for try := range 12 {
			rest := lines[min(try, 1)*random.IntN(len(lines)+1):]
			stream := NewStream(evidence.Origin{File: "log"})
			for i, line := range rest {
				stream.Feed([]byte(line), i+1)
			}
			if diff := cmp.Diff(readAwake(rest), stream.Close()); diff != "" {
				t.Fatalf("%s without its first %d lines (-awake +cued):\n%s", name, len(lines)-len(rest), diff)
			}
		}
	}
}
