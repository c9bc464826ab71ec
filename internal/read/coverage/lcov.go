package coverage

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/text"
)

// LCOV is the tracefile of lcov, which the tools of most languages can write.
var LCOV = Format{Name: "lcov", Usual: `.*lcov\.(?:info|dat)|.*\.lcov|coverage\.info`, Sniff: lcovStart.Match, Parse: parseLCOV}

var lcovStart = lazyre.New(`^\s*(?:#.*\s+)*(?:TN:.*\s+(?:SF:|$)|SF:)`)

func parseLCOV(r io.Reader, b *Builder) error {
	var file *Record
	open := false
	err := EachLine(r, func(line []byte) error {
		switch {
		case open && file == nil && line[0] != 'e' && line[0] != 'S':
			// Most of a large report is about files that are not kept.
		case text.HasPrefix(line, "DA:"):
			if !open {
				return errors.New("a DA: line comes before the SF: line that names its file")
			}
			return addLCOVLine(file, line)
		case text.HasPrefix(line, "SF:"):
			if open {
				return errors.New("a file's record begins before the end_of_record of the last one")
			}
			file, open = b.File(string(trimSpace(line[len("SF:"):]))), true
		case text.HasPrefix(line, "end_of_record"):
			// Reports that were joined without a line end.
			name, glued := bytes.CutPrefix(line, []byte("end_of_recordSF:"))
			if open = glued; glued {
				file = b.File(string(name))
			}
		case line[0] != '#' && bytes.IndexByte(line, ':') < 0:
			return fmt.Errorf("%.40q is no line of an lcov report", line)
		}
		return nil
	})
	if err == nil && open {
		return errors.New("it is cut off: the last file has no end_of_record")
	}
	return err
}

// addLCOVLine reads "DA:line,count" with or without a checksum after it.
func addLCOVLine(file *Record, line []byte) error {
	digits, count := cutComma(line[len("DA:"):])
	count, _ = cutComma(count)
	number, isNumber := Number(digits)
	hit, isCount := Hit(count)
	if !isNumber || !isCount {
		return fmt.Errorf("%.40q does not give a line's number and count", line)
	}
	file.Line(number, hit)
	return nil
}

// cutComma is faster than bytes.Cut on the few bytes of a number.
func cutComma(fields []byte) (first, rest []byte) {
	for i, c := range fields {
		if c == ',' {
			return fields[:i], fields[i+1:]
		}
	}
	return fields, nil
}
