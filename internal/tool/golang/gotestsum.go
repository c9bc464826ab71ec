package golang

import (
	"bytes"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

var gotestsumLog = &console.Format{
	Cues: []console.Cue{
		console.Symbol, console.Starting("[").Ending("·"), console.Starting("=== ").Ending("s)"), console.Starting("::group::", "##[group]"),
		console.Starting("DONE ", "PASS ", "FAIL ", "SKIP ", "EMPTY "),
	},
	New: func(out *console.Sink) console.Reader {
		return &gotestsum{out: out, text: out.ReaderOf(goTextLog).(*goText)}
	},
}

// gotestsum reads gotestsum's own formats and the sections and DONE line that
// end all of them. Its standard formats are go test's, which goText reads.
type gotestsum struct {
	out  *console.Sink
	text *goText
	open *gotestsumRun
	// unexplained is the test whose output follows, in a closing section.
	unexplained *evidence.Test
	// dotsAt is the position of the newest line of the dots format.
	dotsAt int
}

func (g *gotestsum) Feed(l *console.Line) bool {
	if g.open != nil && g.open.sectionsAt > 0 {
		return g.sectionLine(l)
	}
	switch l.Text[0] {
	case 'D':
		return l.Indent == 0 && l.Starts("DONE ") && g.done(l)
	case '=':
		if l.Starts("=== SKIP: ") || l.Starts("=== FAIL: ") {
			return l.Ends("s)") && g.beginSections(l)
		}
	case 0xE2:
		return l.Indent == 0 && g.iconLine(l)
	case 'P', 'F', 'S', 'E':
		return g.wordLine(l, l.Text)
	case '[':
		if l.Ends("·") {
			g.dotsAt = l.Seq
		}
	case ':', '#':
		for _, fold := range []string{"::group::", "##[group]"} {
			if l.Starts(fold) {
				return g.wordLine(l, l.Text[len(fold):])
			}
		}
	}
	return false
}

func (g *gotestsum) current(l *console.Line) *gotestsumRun {
	if g.open == nil {
		g.open = &gotestsumRun{out: g.out, at: l.Place, byPath: map[string]*gotestsumPackage{}}
	}
	return g.open
}

// iconLine takes the default format's "✓  app/api (67ms)".
func (g *gotestsum) iconLine(l *console.Line) bool {
	if !l.Starts("✓  ") && !l.Starts("✖  ") && !l.Starts("∅  ") {
		return false
	}
	name, rest, _ := strings.Cut(l.After("✓  "), " ")
	if rest != "" && rest[0] != '(' {
		return false
	}
	r := g.current(l)
	// Build tools tick off files in the same way.
	r.started = r.started || strings.Contains(name, "/") && path.Ext(name) == ""
	empty := l.Starts("∅")
	r.verdict(goVerdict{
		at: l.Place, path: name, failed: l.Starts("✖"), cached: strings.HasPrefix(rest, "(cached)"),
		noFiles: empty && rest == "", noneSelected: empty && rest != "",
	})
	return true
}

// wordLine takes the testname format's "PASS app/api.TestA (0.00s)" and "PASS app/api".
func (g *gotestsum) wordLine(l *console.Line, text []byte) bool {
	if !bytes.HasPrefix(text, []byte("PASS ")) && !bytes.HasPrefix(text, []byte("FAIL ")) && !bytes.HasPrefix(text, []byte("SKIP ")) && !bytes.HasPrefix(text, []byte("EMPTY ")) {
		return false
	}
	word, rest, _ := strings.Cut(string(text), " ")
	name, rest, _ := strings.Cut(strings.TrimPrefix(rest, "Package "), " ")
	if pkg, test, ok := cutGoTestID(name); ok && strings.HasSuffix(rest, "s)") && word != "EMPTY" {
		r := g.current(l)
		r.started = true
		r.listed(pkg, test, goOutcome([]byte(word)), l.Place, strings.HasPrefix(rest, "(re-run "))
		g.text.forget(test)
		return true
	}
	// Scripts print such lines too, so a package must have listed a test, or be empty.
	known := word == "EMPTY" || g.open != nil && g.open.byPath[name] != nil
	if hasProse := rest != "" && rest[0] != '('; name == "" || hasProse || !known {
		return false
	}
	g.current(l).verdict(goVerdict{
		at: l.Place, path: name, failed: word == "FAIL", cached: strings.HasPrefix(rest, "(cached)"), noFiles: word == "EMPTY",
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

func (g *gotestsum) beginSections(l *console.Line) bool {
	g.current(l).sectionsAt = l.Seq
	return g.sectionLine(l)
}

// sectionLine takes the lines up to DONE, which repeat the tests' output.
func (g *gotestsum) sectionLine(l *console.Line) bool {
	r := g.open
	switch {
	case l.Indent == 0 && l.Starts("DONE ") && g.done(l):
	case l.Starts("=== SKIP: ") || l.Starts("=== FAIL: "):
		g.unexplained = r.repeated(l)
	case l.Starts("FAIL\t") && l.Ends(" failed]") && r.latest != nil && r.latest.verdict != nil:
		r.latest.verdict.unbuilt = "build failed"
	case l.Indent == 0 && r.latest != nil && (l.Starts("panic: ") || l.Starts("fatal error: ")):
		r.latest.note(l.Text)
	case g.unexplained != nil && l.Indent >= 4 && isGoLogLine(l.Text):
		explain(g.unexplained, l.String())
		if g.unexplained.Outcome != evidence.Skipped {
			g.unexplained = nil
		}
	}
	return true
}

// done takes "DONE 2 runs, 9 tests, 5 skipped, 1 failure, 1 error in 0.1s".
func (g *gotestsum) done(l *console.Line) bool {
	list, elapsed, _ := console.CutLast(l.After("DONE "), " in ")
	numbers, ok := console.ParseTally(list, ",")
	if _, counted := numbers["tests"]; !ok || !counted || !strings.HasSuffix(elapsed, "s") {
		return false
	}
	// gotestsum prints a blank line or its dots first. An echo does not.
	if g.open == nil && l.Gap == 0 && (g.dotsAt == 0 || l.Seq != g.dotsAt+1) {
		return false
	}
	r := g.current(l)
	if r.totals != nil && numbers["runs"] == 0 {
		// The earlier DONE was not followed by a rerun after all.
		r.earlierFailed = true
	}
	r.totals, r.end = numbers, l.Place
	// With --rerun-fails each attempt prints a DONE, and only the last has sections.
	if r.sectionsAt > 0 || r.failures() == 0 {
		g.Close()
	}
	return true
}

func (g *gotestsum) Close() {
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

func (g *gotestsum) Idle() bool { return g.open == nil || g.open.sectionsAt == 0 }
