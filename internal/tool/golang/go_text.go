package golang

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

var goTextLog = &console.Format{
	Cues: []console.Cue{console.Starting("=== ", "ok ", "FAIL", "?  ", "panic: "), console.Starting("-").Ending("s)"), console.Ending("of statements")},
	New:  func(out *console.Sink) console.Reader { return &goText{out: out} },
}

// goText reads go test, plain and with -v. Packages print one after another.
// A test that starts while another is running is a test's own output, or else
// the earlier package died; which it was shows when that test ends or does not.
type goText struct {
	out *console.Sink
	// open holds the packages without a certain verdict, innermost last.
	open []*goPackage
	// current is the test that log lines belong to.
	current *goRunning
	// unexplained is a failed test whose log follows its verdict, as without -v.
	unexplained *evidence.Test
	// crash is a panic that no open package claimed.
	crash   string
	crashAt int
	// recent holds the finished packages that a gotestsum summary may yet speak of.
	recent []*goPackage
}

func (g *goText) Feed(l *console.Line) bool {
	switch first := l.Text[0]; {
	case first == '=' && l.Indent == 0 && l.Starts("=== "):
		return g.event(l)
	case l.Ends("s)") && (first == '-' || len(g.open) > 0) && g.testVerdict(l):
		return true
	case l.Indent == 0:
		return g.marginLine(l)
	case l.Indent == 1 && l.Ends("of statements") && l.Has("\t\tcoverage: "):
		path, _, _ := bytes.Cut(l.Text, []byte("\t"))
		g.packageVerdict(goVerdict{at: l.Place, path: console.Keep(string(path)), noFiles: true})
		return true
	case l.Indent < 4 || g.current == nil && g.unexplained == nil || !isGoLogLine(l.Text):
	case g.unexplained != nil:
		explain(g.unexplained, l.String())
		g.unexplained = nil
	default:
		g.current.log(l.Text)
	}
	return false
}

func (g *goText) marginLine(l *console.Line) bool {
	switch l.Text[0] {
	case 'o', 'F', '?', 'P':
		if verdict, ok := parseGoVerdict(l.Text); ok {
			verdict.at = l.Place
			g.packageVerdict(verdict)
			return true
		}
		if p := g.top(); p != nil && (l.Is("PASS") || l.Is("FAIL")) && p.verdict == nil {
			p.marked, p.Last = true, l.Seq
		}
	case 'p', 'f':
		if p := g.top(); p != nil {
			p.note(l.Text)
		} else if l.Starts("panic: ") {
			g.crash, g.crashAt = console.Keep(l.String()), l.Seq
		}
	}
	return false
}

func (g *goText) top() *goPackage {
	if len(g.open) == 0 {
		return nil
	}
	return g.open[len(g.open)-1]
}

func (g *goText) push(at console.Place) *goPackage {
	if len(g.open) == console.MaxDepth {
		g.finish(g.open[0])
		g.open = slices.Delete(g.open, 0, 1)
	}
	p := &goPackage{Run: g.out.Begin(GoTest, at)}
	g.open = append(g.open, p)
	return p
}

func (g *goText) finishTop() {
	g.finish(g.top())
	g.open, g.current, g.unexplained = g.open[:len(g.open)-1], nil, nil
}

func (g *goText) finish(p *goPackage) {
	// A test binary that is run by hand ends with its marker and names no package.
	if p.verdict == nil && p.marked && p.running.size() == 0 {
		p.verdict = &goVerdict{at: console.Place{Number: p.Origin.Line, Seq: p.Last}}
	}
	// Verdicts without a start or an end were picked from a log.
	if p.verdict == nil && !p.Headed && p.NamedCounts().Failed == 0 {
		return
	}
	p.finish(g.out)
	if len(g.recent) < maxOpenPackages {
		g.recent = append(g.recent, p)
	}
}

// forget drops an open package that holds this test, whose output gotestsum only quoted.
func (g *goText) forget(test string) {
	p := g.top()
	if p == nil || p.verdict != nil {
		return
	}
	if _, ended := p.named[test]; ended || p.running.find([]byte(test)) != nil {
		g.open, g.current, g.unexplained = g.open[:len(g.open)-1], nil, nil
	}
}

func (g *goText) Close() {
	for len(g.open) > 0 {
		g.finishTop()
	}
}

