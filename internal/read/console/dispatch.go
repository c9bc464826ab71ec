package console

import "strings"

// A cue describes lines that can matter to a reader while it is idle. Most lines
// of a log matter to none, and this spares them all the readers.
type cue struct {
	// Such a line has one of the starts and one of the ends. An empty list allows any.
	starts, ends []string
	// gap makes the cue stand for every line after two blank ones.
	gap bool
}

func starting(starts ...string) cue { return cue{starts: starts} }
func ending(ends ...string) cue     { return cue{ends: ends} }

func (c cue) ending(ends ...string) cue { return cue{starts: c.starts, ends: ends} }

// anyOf lists each character by itself.
func anyOf(characters string) []string { return strings.Split(characters, "") }

const digits = "0123456789"

// symbol stands for a line that starts beyond ASCII.
var symbol = func() (c cue) {
	for b := 0x80; b <= 0xFF; b++ {
		c.starts = append(c.starts, string([]byte{byte(b)}))
	}
	return c
}()

// cueSet has a bit for each cue, in the order of newReaders.
type cueSet uint64

// cueTable finds the cues that a line may fit, from a few bytes at its ends.
type cueTable struct {
	// head and tail are indexed by the distance from that end of the line, then by the byte there.
	head [3][256]cueSet
	tail [2][256]cueSet
	gap  cueSet
	// reader gives each cue's place in newReaders, and of each reader's cues.
	reader [64]uint8
	of     []cueSet
}

var cued = newCueTable(newReaders(nil))

func newCueTable(readers []reader) *cueTable {
	t := &cueTable{of: make([]cueSet, len(readers))}
	next := 0
	for i, r := range readers {
		for _, c := range r.cues() {
			bit := cueSet(1) << next
			t.reader[next], t.of[i] = uint8(i), t.of[i]|bit
			if next++; c.gap {
				t.gap |= bit
				continue
			}
			allow(t.head[:], bit, c.starts, func(word string, at int) byte { return word[at] })
			allow(t.tail[:], bit, c.ends, func(word string, at int) byte { return word[len(word)-1-at] })
		}
	}
	return t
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

// match returns every cue that the text fits, and perhaps a few more.
func (t *cueTable) match(text []byte) cueSet {
	last := len(text) - 1
	set := t.head[0][text[0]] & t.tail[0][text[last]]
	if last >= 2 {
		set &= t.head[1][text[1]] & t.head[2][text[2]] & t.tail[1][text[last-1]]
	}
	return set
}
