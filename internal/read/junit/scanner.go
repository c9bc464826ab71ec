package junit

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/read/text"
)

// The scanner's limits.
const (
	// maxDepth bounds the nesting of elements.
	maxDepth = 256
	// maxTag bounds one tag with its attributes, the only thing that is held whole.
	maxTag = 32 << 20
	// maxText bounds what is kept of an element's text or a comment.
	maxText = 4 << 10

	firstBuffer = 4 << 10
	usualBuffer = 64 << 10
)

var errCutOff = errors.New("the XML is cut off")

func overLimit(format string, args ...any) error {
	return text.LimitError(fmt.Sprintf(format, args...))
}

type token uint8

const (
	startTag token = iota
	endTag
	comment
)

// scanner splits XML into tags and streams past everything else. It insists on
// the structure, which shows that a report is whole. It does not mind which
// characters a text holds, since runners copy raw output into their reports.
type scanner struct {
	src io.Reader
	// srcErr is what ended the source, and buf[pos:] is what is still unread.
	srcErr error
	buf    []byte
	pos    int
	// linesGone counts the line ends that have left buf.
	linesGone int

	// tag is the latest tag. Its slices are valid until the next token.
	tag Tag
	// text gathers character data, still escaped, while keepText is set.
	text     []byte
	keepText bool
	// comment is the start of the latest comment.
	comment []byte

	// open holds the names of the open elements end to end, and starts their offsets.
	open   []byte
	starts []int
}

func newScanner(src io.Reader) *scanner {
	return &scanner{src: src, buf: make([]byte, 0, firstBuffer)}
}

// line is the number of the line that the scanner has reached.
func (s *scanner) line() int {
	return s.linesGone + bytes.Count(s.buf[:s.pos], []byte("\n")) + 1
}

// next returns the next token, and io.EOF after the last one of a whole document.
func (s *scanner) next() (token, error) {
	if s.tag.selfClosing {
		s.tag.selfClosing = false
		s.pop()
		return endTag, nil
	}
	for {
		if err := s.skipText(); err != nil {
			return 0, err
		}
		var err error
		switch {
		case !s.have(2):
			return 0, s.cutOff()
		case s.buf[s.pos+1] != '!' && s.buf[s.pos+1] != '?':
			return s.readTag()
		case s.accept("<!--"):
			s.comment = s.comment[:0]
			return comment, s.skipPast("-->", func(part []byte) { s.comment = appendCapped(s.comment, part) })
		case s.accept("<![CDATA["):
			err = s.skipPast("]]>", s.keepLiteral)
		case s.accept("<?"):
			err = s.skipPast("?>", func([]byte) {})
		default:
			err = s.skipDeclaration()
		}
		if err != nil {
			return 0, err
		}
	}
}

// fill reads more behind the unread bytes, and reports whether any came.
func (s *scanner) fill() bool {
	if s.srcErr != nil {
		return false
	}
	s.linesGone = s.line() - 1
	unread := s.buf[s.pos:]
	// Most reports are small, so the buffer grows only once it has been filled.
	if len(unread) == cap(s.buf) || len(s.buf) == cap(s.buf) && cap(s.buf) < usualBuffer {
		s.buf = make([]byte, 0, 2*cap(s.buf))
	}
	s.buf, s.pos = append(s.buf[:0], unread...), 0
	for len(s.buf) < cap(s.buf) && s.srcErr == nil {
		var n int
		n, s.srcErr = s.src.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
	}
	return len(s.buf) > len(unread)
}

func (s *scanner) have(n int) bool {
	for len(s.buf)-s.pos < n {
		if !s.fill() {
			return false
		}
	}
	return true
}

func (s *scanner) accept(prefix string) bool {
	if !s.have(len(prefix)) || string(s.buf[s.pos:s.pos+len(prefix)]) != prefix {
		return false
	}
	s.pos += len(prefix)
	return true
}

// cutOff is the error for a source that ended too soon.
func (s *scanner) cutOff() error {
	s.pos = len(s.buf)
	switch {
	case s.srcErr != io.EOF: //nolint:errorlint // A wrapped EOF is a failed read.
		return s.srcErr
	case len(s.starts) == 0:
		return errCutOff
	default:
		return fmt.Errorf("%w inside <%.40s>", errCutOff, s.innermost())
	}
}