// event takes "=== RUN   TestA", and PAUSE, CONT and NAME likewise.
func (g *goText) event(l *console.Line) bool {
	const width = len("=== RUN   ")
	if len(l.Text) <= width || !startsAsGoTest(l.Text[width:]) || bytes.IndexByte(l.Text[width:], ' ') >= 0 {
		return false
	}
	name, p := l.Text[width:], g.top()
	g.unexplained = nil
	switch string(l.Text[:width]) {
	case "=== RUN   ":
		g.current = g.packageFor(name, l.Place).start(name)
		return true
	case "=== PAUSE ", "=== CONT  ":
		if p != nil {
			p.pause(name, l.Starts("=== PAUSE"))
		}
	case "=== NAME  ":
	default:
		return false
	}
	if p != nil {
		g.current = p.running.find(name)
	}
	return true
}

func startsAsGoTest(name []byte) bool {
	return text.HasPrefix(name, "Test") || text.HasPrefix(name, "Example") || text.HasPrefix(name, "Fuzz") || text.HasPrefix(name, "Benchmark")
}

// packageFor returns the package in which a test of this name starts.
func (g *goText) packageFor(name []byte, at console.Place) *goPackage {
	p := g.top()
	if p != nil && p.marked && p.running.size() == 0 {
		g.finishTop()
		p = g.top()
	}
	foreign := p != nil && (p.verdict != nil || p.active > 0 && p.running.find(name) == nil)
	if p == nil || foreign && !bytes.ContainsRune(name, '/') {
		p = g.push(at)
		p.Headed = true
	}
	return p
}

// testVerdict takes "--- PASS: TestA (0.00s)". Output without a newline can precede it.
func (g *goText) testVerdict(l *console.Line) bool {
	start := 0
	if !l.Starts("--- ") {
		if start = bytes.LastIndex(l.Text, []byte("--- ")); start < 0 {
			return false
		}
	}
	const wordEnd, nameStart = len("--- PASS"), len("--- PASS: ")
	text := l.Text[start:]
	if len(text) < nameStart || !bytes.HasPrefix(text[wordEnd:], []byte(": ")) {
		return false
	}
	outcome, rest := goOutcome(text[len("--- "):wordEnd]), text[nameStart:]
	space := bytes.IndexByte(rest, ' ')
	if outcome == evidence.NotRun || space < 0 || !bytes.HasPrefix(rest[space:], []byte(" (")) || !startsAsGoTest(rest) {
		return false
	}
	name := rest[:space]
	p := g.owner(name)
	if p == nil {
		// Without a start, a verdict is that of a plain run or of one whose head was cut off.
		top := g.top()
		misplaced := start > 0 || l.Indent > 0 && !bytes.ContainsRune(name, '/')
		insideTest := top != nil && top.verdict == nil && top.running.size() > 0
		if misplaced || insideTest {
			return false
		}
		if p = top; p == nil || p.verdict != nil {
			p = g.push(l.Place)
		}
		p.verbose = p.verbose || outcome != evidence.Failed
	}
	p.marked, p.Last, g.current, g.unexplained = false, l.Seq, nil, nil
	if test := p.result(name, outcome); test != nil && outcome == evidence.Failed && test.Message == "" {
		g.unexplained = test
	}
	return true
}

func goOutcome(word []byte) evidence.Outcome {
	switch string(word) {
	case "PASS", "pass":
		return evidence.Passed
	case "FAIL", "fail":
		return evidence.Failed
	case "SKIP", "skip":
		return evidence.Skipped
	}
	return evidence.NotRun
}

// owner returns the package in which the test is running. Whatever began or
// ended since then was that test's output.
func (g *goText) owner(name []byte) *goPackage {
	for i := len(g.open) - 1; i >= 0; i-- { //nolint:modernize // The iterator shows in the profile of a long log.
		if p := g.open[i]; p.running.find(name) != nil {
			g.open, p.verdict, p.crash = g.open[:i+1], nil, ""
			return p
		}
	}
	return nil
}

func (g *goText) packageVerdict(verdict goVerdict) {
	const maxTraceback = 2000
	p := g.top()
	if p == nil || p.verdict != nil || verdict.noFiles || verdict.unbuilt != "" {
		p = g.push(verdict.at)
		if verdict.at.Seq < g.crashAt+maxTraceback {
			p.crash = g.crash
		}
	}
	p.verdict, g.crash = &verdict, ""
	if p.running.size() == 0 || p.marked && !verdict.failed {
		g.finishTop()
	} else {
		p.marked = false
	}
}

func (g *goText) Idle() bool { return len(g.open) == 0 && g.current == nil && g.unexplained == nil }
