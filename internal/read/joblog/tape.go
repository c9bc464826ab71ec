package joblog

import "encoding/binary"

// A log tells that a step ran in the background only when the job waits for it.
// So the output since a step that may still be running is kept, to be read again.
const (
	// shortTape holds what a step can print before the next one starts beside it.
	shortTape = 32 << 10
	longTape  = 4 << 20
)

// tape holds numbered lines. The zero value is empty.
type tape struct {
	data []byte
	// held is set while an earlier step than the current one needs the lines, and full once one was dropped.
	held, full bool
}

func (t *tape) reset() { t.data, t.held, t.full = t.data[:0], false, false }

func (t *tape) add(line []byte, number int) {
	size := len(t.data) + len(line)
	if t.full = t.full || size > longTape || size > shortTape && !t.held; !t.full {
		t.data = binary.AppendUvarint(binary.AppendUvarint(t.data, uint64(number)), uint64(len(line)))
		t.data = append(t.data, line...)
	}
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