// skipText moves to the next '<'.
func (s *scanner) skipText() error {
	for {
		data := s.buf[s.pos:]
		end := bytes.IndexByte(data, '<')
		if end >= 0 {
			data = data[:end]
		}
		if len(s.starts) == 0 && !isPadding(data) {
			return errors.New("there is text outside the root element")
		}
		if s.keepText {
			s.text = appendCapped(s.text, data)
		}
		s.pos += len(data)
		if end >= 0 {
			return nil
		}
		if s.fill() {
			continue
		}
		if len(s.starts) == 0 {
			return s.srcErr
		}
		return s.cutOff()
	}
}

// isPadding allows blanks, control bytes and the byte order marks of files that were glued together.
func isPadding(data []byte) bool {
	for _, b := range data {
		if b > ' ' && b != 0xEF && b != 0xBB && b != 0xBF {
			return false
		}
	}
	return true
}

// skipPast moves behind the next end, and shows visit what came before it.
func (s *scanner) skipPast(end string, visit func([]byte)) error {
	for {
		unread := s.buf[s.pos:]
		if i := bytes.Index(unread, []byte(end)); i >= 0 {
			visit(unread[:i])
			s.pos += i + len(end)
			return nil
		}
		safe := max(0, len(unread)-len(end)+1)
		visit(unread[:safe])
		s.pos += safe
		if !s.fill() {
			return s.cutOff()
		}
	}
}

// keepLiteral escapes CDATA, so that all of the kept text is unescaped alike.
func (s *scanner) keepLiteral(part []byte) {
	if s.keepText && len(s.text) < maxText {
		part = part[:min(len(part), maxText)]
		s.text = appendCapped(s.text, bytes.ReplaceAll(part, []byte("&"), []byte("&amp;")))
	}
}

func appendCapped(kept, more []byte) []byte {
	return append(kept, more[:min(len(more), maxText-len(kept))]...)
}

// skipDeclaration moves behind a DOCTYPE. The entities that it declares are never expanded.
func (s *scanner) skipDeclaration() error {
	if len(s.starts) > 0 && s.have(len("<![CDATA[")) {
		return fmt.Errorf("there is a stray <! inside <%.40s>", s.innermost())
	}
	var quote byte
	for depth := 0; s.have(1); {
		if quote == 0 && s.accept("<!--") {
			if err := s.skipPast("-->", func([]byte) {}); err != nil {
				return err
			}
			continue
		}
		b := s.buf[s.pos]
		s.pos++
		switch {
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case b == '<':
			depth++
		case b == '>':
			if depth--; depth == 0 {
				return nil
			}
		}
	}
	return s.cutOff()
}

func (s *scanner) readTag() (token, error) {
	size, err := s.tag.parse(s.buf[s.pos:])
	for errors.Is(err, errCutOff) {
		if len(s.buf)-s.pos >= maxTag {
			return 0, overLimit("an XML tag is larger than %d MiB", maxTag>>20)
		}
		if !s.fill() {
			return 0, s.cutOff()
		}
		size, err = s.tag.parse(s.buf[s.pos:])
	}
	if err != nil {
		return 0, err
	}
	s.pos += size
	if s.tag.closing {
		return endTag, s.close()
	}
	if len(s.starts) == maxDepth {
		return 0, overLimit("XML elements are nested more than %d deep", maxDepth)
	}
	s.starts = append(s.starts, len(s.open))
	s.open = append(s.open, s.tag.name...)
	return startTag, nil
}

func (s *scanner) close() error {
	if len(s.starts) == 0 {
		return fmt.Errorf("</%.40s> closes nothing", s.tag.name)
	}
	if !bytes.Equal(s.tag.name, s.innermost()) {
		return fmt.Errorf("<%.40s> is closed by </%.40s>", s.innermost(), s.tag.name)
	}
	s.pop()
	return nil
}

func (s *scanner) innermost() []byte { return s.open[s.starts[len(s.starts)-1]:] }

func (s *scanner) pop() {
	last := len(s.starts) - 1
	s.open, s.starts = s.open[:s.starts[last]], s.starts[:last]
}
