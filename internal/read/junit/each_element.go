package junit

import "io"

// Element is the start of an element in XML that is not JUnit's. It is valid until Skip or Text is called.
type Element struct {
	*Tag
	scanner *scanner
}

// EachElement streams a whole document through visit. line is where an error was met.
func EachElement(r io.Reader, visit func(*Element) error) (line int, err error) {
	s := newScanner(r)
	element := &Element{&s.tag, s}
	for err == nil {
		var next token
		if next, err = s.next(); err == nil && next == startTag {
			err = visit(element)
		}
	}
	if err == io.EOF { //nolint:errorlint // A wrapped EOF is a failed read.
		return 0, nil
	}
	return s.line(), err
}

// Name is the element's name without its namespace prefix.
func (e *Element) Name() []byte { return e.localName() }

// Skip passes over the content without parsing it. The element must hold none whose name begins with its own.
func (e *Element) Skip() error {
	if e.selfClosing {
		return nil
	}
	for _, end := range []string{"</" + string(e.name), ">"} {
		if err := e.scanner.skipPast(end, func([]byte) {}); err != nil {
			return err
		}
	}
	e.scanner.pop()
	return nil
}

// Text returns the start of the text of an element that holds no others.
func (e *Element) Text() (string, error) {
	s := e.scanner
	s.text, s.keepText = s.text[:0], true
	_, err := s.next()
	s.keepText = false
	return unescape(s.text), err
}
