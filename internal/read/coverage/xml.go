package coverage

import (
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/read/junit"
)

// EachElement calls visit with each element of a report in XML, until it fails.
func EachElement(r io.Reader, visit func(*junit.Element) error) error {
	line, err := junit.EachElement(r, visit)
	if err != nil {
		return &lineError{err, line}
	}
	return nil
}

// Enter returns the record of the file that an element is about. It skips the element if that file is not kept.
func (b *Builder) Enter(e *junit.Element, name string) (*Record, error) {
	if record := b.File(name); record != nil {
		return record, nil
	}
	return nil, e.Skip()
}

// Element notes a line whose number and count are two attributes of an element.
func (r *Record) Element(e *junit.Element, number, count string) error {
	line, isNumber := Number(e.Raw(number))
	hit, isCount := Hit(e.Raw(count))
	if !isNumber || !isCount {
		return fmt.Errorf("a <line> lacks a number in its attribute %q or %q", number, count)
	}
	r.Line(line, hit)
	return nil
}

// OpensWith reports whether head has this root element, and a first child that accept takes.
func OpensWith(head []byte, root string, accept func(child string) bool) bool {
	return junit.Opens(head, 1, func(name string, _ *junit.Tag) bool { return name == root }) &&
		junit.Opens(head, 2, func(name string, _ *junit.Tag) bool { return accept(name) })
}
