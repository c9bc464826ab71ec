package console_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// listener is always idle, and tells when it is woken.
type listener func()

func (l listener) Feed(*console.Line) bool { l(); return false }
func (listener) Idle() bool                { return true }
func (listener) Close()                    {}

func TestALineWakesOnlyTheFormatsThatItFits(t *testing.T) {
	t.Parallel()
	cues := []console.Cue{
		console.Starting("ok", "[INFO] Running "), console.Ending("passed", ")"), console.Digit.Ending("s"), console.Symbol, {Gap: true},
	}
	for i := len(cues); i < 120; i++ {
		cues = append(cues, console.Starting(fmt.Sprintf("run %d:", i)))
	}
	var woken []int
	var formats []*console.Format
	for i, cue := range cues {
		formats = append(formats, &console.Format{Cues: []console.Cue{cue}, New: func(*console.Sink) console.Reader {
			return listener(func() { woken = append(woken, i) })
		}})
	}
	stream := console.NewTable(formats).NewStream(evidence.Origin{}, new(console.Budget))
	for _, c := range []struct {
		line string
		want []int
	}{
		{"ok", []int{0}},
		{"o", nil},
		{")", []int{1}},
		{"  ok 1 (passed) ", []int{0, 1}},
		{"assed", nil},
		{"[INFO] Running CartTest", []int{0}},
		{"[INFO] Building", nil},
		{"3 in 1s", []int{2}},
		{"3 in 1m", nil},
		{"✓ adds", []int{3}},
		{"run 119: passed", []int{1, 119}},
		{"", nil},
		{"", nil},
		{"text", []int{4}},
	} {
		woken = nil
		if stream.Feed([]byte(c.line), 1); !slices.Equal(woken, c.want) {
			t.Errorf("%q woke %v, want %v", c.line, woken, c.want)
		}
	}
}
