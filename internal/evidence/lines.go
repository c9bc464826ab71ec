package evidence

// Lines is a set of line numbers. The zero value is empty.
type Lines []uint64

// Add adds the lines from first to last, and returns by how many bytes the set grew.
func (l *Lines) Add(first, last int) (grown int) {
	if more := last/64 + 1 - len(*l); more > 0 {
		*l, grown = append(*l, make(Lines, more)...), 8*more
	}
	for line := first; line <= last; {
		n := min(64-line%64, last-line+1)
		(*l)[line/64] |= ^uint64(0) >> (64 - n) << (line % 64)
		line += n
	}
	return grown
}

// Has reports whether the line is in the set.
func (l Lines) Has(line int) bool {
	return line >= 0 && line/64 < len(l) && l[line/64]&(1<<(line%64)) != 0
}
