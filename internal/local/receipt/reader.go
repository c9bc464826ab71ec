package receipt

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// maxLine bounds memory. The longest lines list a tree's uncommitted files.
const maxLine = 64 << 20

var (
	opening       = lazyre.New(`^\x{FEFF}?\s*\{\s*"greenproof_receipt"\s*:\s*(\d*)`)
	byteOrderMark = []byte("\uFEFF")
)

// ErrNewer means that a later release of greenproof wrote the receipt.
var ErrNewer = errors.New("upgrade greenproof to read it")

// Sniff reports whether head is the start of a receipt of any version.
func Sniff(head []byte) bool { return opening.Match(head) }

// Decode reads a whole receipt, checks it, and passes over its content.
func Decode(source io.Reader) (Receipt, error) {
	r, err := NewReader(source)
	if err != nil {
		return Receipt{}, err
	}
	return r.Finish()
}

// Reader reads a receipt once, in order and in constant memory: first Output,
// then NextReport until there is none, then Finish. Any part may be left out.
type Reader struct {
	receipt Receipt
	lines   *bufio.Scanner
	number  int
	bytes   int64
	held    *line
	err     error
}

// NewReader reads the header.
func NewReader(source io.Reader) (*Reader, error) {
	buffered := bufio.NewReader(source)
	// An error here comes back when the line is scanned.
	head, _ := buffered.Peek(256)
	match := opening.FindSubmatch(head)
	if match == nil {
		return nil, errors.New(`not a receipt: its first key is not "greenproof_receipt"`)
	}
	if version, _ := strconv.Atoi(string(match[1])); version > Version {
		return nil, fmt.Errorf("the receipt has version %d and this release reads up to %d: %w", version, Version, ErrNewer)
	}
	r := &Reader{lines: bufio.NewScanner(buffered)}
	r.lines.Buffer(nil, maxLine)
	if !r.scan() {
		return nil, r.err
	}
	header := &r.receipt.Header
	if err := json.Unmarshal(bytes.TrimPrefix(r.lines.Bytes(), byteOrderMark), header); err != nil {
		return nil, r.malformed(err)
	}
	if header.Version < 1 || header.Kind == "" || header.Started.IsZero() {
		return nil, errors.New("the receipt's first line lacks its version, kind or start time")
	}
	return r, nil
}

// Header returns the receipt's first line.
func (r *Reader) Header() Header { return r.receipt.Header }

// NextChunk returns the next piece of the command's output.
func (r *Reader) NextChunk() (Stream, []byte, bool) {
	next := r.peek()
	if next == nil || next.Stream == "" {
		return "", nil, false
	}
	r.held = nil
	return next.Stream, append(next.Base64, next.Text...), true
}

// Output returns standard output and standard error as a terminal showed them,
// except that neither breaks into a line of the other. If seen is not nil, it
// gets each piece as it is read.
func (r *Reader) Output(seen func(Stream, []byte)) io.Reader {
	var midLine Stream
	return &chunks{next: func() ([]byte, bool) {
		stream, data, ok := r.NextChunk()
		if stream != Stdout && stream != Stderr || len(data) == 0 {
			return nil, ok
		}
		if seen != nil {
			seen(stream, data)
		}
		if midLine != "" && midLine != stream {
			data = append([]byte{'\n'}, data...)
		}
		if midLine = stream; data[len(data)-1] == '\n' {
			midLine = ""
		}
		return data, true
	}}
}

// NextReport returns the next report. Its content is valid until the next call.
func (r *Reader) NextReport() (Report, io.Reader, bool) {
	for next := r.peek(); next != nil; next = r.peek() {
		r.held = nil
		if next.Report != nil {
			return *next.Report, &chunks{next: r.nextReportData}, true
		}
	}
	return Report{}, nil, false
}

func (r *Reader) nextReportData() ([]byte, bool) {
	stream, data, ok := r.NextChunk()
	if stream != ReportData {
		return nil, ok
	}
	return data, true
}

// Finish reads what is left and returns the receipt, or the first fault in it.
func (r *Reader) Finish() (Receipt, error) {
	for r.peek() != nil {
		r.held = nil
	}
	if end := r.receipt.End; r.err == nil && end != nil && end.Bytes != r.bytes {
		r.err = fmt.Errorf("the receipt holds %d bytes of output and reports, but %d were recorded", r.bytes, end.Bytes)
	}
	return r.receipt, r.err
}

// peek returns the next piece of content or report, or nil when there is none.
func (r *Reader) peek() *line {
	for r.held == nil && r.err == nil && r.scan() {
		var next line
		err := json.Unmarshal(r.lines.Bytes(), &next)
		switch {
		case r.receipt.End != nil:
			r.err = r.malformed(errors.New("it follows the end line"))
		case err != nil:
			// A writer that was killed may leave half of its last line.
			if fault := r.malformed(err); r.scan() {
				r.err = fault
			}
		case next.End != nil && !hasExitCode(r.lines.Bytes()):
			r.err = r.malformed(errors.New("it has no exit_code"))
		case next.End != nil:
			r.receipt.End = next.End
		case next.Report != nil:
			r.receipt.Reports = append(r.receipt.Reports, *next.Report)
			r.held = &next
		case next.Stream != "":
			r.bytes += int64(len(next.Text) + len(next.Base64))
			r.held = &next
		}
	}
	return r.held
}

// hasExitCode keeps an absent code from reading as 0.
func hasExitCode(endLine []byte) bool {
	var probe struct {
		End struct {
			Code *int `json:"exit_code"`
		} `json:"end"`
	}
	return json.Unmarshal(endLine, &probe) == nil && probe.End.Code != nil
}

// scan moves to the next line that is not blank.
func (r *Reader) scan() bool {
	for r.lines.Scan() {
		r.number++
		if len(bytes.TrimSpace(r.lines.Bytes())) > 0 {
			return true
		}
	}
	if err := r.lines.Err(); err != nil {
		r.err = fmt.Errorf("reading line %d of the receipt: %w", r.number+1, err)
	}
	return false
}

func (r *Reader) malformed(cause error) error {
	return fmt.Errorf("line %d of the receipt is not one whole record: %w", r.number, cause)
}

// chunks is an io.Reader over a function that yields pieces.
type chunks struct {
	next func() ([]byte, bool)
	rest []byte
}

func (c *chunks) Read(p []byte) (int, error) {
	for len(c.rest) == 0 {
		var ok bool
		if c.rest, ok = c.next(); !ok {
			return 0, io.EOF
		}
	}
	n := copy(p, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}
