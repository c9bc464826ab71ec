package change

// edit is a run of changed lines: it replaces the old lines from start up to end, and its own begin at newStart.
type edit struct{ start, end, newStart, added int }

func editsOf(hunks []Hunk) (edits []edit) {
	for _, hunk := range hunks {
		open := false
		for _, line := range hunk.Lines {
			if line.Kind != Context && !open {
				edits = append(edits, edit{start: line.Old, end: line.Old, newStart: line.New})
			}
			switch open = line.Kind != Context; line.Kind {
			case Deletion:
				edits[len(edits)-1].end++
			case Addition:
				edits[len(edits)-1].added++
			case Context:
			}
		}
	}
	return edits
}

// NumbersInMerge takes the ascending numbers of lines that ours adds to a file. It returns the numbers
// that they have once theirs is applied to the same file too, or nil if edits of the two sides touch.
func NumbersInMerge(numbers []int, ours, theirs []Hunk) []int {
	merged := make([]int, 0, len(numbers))
	others, shift := editsOf(theirs), 0
	for _, own := range editsOf(ours) {
		for ; len(others) > 0 && others[0].end < own.start; others = others[1:] {
			shift += others[0].added - (others[0].end - others[0].start)
		}
		if len(others) > 0 && others[0].start <= own.end {
			return nil
		}
		for ; len(numbers) > 0 && numbers[0] < own.newStart+own.added; numbers = numbers[1:] {
			merged = append(merged, numbers[0]+shift)
		}
	}
	return merged
}
