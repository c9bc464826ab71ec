package console

import (
	"encoding/binary"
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
	byStart, byEnd [256][]probe
	// always holds the formats that want any line, and afterGap those with a Gap cue.
	always, afterGap formatSet
}

// formatSet has a bit for each format of a table.
type formatSet [2]uint64

const maxFormats = 64 * len(formatSet{})

func (s *formatSet) add(format int) { s[uint(format)/64%uint(len(s))] |= 1 << (uint(format) % 64) }

// probe is one start of a cue, or one end of a cue that has no start.
type probe struct {
	edge edge
	// ends are those that must go with the start.
	ends   []edge
	format int
}

// edge is up to eight bytes at one end of a text. The rest of a longer word is not compared.
type edge struct{ bytes, mask uint64 }

const edgeSize = 8

func (e edge) fits(bytes uint64) bool { return bytes&e.mask == e.bytes }

func startOf(word string) edge {
	first, _ := edgesOf([]byte(word))
	return edge{first, ^uint64(0) >> (8 * max(0, edgeSize-len(word)))}
}

func endOf(word string) edge {
	_, last := edgesOf([]byte(word))
	return edge{last, ^uint64(0) << (8 * max(0, edgeSize-len(word)))}
}

func edgesOf(text []byte) (first, last uint64) {
	if len(text) >= edgeSize {
		return binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[len(text)-edgeSize:])
	}
	for i, b := range text {
		first |= uint64(b) << (8 * i)
	}
	return first, first << (8 * (edgeSize - len(text)))
}

// NewTable prepares formats for reading. Those of one Turn keep their order.
func NewTable(formats []*Format) *Table {
	if len(formats) > maxFormats {
		panic("console: there are more formats than a formatSet has bits")
	}
	t := &Table{formats: slices.SortedStableFunc(slices.Values(formats), func(a, b *Format) int { return int(a.Turn - b.Turn) })}
	for i, format := range t.formats {
		for _, cue := range format.Cues {
			t.add(i, cue)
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

func (t *Table) add(format int, c Cue) {
	allowsAny := func(words []string) bool { return len(words) == 0 || slices.Contains(words, "") }
	switch {
	case c.Gap:
		t.afterGap.add(format)
	case !allowsAny(c.starts):
		ends := list.Map(c.ends, endOf)
		for _, word := range c.starts {
			t.byStart[word[0]] = append(t.byStart[word[0]], probe{startOf(word), ends, format})
		}
	case !allowsAny(c.ends):
		for _, word := range c.ends {
			last := word[len(word)-1]
			t.byEnd[last] = append(t.byEnd[last], probe{edge: endOf(word), format: format})
		}
	default:
		t.always.add(format)
	}
}

// match adds the formats with a start or an end that the line has.
func (t *Table) match(text []byte, set *formatSet) {
	first, last := edgesOf(text)
	starts := t.byStart[byte(first)]
	for i := range starts {
		if p := &starts[i]; p.edge.fits(first) && p.endFits(last) {
			set.add(p.format)
		}
	}
	ends := t.byEnd[last>>56]
	for i := range ends {
		if p := &ends[i]; p.edge.fits(last) {
			set.add(p.format)
		}
	}
}

func (p *probe) endFits(last uint64) bool {
	for _, end := range p.ends {
		if end.fits(last) {
			return true
		}
	}
	return len(p.ends) == 0
}
