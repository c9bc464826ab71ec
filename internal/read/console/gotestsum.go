package console

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// gotestsum reads gotestsum's own formats and the sections and DONE line that
// end all of them. Its standard formats are go test's, which goText reads.
type gotestsum struct {
	out  *sink
	text *goText
	open *gotestsumRun
	// unexplained is the test whose output follows, in a closing section.
	unexplained *evidence.Test
	// dotsAt is the position of the newest line of the dots format.
	dotsAt int
}

func (g *gotestsum) feed(l *line) bool {
	if g.open != nil && g.open.sectionsAt > 0 {
		return g.sectionLine(l)
	}
	switch l.text[0] {
	case 'D':
		return l.indent == 0 && l.starts("DONE ") && g.done(l)
	case '=':
		if l.starts("=== SKIP: ") || l.starts("=== FAIL: ") {
			return l.ends("s)") && g.beginSections(l)
		}
	case 0xE2:
		return l.indent == 0 && g.iconLine(l)
	case 'P', 'F', 'S', 'E':
		return g.wordLine(l, l.text)
	case '[':
		if l.ends("·") {
			g.dotsAt = l.seq
		}
	case ':', '#':
		for _, fold := range []string{"::group::", "##[group]"} {
			if l.starts(fold) {
				return g.wordLine(l, l.text[len(fold):])
			}
		}
	}
	return false
}

func (g *gotestsum) current(l *line) *gotestsumRun {
	if g.open == nil {
		g.open = &gotestsumRun{out: g.out, at: l.place, byPath: map[string]*gotestsumPackage{}}
	}
	return g.open
}

// iconLine takes the default format's "✓  app/api (67ms)".
func (g *gotestsum) iconLine(l *line) bool {
	if !l.starts("✓  ") && !l.starts("✖  ") && !l.starts("∅  ") {
		return false
	}
	name, rest, _ := strings.Cut(l.after("✓  "), " ")
	if rest != "" && rest[0] != '(' {
		return false
	}
	r := g.current(l)
	// Build tools tick off files in the same way.
	r.started = r.started || strings.Contains(name, "/") && path.Ext(name) == ""
	empty := l.starts("∅")
	r.verdict(goVerdict{
		at: l.place, path: name, failed: l.starts("✖"), cached: strings.HasPrefix(rest, "(cached)"),
		noFiles: empty && rest == "", noneSelected: empty && rest != "",
	})
	return true
}

// wordLine takes the testname format's "PASS app/api.TestA (0.00s)" and "PASS app/api".
func (g *gotestsum) wordLine(l *line, text []byte) bool {
	if !hasPrefix(text, "PASS ") && !hasPrefix(text, "FAIL ") && !hasPrefix(text, "SKIP ") && !hasPrefix(text, "EMPTY ") {
		return false
	}
	word, rest, _ := strings.Cut(string(text), " ")
	name, rest, _ := strings.Cut(strings.TrimPrefix(rest, "Package "), " ")
	if pkg, test, ok := cutGoTestID(name); ok && strings.HasSuffix(rest, "s)") && word != "EMPTY" {
		r := g.current(l)
		r.started = true
		r.listed(pkg, test, goOutcome([]byte(word)), l.place, strings.HasPrefix(rest, "(re-run "))
		g.text.forget(test)
		return true
	}
	// Scripts print such lines too, so a package must have listed a test, or be empty.
	if name == "" || rest != "" && rest[0] != '(' || word != "EMPTY" && (g.open == nil || g.open.byPath[name] == nil) {
		return false
	}
	g.current(l).verdict(goVerdict{
		at: l.place, path: name, failed: word == "FAIL", cached: strings.HasPrefix(rest, "(cached)"), noFiles: word == "EMPTY",
	})
	return true
}

// cutGoTestID splits "app/api.TestA/b". The root package's tests have no path.
func cutGoTestID(id string) (pkg, test string, ok bool) {
	for _, kind := range []string{"Test", "Example", "Fuzz"} {
		if strings.HasPrefix(id, kind) {
			return ".", id, true
		}
		if i := strings.Index(id, "."+kind); i >= 0 {
			return id[:i], id[i+1:], true
		}
	}
	return "", "", false
}

func (g *gotestsum) beginSections(l *line) bool {
	g.current(l).sectionsAt = l.seq
	return g.sectionLine(l)
}

// sectionLine takes the lines up to DONE, which repeat the tests' output.
func (g *gotestsum) sectionLine(l *line) bool {
	r := g.open
	switch {
	case l.indent == 0 && l.starts("DONE ") && g.done(l):
	case l.starts("=== SKIP: ") || l.starts("=== FAIL: "):
		g.unexplained = r.repeated(l)
	case l.starts("FAIL\t") && l.ends(" failed]") && r.latest != nil && r.latest.verdict != nil:
		r.latest.verdict.unbuilt = "build failed"
	case l.indent == 0 && r.latest != nil && (l.starts("panic: ") || l.starts("fatal error: ")):
		r.latest.note(l.text)
	case g.unexplained != nil && l.indent >= 4 && isGoLogLine(l.text):
		explain(g.unexplained, l.String())
		if g.unexplained.Outcome != evidence.Skipped {
			g.unexplained = nil
		}
	}
	return true
}

// done takes "DONE 2 runs, 9 tests, 5 skipped, 1 failure, 1 error in 0.1s".
func (g *gotestsum) done(l *line) bool {
	list, elapsed, _ := cutLast(l.after("DONE "), " in ")
	numbers, ok := parseTally(list, ",")
	if _, counted := numbers["tests"]; !ok || !counted || !strings.HasSuffix(elapsed, "s") {
		return false
	}
	// gotestsum prints a blank line or its dots first. An echo does not.
	if g.open == nil && l.gap == 0 && (g.dotsAt == 0 || l.seq != g.dotsAt+1) {
		return false
	}
	r := g.current(l)
	if r.totals != nil && numbers["runs"] == 0 {
		// The earlier DONE was not followed by a rerun after all.
		r.earlierFailed = true
	}
	r.totals, r.end = numbers, l.place
	// With --rerun-fails each attempt prints a DONE, and only the last has sections.
	if r.sectionsAt > 0 || r.failures() == 0 {
		g.close()
	}
	return true
}

func (g *gotestsum) close() {
	r := g.open
	g.open, g.unexplained = nil, nil
	switch {
	case r == nil:
	case r.totals == nil:
		if r.started || r.sectionsAt > 0 {
			r.abandon()
		}
	case r.ownFormat || !r.adopt(g.text):
		r.finish()
	}
	if r != nil && r.totals != nil {
		g.text.recent = nil
	}
}
