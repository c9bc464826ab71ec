package text

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Ungarbler repairs the symbols of a program whose UTF-8 a Windows console took
// for its own code page, so that "✔" became "Γ£ö". The zero value is ready.
type Ungarbler struct {
	// page is known once a line has shown a garbled symbol.
	page    *charmap.Charmap
	scratch []byte
}

// pageOfSymbol goes by what the first byte of a symbol becomes in each code page.
func pageOfSymbol(text []byte) *charmap.Charmap {
	switch first, _ := utf8.DecodeRune(text); first {
	case 'Γ', '∩':
		return charmap.CodePage437
	case 'Ô', '´':
		return charmap.CodePage850
	case 'â', 'ï':
		return charmap.Windows1252
	default:
		return nil
	}
}

// MayBeGarbled spares Line most lines: a runner prints its symbols first, or on an indented line.
func (u *Ungarbler) MayBeGarbled(line []byte) bool {
	return len(line) > 0 && (line[0] == ' ' || line[0] >= utf8.RuneSelf) || u.page != nil
}

// Line returns the line as it was printed. The result is valid until the next call.
func (u *Ungarbler) Line(line []byte) []byte {
	page := u.page
	if page == nil {
		if page = pageOfSymbol(line[asciiLength(line):]); page == nil {
			return line
		}
	}
	u.scratch = u.scratch[:0]
	for _, char := range string(line) {
		b, ok := page.EncodeRune(char)
		// Windows gives the bytes that its code page leaves out the control characters of the same number.
		if isControl := char >= 0x80 && char < 0xA0; isControl {
			b = byte(char)
		} else if !ok {
			return line
		}
		u.scratch = append(u.scratch, b)
	}
	if !utf8.Valid(u.scratch) {
		return line
	}
	u.page = page
	return u.scratch
}
