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

// EachLine calls visit with every line of r and its number, in bounded memory.
// The line has no terminator; visit may change it but must not keep it.
//
// A bare carriage return also ends a line, as a progress bar means it to. Such
// pieces share one number, unless the text has no other kind of line ending.
func EachLine(r io.Reader, visit func(line []byte, number int)) error {
	s := splitter{visit: visit, number: 1}
	buffer := make([]byte, MaxLine)
	held := 0
	for {
		n, err := r.Read(buffer[held:])
		rest := s.split(buffer[:held+n], held)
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
	visit  func(line []byte, number int)
	number int
	// sawFeed is set once a line feed has ended a line.
	sawFeed bool
}

// split emits the whole lines in data and returns the rest. The first searched
// bytes are known to hold no line feed.
func (s *splitter) split(data []byte, searched int) []byte {
	hasReturns := bytes.IndexByte(data, '\r') >= 0
	for {
		end := bytes.IndexByte(data[searched:], '\n')
		if end < 0 {
			return data
		}
		end += searched
		s.sawFeed = true
		if hasReturns {
			s.emit(data[:end:end])
		} else {
			s.visit(data[:end:end], s.number)
		}
		s.number++
		data, searched = data[end+1:], 0
	}
}

// emit visits the pieces of a line that may hold carriage returns.
func (s *splitter) emit(line []byte) {
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	last := s.emitPieces(line)
	s.visit(last, s.number)
}

// emitPieces visits what ends in a carriage return, and returns the rest.
func (s *splitter) emitPieces(line []byte) []byte {
	for {
		end := bytes.IndexByte(line, '\r')
		if end < 0 {
			return line
		}
		s.visit(line[:end:end], s.number)
		if !s.sawFeed {
			s.number++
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
