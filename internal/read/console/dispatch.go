package console

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// Format is one way in which a runner prints its results.
type Format struct {
	// Cues describe the lines that matter to an idle Reader. Most lines of a log
	// fit no format's, and so reach no Reader at all.
	Cues []Cue
	Turn Turn
	New  func(*Sink) Reader
}

// Turn orders the readers that want one line. Where two runners print alike, the
// one that can tell its own lines by their context must come first.
type Turn int8

// First is for lines that cannot be mistaken, Early for a runner that frames what its
// tests print, and Late for lines as bare as "OK".
const (
	First Turn = iota - 2
	Early
	Usual
	Late
)

// Cue describes lines by how they start and end, without the space around them.
type Cue struct {
	// Such a line has one of the starts and one of the ends. An empty list allows any.
	starts, ends []string
	// Gap makes the cue stand for every line after two blank ones.
	Gap bool
}

// Starting describes the lines that have one of these starts.
func Starting(starts ...string) Cue { return Cue{starts: starts} }

// Ending describes the lines that have one of these ends.
func Ending(ends ...string) Cue { return Cue{ends: ends} }

// Ending narrows a cue to the lines that have one of these ends.
func (c Cue) Ending(ends ...string) Cue { return Cue{starts: c.starts, ends: ends} }

// AnyOf lists each character by itself.
func AnyOf(characters string) []string { return strings.Split(characters, "") }

// Digit stands for a line that starts with a number, and Symbol for one that starts beyond ASCII.
var (
	Digit  = Starting(AnyOf("0123456789")...)
	Symbol = func() (c Cue) {
		for b := 0x80; b <= 0xFF; b++ {
			c.starts = append(c.starts, string([]byte{byte(b)}))
		}
		return c
	}()
)

// Table finds the formats that a line may matter to. What a line costs depends
// on the cues that share its first or last byte, not on the number of formats.
type Table struct {
	formats []*Format
	// byStart holds the cues that have a start, by its first byte, and byEnd the others, by their last.
	byStart, byEnd [256]*shelf
	// always holds the formats that want any line, and afterGap those with a Gap cue.
	always, afterGap formatSet
}

// formatSet has a bit for each format of a table. Unlike an array, it stays in registers.
type formatSet struct{ low, high uint64 }

const maxFormats = 128

func only(format int) formatSet {
	if format < 64 {
		return formatSet{low: 1 << format}
	}
	return formatSet{high: 1 << (format - 64)}
}

func (s formatSet) or(t formatSet) formatSet { return formatSet{s.low | t.low, s.high | t.high} }

// NewTable prepares formats for reading. Those of one Turn keep their order.
func NewTable(formats []*Format) *Table {
	if len(formats) > maxFormats {
		panic("console: there are more formats than a formatSet has bits")
	}
	t := &Table{formats: slices.SortedStableFunc(slices.Values(formats), func(a, b *Format) int { return int(a.Turn - b.Turn) })}
	for i, format := range t.formats {
		for _, cue := range format.Cues {
			t.add(only(i), cue)
		}
	}
	return t
}

// With returns a table that also has these formats.
func (t *Table) With(formats []*Format) *Table {
	if len(formats) == 0 {
		return t
	}
	return NewTable(slices.Concat(t.formats, formats))
}

func (t *Table) add(format formatSet, c Cue) {
	allowsAny := func(words []string) bool { return len(words) == 0 || slices.Contains(words, "") }
	switch {
	case c.Gap:
		t.afterGap = t.afterGap.or(format)
	case !allowsAny(c.starts):
		ends := list.Map(c.ends, endOf)
		for _, word := range c.starts {
			shelve(&t.byStart[word[0]], probe{startOf(word), ends, format})
		}
	case !allowsAny(c.ends):
		for _, word := range c.ends {
			shelve(&t.byEnd[word[len(word)-1]], probe{ends: []edge{endOf(word)}, format: format})
		}
	default:
		t.always = t.always.or(format)
	}
}
