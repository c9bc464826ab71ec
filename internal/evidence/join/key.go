package join

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// TestKey identifies a test across logs, reports and jobs, which spell its
// place in different ways: a file and a class may be one dotted name.
type TestKey struct {
	// Name is equal for the same test, so that it can serve as a map key.
	Name string
	// place is the words of the file and suite, each after a '/'.
	place string
	owner string
}

// Same reports whether both keys can be the same test. One source may know
// less of the place than the other, but they may not disagree.
func (k TestKey) Same(other TestKey) bool {
	if k.Name != other.Name || k.owner != "" && other.owner != "" && k.owner != other.owner {
		return false
	}
	return strings.HasSuffix(k.place, other.place) || strings.HasSuffix(other.place, k.place)
}

// Key returns the identity of one of the execution's tests.
func Key(e evidence.Execution, test evidence.Test) TestKey {
	suite, name := test.Suite, test.Name
	if i := strings.LastIndex(name, " > "); i >= 0 {
		suite, name = suite+"/"+name[:i], name[i+len(" > "):]
	}
	file, place := placeWords(trimSourceExt(e.Path(test.File))), placeWords(suite)
	if test.File == "" || !strings.Contains(place+"/", placeWords(trimSourceExt(path.Base(test.File)))+"/") {
		place = file + place
	}
	return TestKey{Name: name, place: place, owner: e.Owner()}
}

func trimSourceExt(file string) string {
	if catalog.LanguageOf(file).Naming.Modules {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}

func placeWords(text string) string {
	var place strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`/\.:> `, r) }) {
		place.WriteString("/" + word)
	}
	return place.String()
}
