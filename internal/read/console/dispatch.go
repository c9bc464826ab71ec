package console

import (
	"slices"
	"strings"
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

// Table finds the formats that a line may matter to. It holds any number of them.
type Table struct {
	formats []*Format
	banks   []*bank
}

// cueSet has a bit for each cue of one bank.
type cueSet uint64

const bankSize = 64

// bank finds the cues that a line may fit, from a few bytes at its ends.
type bank struct {
	// head and tail are indexed by the distance from that end of the line, then by the byte there.
	head [3][256]cueSet
	tail [2][256]cueSet
	gap  cueSet
	// owners gives, for each cue, its format's place in the table and all of that format's cues.
	owners []cueOwner
}

type cueOwner struct {
	format int
	cues   cueSet
}

// NewTable prepares formats for reading. Those of one Turn keep their order.
func NewTable(formats []*Format) *Table {
	t := &Table{formats: slices.SortedStableFunc(slices.Values(formats), func(a, b *Format) int { return int(a.Turn - b.Turn) })}
	for i, format := range t.formats {
		if n := len(t.banks); n == 0 || len(t.banks[n-1].owners)+len(format.Cues) > bankSize {
			t.banks = append(t.banks, new(bank))
		}
		t.banks[len(t.banks)-1].add(i, format.Cues)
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

func (b *bank) add(format int, cues []Cue) {
	owner := cueOwner{format: format}
	for i, c := range cues {
		// Cues that share a bit wake their reader a little more often, which does no harm.
		bit := cueSet(1) << (len(b.owners) + i%bankSize)
		if owner.cues |= bit; c.Gap {
			b.gap |= bit
			continue
		}
		allow(b.head[:], bit, c.starts, func(word string, at int) byte { return word[at] })
		allow(b.tail[:], bit, c.ends, func(word string, at int) byte { return word[len(word)-1-at] })
	}
	b.owners = append(b.owners, slices.Repeat([]cueOwner{owner}, len(cues))...)
}

// allow sets the bit for each word's bytes, and for any byte past the shortest word.
func allow(rows [][256]cueSet, bit cueSet, words []string, byteAt func(word string, at int) byte) {
	for at := range rows {
		open := len(words) == 0
		for _, word := range words {
			if open = open || at >= len(word); !open {
				rows[at][byteAt(word, at)] |= bit
			}
		}
		for b := 0; open && b < len(rows[at]); b++ {
			rows[at][b] |= bit
		}
	}
}

// match returns every cue that the line fits, and perhaps a few more.
func (b *bank) match(l *Line) cueSet {
	text, last := l.Text, len(l.Text)-1
	set := b.head[0][text[0]] & b.tail[0][text[last]]
	if last >= 2 {
		set &= b.head[1][text[1]] & b.head[2][text[2]] & b.tail[1][text[last-1]]
	}
	if l.Gap >= 2 {
		set |= b.gap
	}
	return set
}
