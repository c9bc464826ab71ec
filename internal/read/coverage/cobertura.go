package coverage

import (
	"io"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// Cobertura is the XML that the tools of most languages can write.
var Cobertura = Format{
	Name: "Cobertura", Usual: `.*cobertura.*\.xml|coverage\.xml`, Parse: parseCobertura,
	Sniff: func(head []byte) bool { return OpensWith(head, "coverage", words.List("sources packages").Has) },
}

func parseCobertura(r io.Reader, b *Builder) error {
	var file *Record
	return EachElement(r, func(e *junit.Element) (err error) {
		switch string(e.Name()) {
		case "line":
			err = file.Element(e, "number", "hits")
		case "class":
			file, err = b.Enter(e, e.Get("filename"))
		case "methods":
			// They repeat the class's lines, or hold only the line of each signature.
			err = e.Skip()
		case "source":
			var folder string
			folder, err = e.Text()
			b.Root(folder)
		}
		return err
	})
}
