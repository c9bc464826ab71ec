package evidence

import "strings"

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

// SameFile reports whether two paths can name one file, when either may lack
// its leading folders.
func SameFile(a, b string) bool {
	return a != "" && b != "" && (a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a))
}
