package text

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// IndexSpace is bytes.IndexByte for a space. Several readers look for the end of every
// line's first word, which is mostly so near that setting up a search costs more than this.
func IndexSpace(line []byte) int {
	const ones = 0x0101010101010101
	if len(line) >= 8 {
		word := binary.LittleEndian.Uint64(line) ^ ' '*ones
		if zeros := (word - ones) &^ word & (0x80 * ones); zeros != 0 {
			return bits.TrailingZeros64(zeros) / 8
		}
	}
	return bytes.IndexByte(line, ' ')
}
