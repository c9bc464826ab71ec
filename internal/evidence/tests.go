package evidence

import (
	"path"
	"strings"
)

// FullName is the test's suite and name, as a person would look for it.
func (t Test) FullName() string {
	if t.Suite == "" {
		return t.Name
	}
	return t.Suite + " > " + t.Name
}

// Label names one of the execution's tests, with its file or package.
func (e Execution) Label(test Test) string {
	switch {
	case test.File != "" && test.FullName() != "" && test.FullName() != test.File:
		return e.Path(test.File) + " > " + test.FullName()
	case test.File != "":
		return e.Path(test.File)
	case e.Package != "" && test.Suite == "":
		return e.Package + " > " + test.Name
	default:
		return test.FullName()
	}
}

// Owner is the package that the execution tested, or "" when it is not known.
func (e Execution) Owner() string {
	if e.Package != "" {
		return e.Package
	}
	return Task{ID: e.Task}.Package()
}

// TestKey identifies a test across logs, reports and jobs, which spell its
// place in different ways: "tests/test_a.py::TestB" is "tests.test_a.TestB".
type TestKey struct {
	// Name is equal for the same test, so that it can serve as a map key.
	Name string
	// place is the words of the file and suite, each after a '/'.
	place string
	owner string
}

// Key returns the identity of one of the execution's tests.
func (e Execution) Key(test Test) TestKey {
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

// Same reports whether both keys can be the same test. One source may know
// less of the place than the other, but they may not disagree.
func (k TestKey) Same(other TestKey) bool {
	if k.Name != other.Name || k.owner != "" && other.owner != "" && k.owner != other.owner {
		return false
	}
	return strings.HasSuffix(k.place, other.place) || strings.HasSuffix(other.place, k.place)
}

func trimSourceExt(file string) string {
	if path.Ext(file) == ".py" {
		return strings.TrimSuffix(file, ".py")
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

// SameFile reports whether two paths can name one file, when either may lack
// its leading folders.
func SameFile(a, b string) bool {
	return a != "" && b != "" && (a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a))
}
