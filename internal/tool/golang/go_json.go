package golang

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

var goJSONLog = &console.Format{
	Turn: console.First,
	Cues: []console.Cue{console.Starting(`{"`)},
	New:  func(out *console.Sink) console.Reader { return &goJSON{out: out} },
}

// goJSON reads go test -json, in which packages interleave and only the Action
// field is trusted: a test can print anything into Output.
type goJSON struct {
	out  *console.Sink
	open map[string]*goPackage
}

// maxOpenPackages bounds the packages that are read at once.
const maxOpenPackages = 5000

func (g *goJSON) Feed(l *console.Line) bool {
	if l.Text[0] != '{' || !l.Starts(`{"Time":"`) && !l.Starts(`{"Action":"`) {
		return false
	}
	action, path, name := jsonField(l.Text, `"Action":"`), jsonField(l.Text, `"Package":"`), jsonField(l.Text, `"Test":"`)
	p := g.open[string(path)]
	if p == nil || string(action) == "start" {
		if p = g.begin(action, path, l.Place); p == nil {
			return false
		}
	}
	p.Last = l.Seq
	switch outcome := goOutcome(action); {
	case string(action) == "output":
		p.output(name, l.Text)
	case string(action) == "run":
		p.start(unquote(name))
	case outcome != evidence.NotRun && name != nil:
		p.result(unquote(name), outcome)
	case outcome != evidence.NotRun:
		p.packageResult(outcome, l)
		delete(g.open, string(path))
		p.finish(g.out)
	}
	return true
}

func (g *goJSON) begin(action, path []byte, at console.Place) *goPackage {
	known := goOutcome(action) != evidence.NotRun || string(action) == "start" || string(action) == "run" || string(action) == "output"
	if !known || len(path) == 0 || len(path) > console.MaxText {
		return nil
	}
	if earlier := g.open[string(path)]; earlier != nil {
		earlier.abandon(g.out)
	} else if len(g.open) == maxOpenPackages {
		g.Close()
	}
	if g.open == nil {
		g.open = map[string]*goPackage{}
	}
	p := &goPackage{Run: g.out.Begin(GoTest, at)}
	p.Package, p.verbose = string(path), true
	g.open[p.Package] = p
	return p
}

func (g *goJSON) Close() {
	for _, path := range slices.Sorted(maps.Keys(g.open)) {
		g.open[path].abandon(g.out)
	}
	g.open = nil
}

// abandon reports a package without its last event, whatever its output said.
func (p *goPackage) abandon(out *console.Sink) {
	p.verdict = nil
	p.finish(out)
}

func (p *goPackage) output(name, event []byte) {
	quoted := jsonField(event, `"Output":"`)
	switch {
	case text.HasPrefix(quoted, "    "):
		if test := p.running.find(unquote(name)); test != nil && isGoLogLine(bytes.TrimLeft(quoted, " ")) {
			test.log(bytes.TrimSpace(unquote(quoted)))
		}
	case text.HasPrefix(quoted, "panic: ") || text.HasPrefix(quoted, "fatal error: "):
		p.note(bytes.TrimSpace(unquote(quoted)))
	case name != nil:
	case string(quoted) == `PASS\n` || string(quoted) == `FAIL\n`:
		p.marked = true
	default:
		if verdict, ok := parseGoVerdict(bytes.TrimSpace(unquote(quoted))); ok {
			p.verdict = &verdict
		}
	}
}

// packageResult completes the verdict that the package's output gave.
func (p *goPackage) packageResult(outcome evidence.Outcome, l *console.Line) {
	if p.verdict == nil {
		// With -cover a package without tests passes, and has no line of its own.
		p.verdict = &goVerdict{noFiles: outcome != evidence.Failed && !p.marked && len(p.Tests) == 0}
	}
	p.verdict.at, p.verdict.path, p.verdict.failed = l.Place, p.Package, outcome == evidence.Failed
	if p.verdict.unbuilt == "" && l.Has(`"FailedBuild":"`) {
		p.verdict.unbuilt = "build failed"
	}
}

// jsonField returns a string field's value, still escaped, or nil. The key ends
// with the value's opening quote. No value can hold a key: its quotes would be escaped.
func jsonField(object []byte, key string) []byte {
	_, value, ok := bytes.Cut(object, []byte(key))
	if !ok {
		return nil
	}
	for end := 0; ; end++ {
		quote := bytes.IndexByte(value[end:], '"')
		if quote < 0 {
			return nil
		}
		end += quote
		if backslashes := end - len(bytes.TrimRight(value[:end], `\`)); backslashes%2 == 0 {
			return value[:end]
		}
	}
}

func unquote(escaped []byte) []byte {
	if bytes.IndexByte(escaped, '\\') < 0 {
		return escaped
	}
	var text string
	if json.Unmarshal(slices.Concat([]byte(`"`), escaped, []byte(`"`)), &text) != nil {
		return escaped
	}
	return []byte(text)
}

func (*goJSON) Idle() bool { return true }
