package coverage

import (
	"cmp"
	"io"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// Clover is the XML of Clover, which PHPUnit and Istanbul also write.
var Clover = Format{
	Name: "Clover", Usual: `.*clover.*\.xml`, Parse: parseClover,
	Sniff: func(head []byte) bool { return OpensWith(head, "coverage", words.List("project").Has) },
}

func parseClover(r io.Reader, b *Builder) error {
	var file *Record
	return EachElement(r, func(e *junit.Element) (err error) {
		switch string(e.Name()) {
		case "file":
			file, err = b.Enter(e, cmp.Or(e.Get("path"), e.Get("name")))
		case "line":
			// A method's line is its signature. A condition without a count of its own also has a statement's line.
			if string(e.Raw("type")) != "method" && e.Raw("count") != nil {
				err = file.Element(e, "num", "count")
			}
		}
		return err
	})
}
