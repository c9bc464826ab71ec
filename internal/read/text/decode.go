// Package text turns bytes as people and tools save them into plain UTF-8 lines.
package text

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const (
	sniffSize = 512
	chunkSize = 32 << 10
)

var byteOrderMark = []byte("\uFEFF")

// Decode returns r's text as valid UTF-8 without byte order marks. It reads
// UTF-8, UTF-16 with or without a mark, and UTF-32 with one. A byte that is
// not UTF-8 is taken for Windows-1252, which includes Latin-1.
func Decode(r io.Reader) io.Reader {
	head, r := Head(r, sniffSize)
	if wide := wideEncoding(head); wide != nil {
		r = transform.NewReader(bufio.NewReaderSize(r, chunkSize), wide.NewDecoder())
	}
	head, r = Head(newRepairer(r), sniffSize)
	if page := garbledBy(head); page != nil {
		return newRepairer(transform.NewReader(r, encoding.ReplaceUnsupported(page.NewEncoder())))
	}
	return r
}

// garbledBy returns the code page through which a Windows console passed a job's
// log, as "gh run view --log > file" does. The log's own mark gives it away.
func garbledBy(head []byte) *charmap.Charmap {
	for mark, page := range garbledMarks {
		if bytes.Contains(head, []byte(mark+"20")) {
			return page
		}
	}
	return nil
}

var garbledMarks = map[string]*charmap.Charmap{
	"∩╗┐": charmap.CodePage437, "´╗┐": charmap.CodePage850, "ï»¿": charmap.Windows1252,
}

// Head returns the first bytes of r, and a reader that still yields all of r,
// an error included.
func Head(r io.Reader, size int) ([]byte, io.Reader) {
	head := make([]byte, size)
	n, err := fill(r, head)
	if err != nil {
		r = failedReader{err}
	}
	return head[:n], io.MultiReader(bytes.NewReader(head[:n]), r)
}

// fill is io.ReadFull, except that it keeps a clean end apart from a source's
// own io.ErrUnexpectedEOF, which means that a download or archive was cut.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var got int
		got, err = r.Read(buffer[n:])
		n += got
	}
	return n, err
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// wideEncoding returns nil for text whose units are single bytes.
func wideEncoding(head []byte) encoding.Encoding {
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return little
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return big
	}
	// Logs and reports are mostly ASCII, which in UTF-16 zeroes every other byte.
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch units := len(head) / 2; {
	case zeros[1] > units/3 && zeros[1] > 8*zeros[0]:
		return little
	case zeros[0] > units/3 && zeros[0] > 8*zeros[1]:
		return big
	default:
		return nil
	}
}

// repairer passes UTF-8 through, and rewrites only the chunks that need it.
type repairer struct {
	source io.Reader
	err    error
	chunk  []byte
	// split is the start of a character that the last read cut in two.
	split    []byte
	ready    []byte
	repaired []byte
}

func newRepairer(r io.Reader) *repairer {
	return &repairer{source: r, chunk: make([]byte, chunkSize)}
}

func (r *repairer) Read(p []byte) (int, error) {
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		if len(p) < len(r.chunk) {
			r.next(r.chunk)
			continue
		}
		// A large buffer is filled directly, and stays as it is unless it needs repair.
		if r.next(p); len(r.ready) > 0 && &r.ready[0] == &p[0] {
			n := len(r.ready)
			r.ready = nil
			return n, nil
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *repairer) next(buffer []byte) {
	kept := copy(buffer, r.split)
	n, err := r.source.Read(buffer[kept:])
	data := buffer[:kept+n]
	whole := len(data)
	if r.err = err; err == nil {
		whole = wholeCharacters(data)
	}
	r.ready, r.split = data[:whole], append(r.split[:0], data[whole:]...)
	if !utf8.Valid(r.ready) {
		r.repaired = appendRepaired(r.repaired[:0], r.ready)
		r.ready = r.repaired
		return
	}
	r.ready = withoutMarks(r.ready)
}

// withoutMarks removes byte order marks in place.
func withoutMarks(data []byte) []byte {
	before, rest, found := bytes.Cut(data, byteOrderMark)
	kept := len(before)
	for found {
		before, rest, found = bytes.Cut(rest, byteOrderMark)
		kept += copy(data[kept:], before)
	}
	return data[:kept]
}

// wholeCharacters is the length of data without an unfinished last character.
func wholeCharacters(data []byte) int {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) {
			if utf8.FullRune(data[i:]) {
				break
			}
			return i
		}
	}
	return len(data)
}

func appendRepaired(out, data []byte) []byte {
	for len(data) > 0 {
		if n := asciiLength(data); n > 0 {
			out, data = append(out, data[:n]...), data[n:]
			continue
		}
		char, size := utf8.DecodeRune(data)
		if size == 1 {
			char = charmap.Windows1252.DecodeByte(data[0])
		}
		if char != '\uFEFF' {
			out = utf8.AppendRune(out, char)
		}
		data = data[size:]
	}
	return out
}

// asciiLength measures the ASCII that data starts with.
func asciiLength(data []byte) int {
	const highBits = 0x8080808080808080
	rest := data
	for len(rest) >= 8 && binary.LittleEndian.Uint64(rest)&highBits == 0 {
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}
