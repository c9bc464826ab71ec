package joblog

import "encoding/binary"

// A log tells that a step ran in the background only when the job waits for it.
// So the output since a step that may still be running is kept, to be read again.
const (
	// shortTape holds what a step can print before the next one starts beside it.
	shortTape = 4 << 10
	// scriptTape is kept for a silent script, which most often was just that, and testTape for silent tests.
	scriptTape = 256 << 10
	testTape   = 4 << 20
)

// tape holds numbered lines, up to a limit.
type tape struct {
	data  []byte
	limit int
	// full is set once a line was dropped.
	full bool
}

func (t *tape) reset() { t.data, t.limit, t.full = t.data[:0], shortTape, false }

// held reports whether an earlier step than the current one needs the lines.
func (t *tape) held() bool { return t.limit > shortTape }

func (t *tape) add(line []byte, number int) {
	size := len(t.data) + len(line) + 2*binary.MaxVarintLen64
	if t.full = t.full || size > t.limit; t.full {
		return
	}
	if size > cap(t.data) {
		t.data = append(make([]byte, 0, t.limit), t.data...)
	}
	t.data = append(binary.AppendUvarint(binary.AppendUvarint(t.data, uint64(number)), uint64(len(line))), line...)
}

// play visits the lines from an earlier length of the tape.
func (t *tape) play(from int, visit func(line []byte, number int)) {
	for rest := t.data[from:]; len(rest) > 0; {
		number, n := binary.Uvarint(rest)
		length, m := binary.Uvarint(rest[n:])
		end := n + m + int(length)
		visit(rest[n+m:end:end], int(number))
		rest = rest[end:]
	}
}
