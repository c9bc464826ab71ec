package jvm

import (
	"io"
	"path"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

var measuring = tool.Measuring{
	Reports: []coverage.Format{{
		Name: "JaCoCo", Usual: `jacoco.*\.xml`, Parse: parseJaCoCo,
		Sniff: func(head []byte) bool {
			return coverage.OpensWith(head, "report", words.List("sessioninfo group package").Has)
		},
	}},
	Raw:       `.*\.exec`,
	Artifacts: "jacoco kover",
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Upload JaCoCo's XML report as an artifact named `coverage`.",
		LocalAdvice: "Have the same command write JaCoCo's XML report.",
	}},
}

// parseJaCoCo names each file by its package's folders.
func parseJaCoCo(r io.Reader, b *coverage.Builder) error {
	var pkg string
	var file *coverage.Record
	return coverage.EachElement(r, func(e *junit.Element) (err error) {
		switch string(e.Name()) {
		case "line":
			// "ci" counts the covered instructions.
			err = file.Element(e, "nr", "ci")
		case "package":
			pkg = e.Get("name")
		case "class":
			err = e.Skip()
		case "sourcefile":
			file, err = b.Enter(e, path.Join(pkg, e.Get("name")))
		}
		return err
	})
}
