package tap

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var prettyLog = &console.Format{
	Cues: []console.Cue{console.Ending(".bats")},
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &pretty{out: out} },
}

var (
	// prettyResult may still hold the progress, "adds1/6", which a terminal would have written over.
	prettyResult   = lazyre.New(`^(?:.*\d+/ ?\d+(?: in \d+ sec)? )?([✓✗-]) (.+?)(?: \((skipped|timeout)(?:: (.*))?\))?(?: \[\d+\])?$`)
	prettyProgress = lazyre.New(`\d+/ ?\d+(?: in \d+ sec)?$`)
	prettyTotals   = lazyre.New(`^(\d+ tests?, \d+ failures?(?:, \d+ [a-z ]+?)*)(?: in \d+ seconds)?$`)
)

// pretty reads bats's formatter for terminals. Its totals look like ExUnit's, so they
// count only below a file's name and its results.
type pretty struct {
	out  *console.Sink
	open *console.Run
	// file is the last name of a test file, which stands at fileAt.
	file   string
	fileAt console.Place
	// unexplained is set while the newest test is a failure without its message.
	unexplained bool
}

func (p *pretty) Feed(l *console.Line) bool {
	if l.Ends(".bats") && !l.Has(" ") {
		p.file, p.fileAt, p.unexplained = console.Keep(l.String()), l.Place, false
		return false
	}
	if p.file == "" {
		return false
	}
	text := string(l.Text[:min(len(l.Text), 2*console.MaxText)])
	if match := prettyResult.FindStringSubmatch(text); match != nil && (match[1] != "-" || match[3] == "skipped") {
		p.result(match)
		return true
	}
	switch match := prettyTotals.FindStringSubmatch(text); {
	case p.open == nil && !prettyProgress.MatchString(text):
		p.file = ""
	case p.open == nil:
	case match != nil:
		p.finish(match[1], l)
		return true
	case p.unexplained && l.Indent > 0:
		failure := &p.open.Tests[len(p.open.Tests)-1]
		explain(failure, text)
		p.unexplained = failure.Message == ""
	}
	return false
}

func (p *pretty) result(match []string) {
	if p.open == nil {
		p.open = p.out.Begin(Bats, p.fileAt)
	}
	test := evidence.Test{Name: match[2], Outcome: evidence.Passed, File: p.file}
	switch {
	case match[1] == "-":
		test.Outcome, test.Message = evidence.Skipped, match[4]
	case match[1] == "✓":
	case hooks.Has(strings.TrimSuffix(test.Name, " failed")):
		test.Outcome = evidence.Errored
	default:
		test.Outcome = evidence.Failed
	}
	p.open.Counts.Record(test.Outcome)
	p.open.RecordInFile(p.file, test.Outcome)
	p.unexplained = p.open.AddTest(test) && test.Outcome.Bad()
}

func (p *pretty) finish(totals string, l *console.Line) {
	r := p.open
	t, _ := console.ParseTally(totals, ",")
	bad := t["failure"] + t["failures"] + t["timed out"]
	r.Counts.Failed, r.Counts.Skipped = max(0, bad-r.Counts.Errors), t["skipped"]
	r.Counts.Passed = max(0, t["test"]+t["tests"]-bad-t["skipped"]-t["not run"])
	if t["not run"] > 0 {
		r.Fault(evidence.Incomplete, "%d of %d tests did not run", t["not run"], t["test"]+t["tests"])
	}
	r.AllTests = r.NamesAll()
	r.AllFiles = r.AllTests
	r.End(l.Place)
	p.out.Add(r)
	*p = pretty{out: p.out}
}

func (p *pretty) Idle() bool { return p.file == "" }

func (p *pretty) Close() {
	if p.open != nil {
		p.open.CutOff()
		p.out.Add(p.open)
	}
}
