package js

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// isScript reports whether a path ends as a JavaScript test file can.
func isScript(file string) bool {
	return (extensions + " " + components + " .coffee").Has(path.Ext(file))
}

// isTestScript reports whether a path is named as JavaScript tests are by default.
func isTestScript(file string) bool {
	if !isScript(file) {
		return false
	}
	for _, sign := range []string{".test.", ".spec.", "-spec.", "-test.", "_test.", "__tests__"} {
		if strings.Contains(file, sign) {
			return true
		}
	}
	return false
}

// splitTitles splits "db > queries > finds" into the suite and the name.
func splitTitles(titles string) (suite, name string) {
	if suite, name, ok := console.CutLast(titles, console.SuiteSeparator); ok {
		return suite, name
	}
	return "", titles
}

// outline follows the suite titles of a listing that nests by two spaces.
type outline []string

// enter notes a title. Depth 0 is outermost, and a title deeper than its parent allows is not one.
func (o *outline) enter(depth int, title string) {
	if depth >= 0 && depth <= len(*o) && depth < console.MaxDepth {
		*o = append((*o)[:depth], console.Keep(title))
	}
}

// suite returns the titles around a test at this depth, and whether all are known.
func (o *outline) suite(depth int) (titles string, known bool) {
	known = depth >= 0 && depth <= len(*o)
	if known {
		*o = (*o)[:depth]
	}
	return strings.Join(*o, console.SuiteSeparator), known
}

// cutDuration removes a closing "(12 ms)", "(1.5ms)" or "(5.9 s, 80 MB heap size)".
func cutDuration(text string) (rest string, ok bool) {
	before, inside, found := console.CutLast(text, " (")
	if !found || !strings.HasSuffix(inside, ")") {
		return text, false
	}
	unit := strings.TrimLeft(inside, "0123456789.")
	if len(unit) == len(inside) {
		return text, false
	}
	switch unit = strings.TrimPrefix(unit, " "); {
	case unit == "ms)", unit == "s)", unit == "m)", strings.HasSuffix(unit, "heap size)"):
		return before, true
	}
	return text, false
}

// begin starts a run of a runner that task runners start side by side.
func begin(out *console.Sink, runner evidence.Runner, at console.Place) *console.Run {
	r := out.Begin(runner, at)
	r.SideBySide = true
	return r
}
