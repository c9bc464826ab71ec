package text

import (
	"bytes"
	"errors"
	"io"
)

const (
	// MaxLine is the most bytes that are kept of one line. A longer line loses
	// its middle: prefixes stand at the start, and a banner may be glued to the end.
	MaxLine  = 128 << 10
	keptHead = MaxLine / 4
	keptTail = MaxLine / 4
)

// Line is a line without its terminator.
type Line struct {
	Text   []byte
	Number int
	// The flags are unset for a line that surely has no such byte.
	escapes, carets, stars bool
}

// MayHaveStars is false for most lines that hold no "*".
func (l *Line) MayHaveStars() bool { return l.stars }

// Strip is StripEscapes for a part of Text. It is faster, as most lines need no search.
func (l *Line) Strip(part []byte) []byte {
	if l.escapes {
		part = stripTerminal(part)
	}
	if l.carets {
		part = stripCarets(part)
	}
	return part
}

// EachLine calls visit with every line of r, in bounded memory. visit may change
// the line's text but must not keep it.
//
// A bare carriage return also ends a line, as a progress bar means it to. Such
// pieces share one number, unless the text has no other kind of line ending.
func EachLine(r io.Reader, visit func(*Line)) error {
	s := splitter{visit: visit, line: Line{Number: 1}}
	buffer := make([]byte, MaxLine)
	held := 0
	for {
		n, err := r.Read(buffer[held:])
		rest := s.split(buffer[:held+n], held)
		s.line.escapes, s.line.carets, s.line.stars = true, true, true
		if err != nil {
			if len(rest) > 0 {
				s.emit(rest)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if len(rest) == len(buffer) {
			rest = s.shorten(rest)
		}
		if len(rest) != held+n {
			copy(buffer, rest)
		}
		held = len(rest)
	}
}

type splitter struct {
	visit func(*Line)
	line  Line
	// sawFeed is set once a line feed has ended a line.
	sawFeed bool
}

// split emits the whole lines in data and returns the rest. The first searched
// bytes are known to hold no line feed.
func (s *splitter) split(data []byte, searched int) []byte {
	// Each rare byte is sought once up to its next place, not once in each line.
	start, nextEscape, nextCaret, nextStar, nextReturn := 0, -1, -1, -1, -1
	for end := find(data, searched, '\n'); end < len(data); end = find(data, start, '\n') {
		if nextEscape < start {
			nextEscape = find(data, start, escape)
		}
		if nextCaret < start {
			nextCaret = find(data, start, '^')
		}
		if nextStar < start {
			nextStar = find(data, start, '*')
		}
		if nextReturn < start {
			nextReturn = find(data, start, '\r')
		}
		s.sawFeed, s.line.escapes, s.line.carets, s.line.stars = true, nextEscape < end, nextCaret < end, nextStar < end
		if last := min(end, nextReturn); last >= end-1 {
			s.line.Text = data[start:last:last]
			s.visit(&s.line)
		} else {
			s.emit(data[start:end:end])
		}
		s.line.Number++
		start = end + 1
	}
	return data[start:]
}

// find returns the next place of b, or the length of data.
func find(data []byte, from int, b byte) int {
	if at := bytes.IndexByte(data[from:], b); at >= 0 {
		return from + at
	}
	return len(data)
}

// emit visits the pieces of a line that may hold carriage returns.
func (s *splitter) emit(line []byte) {
	s.line.Text = s.emitPieces(bytes.TrimRight(line, "\r"))
	s.visit(&s.line)
}

// emitPieces visits what ends in a carriage return, and returns the rest.
func (s *splitter) emitPieces(line []byte) []byte {
	for {
		end := bytes.IndexByte(line, '\r')
		if end < 0 {
			return line
		}
		s.line.Text = line[:end:end]
		s.visit(&s.line)
		if !s.sawFeed {
			s.line.Number++
		}
		line = line[end+1:]
	}
}

// shorten makes room in a full buffer that holds no line feed.
func (s *splitter) shorten(full []byte) []byte {
	if rest := s.emitPieces(full); len(rest) < len(full) {
		return rest
	}
	head := wholeCharacters(full[:keptHead])
	tail := bytes.TrimLeftFunc(full[len(full)-keptTail:], func(r rune) bool { return r == '\uFFFD' })
	return full[:head+copy(full[head:], tail)]
}

// HasPrefix is bytes.HasPrefix for a prefix that is a string. The first byte spares most lines a call.
func HasPrefix(line []byte, prefix string) bool {
	return prefix == "" || len(line) >= len(prefix) && line[0] == prefix[0] && string(line[:len(prefix)]) == prefix
}
