package change

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Hunk is one "@@" section of a patch.
type Hunk struct {
	// OldStart and NewStart number its first line on each side. For a side with
	// no lines, that is the line that follows.
	OldStart, NewStart int
	Lines              []Line
}

// Line is one line of a hunk.
type Line struct {
	Kind LineKind
	// Old and New number the line on each side. On the side that lacks it, they
	// number the line that follows.
	Old, New int
	// Text is without the marker and the final "\n".
	Text string
}

// LineKind is the marker of a line in a patch.
type LineKind byte

// The kinds of Line.
const (
	Context  LineKind = ' '
	Addition LineKind = '+'
	Deletion LineKind = '-'
)

var hunkHeader = lazyre.New(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

// ParsePatch reads the hunks of File.Patch. A patch that is cut short is an error.
func ParsePatch(patch string) ([]Hunk, error) {
	var hunks []Hunk
	var before, after side
	for raw := range strings.Lines(patch) {
		text := strings.TrimSuffix(raw, "\n")
		switch {
		case strings.HasPrefix(text, `\`): // "\ No newline at end of file"
		case before.left == 0 && after.left == 0:
			header := hunkHeader.FindStringSubmatch(text)
			if header == nil {
				return nil, fmt.Errorf("expected a hunk header, found %q", text)
			}
			before, after = newSide(header[1], header[2]), newSide(header[3], header[4])
			hunks = append(hunks, Hunk{OldStart: before.next, NewStart: after.next})
		default:
			line := Line{Kind: Context, Old: before.next, New: after.next}
			if text != "" {
				line.Kind, line.Text = LineKind(text[0]), text[1:]
			}
			if !line.Kind.advance(&before, &after) {
				return nil, fmt.Errorf("the line %q does not fit its hunk", text)
			}
			last := &hunks[len(hunks)-1]
			last.Lines = append(last.Lines, line)
		}
	}
	if before.left > 0 || after.left > 0 {
		return nil, errors.New("the patch ends inside a hunk")
	}
	return hunks, nil
}

// side is the position in the old or the new half of a hunk.
type side struct{ next, left int }

func newSide(start, length string) side {
	s := side{left: 1}
	s.next, _ = strconv.Atoi(start)
	if length != "" {
		s.left, _ = strconv.Atoi(length)
	}
	if s.left == 0 {
		s.next++
	}
	return s
}

func (s *side) take() bool {
	s.next++
	s.left--
	return s.left >= 0
}

func (k LineKind) advance(before, after *side) bool {
	switch k {
	case Context:
		return before.take() && after.take()
	case Addition:
		return after.take()
	case Deletion:
		return before.take()
	default:
		return false
	}
}

// Diff returns the patch between two versions of a file, in the form of File.Patch.
func Diff(before, after []byte) string {
	_, hunks, found := bytes.Cut(diff.Diff("a", before, "b", after), []byte("\n@@"))
	if !found {
		return ""
	}
	return "@@" + string(hunks)
}

// Before works the patch backwards, which saves reading the old version. It
// reports false when there is no patch or it does not fit. The result always
// ends in a newline.
func (f File) Before(after []byte) ([]byte, bool) { return apply(f.Patch, after, Addition) }

// After is the opposite of Before. For an added file, After(nil) is its content.
func (f File) After(before []byte) ([]byte, bool) { return apply(f.Patch, before, Deletion) }

// apply takes the lines of kind drop out of source and puts the opposite kind in.
func apply(patch string, source []byte, drop LineKind) ([]byte, bool) {
	hunks, err := ParsePatch(patch)
	if err != nil || len(hunks) == 0 {
		return nil, false
	}
	var lines, result []string
	for line := range strings.Lines(string(source)) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	next := 0
	for _, hunk := range hunks {
		start := hunk.OldStart - 1
		if drop == Addition {
			start = hunk.NewStart - 1
		}
		if start < next || start > len(lines) {
			return nil, false
		}
		result, next = append(result, lines[next:start]...), start
		for _, line := range hunk.Lines {
			if line.Kind != drop {
				result = append(result, line.Text)
			}
			if line.Kind != drop && line.Kind != Context {
				continue
			}
			if next == len(lines) || lines[next] != line.Text {
				return nil, false
			}
			next++
		}
	}
	result = append(result, lines[next:]...)
	return []byte(strings.Join(append(result, ""), "\n")), true
}
