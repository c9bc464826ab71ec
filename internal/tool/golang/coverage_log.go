package golang

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
)

// stateOf tells lines from a percentage, which it can only at either end.
func stateOf(percent string) evidence.LineState {
	switch percent {
	case "0.0":
		return evidence.LineUnexecuted
	case "100.0":
		return evidence.LineExecuted
	default:
		return evidence.LineUnknown
	}
}

var packagePercentages = &console.Format{
	Cues: []console.Cue{console.Ending("of statements"), console.Starting("ok ")}, Turn: console.First,
	New: func(out *console.Sink) console.Reader { return &packageReader{out: out} },
}

var packagePercent = lazyre.New(`^(?:ok\s+(\S+)\s+\S+|(\S+))\s+coverage: ([\d.]+)% of statements( in .*)?$`)

// packageReader reads what go test -cover adds to each package's line.
type packageReader struct {
	coverage.Table
	out *console.Sink
	// pooled is set by -coverpkg. A percentage is then of other packages too, and 0.0% only means that a package has no tests.
	pooled bool
}

func (p *packageReader) Feed(l *console.Line) bool {
	if !l.Has("% of statements") {
		return false
	}
	cells := packagePercent.FindStringSubmatch(l.String())
	if cells == nil {
		return false
	}
	if p.Table.Idle() {
		p.Begin(p.out, l.Place, evidence.Coverage{Format: "Go's percentages"})
	}
	p.pooled = p.pooled || cells[4] != ""
	p.Add(evidence.CoveredFile{Path: cells[1] + cells[2], Package: true, Others: stateOf(cells[3])})
	return false
}

// Idle always holds, since each of its lines fits a cue.
func (p *packageReader) Idle() bool { return true }

func (p *packageReader) Close() {
	if !p.pooled {
		p.Table.Close()
	}
}

// Only a function at 0.0% or 100.0% wakes it. Those before tell of no line anyway.
var functionPercentages = &console.Format{
	Cues: []console.Cue{console.Ending("\t0.0%", "\t100.0%")}, Turn: console.First,
	New: func(out *console.Sink) console.Reader { return &functionReader{out: out} },
}

var functionPercent = lazyre.New(`^(\S+\.go):(\d{1,6}):\s+\S+\s+([\d.]+)%$`)

// functionReader reads go tool cover -func. A function is taken to reach to the next one.
type functionReader struct {
	coverage.Table
	out *console.Sink
	// file has the state of its last function in Others, which begins at the line from.
	file evidence.CoveredFile
	from int
}

func (f *functionReader) Feed(l *console.Line) bool {
	cells := functionPercent.FindStringSubmatch(l.String())
	if cells == nil {
		f.Close()
		return false
	}
	if f.Idle() {
		f.Begin(f.out, l.Place, evidence.Coverage{Format: "Go's percentages by function"})
	}
	line := console.LeadingNumber(cells[2])
	if f.file.Path != cells[1] || line < f.from {
		f.endFile()
		f.file, f.from = evidence.CoveredFile{Path: cells[1], Others: evidence.LineUnknown}, 1
	}
	switch f.file.Others {
	case evidence.LineExecuted:
		f.file.Executed.Add(f.from, line-1)
	case evidence.LineUnexecuted:
		f.file.Unexecuted.Add(f.from, line-1)
	default:
		f.file.Unknown.Add(f.from, line-1)
	}
	f.file.Others, f.from = stateOf(cells[3]), line
	return false
}

func (f *functionReader) endFile() {
	if f.file.Path != "" {
		f.Add(f.file)
	}
	f.file = evidence.CoveredFile{}
}

func (f *functionReader) Close() {
	f.endFile()
	f.Table.Close()
}
