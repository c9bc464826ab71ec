package tool_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func readLines(table *console.Table, lines []string) []evidence.Execution {
	stream := table.NewStream(evidence.Origin{File: "log"}, new(console.Budget))
	for i, line := range lines {
		stream.Feed([]byte(line), i+1)
	}
	return stream.Close()
}

// awakeTable gives each line to every reader, idle or not.
func awakeTable() *console.Table {
	formats := catalog.Logs()
	for _, format := range formats {
		defer func(cues []console.Cue) { format.Cues = cues }(format.Cues)
		format.Cues = []console.Cue{console.Starting()}
	}
	return console.NewTable(formats)
}

var awake = awakeTable()

func TestCuesHideNoLineThatMatters(t *testing.T) {
	t.Parallel()
	check := func(lines []string) {
		if got, want := readLines(table, lines), readLines(awake, lines); !reflect.DeepEqual(got, want) {
			t.Fatalf("(-awake +cued):\n%s\nof:\n%s", cmp.Diff(want, got), strings.Join(lines, "\n"))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	var all []string
	for _, name := range recorded.Logs() {
		var lines []string
		for line := range strings.Lines(recorded.Log(t, name)) {
			lines = append(lines, strings.Split(string(text.StripEscapes([]byte(strings.TrimRight(line, "\r\n")))), "\r")...)
		}
		// A log that begins in the middle meets idle readers with every kind of line.
		for try := range 6 {
			check(lines[min(try, 1)*random.IntN(len(lines)+1):])
		}
		all = append(all, lines...)
	}
	// Pieces of real runs, spliced at random, put the readers in every state.
	piece := func(at int) []string { return all[at:min(len(all), at+1+random.IntN(25))] }
	tried := map[string]bool{}
	for start, line := range all {
		if shape := strings.Map(withoutDigits, line); !tried[shape] {
			tried[shape] = true
			check(slices.Concat(piece(start), piece(random.IntN(len(all)))))
		}
	}
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}
