package tap

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var proveCues = []console.Cue{
	console.Ending(".."), console.Ending("ok"), console.Ending(" CPU)"),
	console.Starting("t/"), console.Starting("Test Summary Report"), console.Starting("Bailout called"),
}

var (
	proveProblem = lazyre.New(`^(\S.*?) +\(Wstat: (\d+).* Tests: (\d+) Failed: (\d+)\)$`)
	proveTotals  = lazyre.New(`^Files=(\d+), Tests=(\d+), `)
	proveSkipped = lazyre.New(`^\(less (\d+) skipped subtests?: `)
	perlFailure  = lazyre.New(`^# +Failed test '(.*)'$`)
	perlPlace    = lazyre.New(`^# +at (.+) line (\d+)\.$`)
)

// prove reads Perl's harness, which `make test` uses too. With -v, each file's TAP follows its name.
type prove struct {
	out *console.Sink
	// open is nil until a line shows that the harness runs.
	open *proveRun
	// file is the last name that could be a test file's, at this place.
	file   string
	fileAt console.Place
	// failures are those that Test::More told of on standard error, the last at failureAt.
	failures  []evidence.Test
	failureAt int
}

type proveRun struct {
	*console.Run
	// verbose is set once a file's own TAP was seen, and reporting under the closing report's title.
	verbose, reporting bool
	// unnamed is set when the TAP of some file does not name all its tests.
	unnamed bool
	// failed and skipped are the harness's numbers of tests, and skippedFiles those of files without any.
	failed, skipped, skippedFiles int
	// counted is set by the line that gives the numbers of files and tests.
	counted      bool
	files, tests int
	// reported is the file that the report is at. broken is set when that died before its first test.
	reported string
	broken   bool
}

func (p *prove) idle() bool { return p.open == nil }

func (p *prove) run(at console.Place) *proveRun {
	if p.open == nil {
		p.open = &proveRun{Run: p.out.Begin(Prove, at)}
	}
	return p.open
}

// feed reports whether the line is the harness's. It calls endDocument where a file's own output must have ended.
func (p *prove) feed(l *console.Line, endDocument func()) bool {
	if file, result, ok := parseFileLine(l); ok {
		p.fileLine(file, result, l, endDocument)
		return true
	}
	switch {
	case l.Is("Test Summary Report"):
		endDocument()
		p.run(l.Place).reporting = true
	case l.Starts("Bailout called"):
		_, reason, _ := strings.Cut(l.String(), "stopped:")
		p.run(l.Place).Fault(evidence.Incomplete, "the tests bailed out: %s", cmp.Or(strings.TrimSpace(reason), "no reason was given"))
	case l.Starts("Files=") && l.Ends(" CPU)"):
		if match := proveTotals.FindSubmatch(l.Text); match != nil {
			endDocument()
			r := p.run(l.Place)
			r.counted, r.files, r.tests = true, number(match[1]), number(match[2])
		}
	case p.open == nil:
		return false
	case p.open.counted && l.Starts("Result: "):
		p.finish(l)
	default:
		return p.open.detail(l)
	}
	return true
}

func number(digits []byte) int { return console.LeadingNumber(string(digits)) }

// parseFileLine reads "t/calc.t .... ok", perhaps behind a time of day.
func parseFileLine(l *console.Line) (file, result []byte, ok bool) {
	if mayBeOne := l.Ends("..") || l.Ends("ok") || l.Ends(" CPU)") || l.Starts("t/"); l.Indent > 0 || !mayBeOne && !l.Has(" skipped: ") {
		return nil, nil, false
	}
	file, rest, _ := bytes.Cut(l.Text, []byte(" "))
	if file[0] == '[' {
		file, rest, _ = bytes.Cut(rest, []byte(" "))
	}
	result = bytes.TrimSpace(bytes.TrimLeft(rest, "."))
	isResult := len(result) == 0 || string(result) == "ok" || bytes.HasPrefix(result, []byte("ok  ")) || bytes.HasPrefix(result, []byte("skipped: "))
	return file, result, bytes.HasPrefix(rest, []byte("..")) && isResult && bytes.IndexByte(file, '.') > 0
}

// fileLine begins a run only for Perl's own kind of file. Other tools put dots behind names too.
func (p *prove) fileLine(file, result []byte, l *console.Line, endDocument func()) {
	name := console.Keep(string(file))
	reason, skipped := bytes.CutPrefix(result, []byte("skipped: "))
	if p.open == nil && (path.Ext(name) != ".t" || skipped && !l.Starts("t/")) {
		if len(result) == 0 {
			p.file, p.fileAt = name, l.Place
		}
		return
	}
	endDocument()
	// A name that comes again, or after the report, belongs to another run.
	if p.open != nil {
		if _, again := p.open.FileIndex[name]; again || p.open.reporting || p.open.counted {
			p.close()
		}
	}
	p.file, p.fileAt = name, l.Place
	r := p.run(l.Place)
	if r.File(name); !skipped {
		return
	}
	r.skippedFiles++
	r.RecordInFile(name, evidence.Skipped)
	if r.Budget.Take(len(reason), console.DetailBytes) {
		r.Skips = append(r.Skips, evidence.SkipGroup{File: name, Reason: console.Keep(string(reason)), Count: 1, WholeFile: true})
	}
}

// documentBegins takes TAP straight under a file's name as the sign of the harness.
func (p *prove) documentBegins(l *console.Line) {
	if p.open == nil && p.file != "" && l.Seq == p.fileAt.Seq+1 {
		p.run(p.fileAt).File(p.file)
	}
}

// absorb takes the TAP of the file that was named last. The harness has the last word on whether that was whole.
func (p *prove) absorb(document *console.Run) bool {
	r := p.open
	if r == nil || document.First < r.First {
		return false
	}
	if len(document.Skips) > 0 {
		return true
	}
	r.verbose, r.unnamed = true, r.unnamed || !document.AllTests
	r.Counts, r.Subtests = r.Counts.Plus(document.Counts), r.Subtests.Plus(document.Subtests)
	file := r.File(p.file)
	file.Counts = file.Counts.Plus(document.Counts)
	for _, test := range document.Tests {
		test.File = p.file
		r.Tests = append(r.Tests, test)
	}
	r.PassedSubtests = append(r.PassedSubtests, document.PassedSubtests...)
	return true
}

// maxFailures bounds the failures that are kept before it is known that the harness runs.
const maxFailures = 200

func (p *prove) comment(l *console.Line) {
	switch {
	case l.Indent > 0:
	case l.Starts("#   Failed test '") && len(p.failures) < maxFailures:
		if match := perlFailure.FindSubmatch(l.Text); match != nil {
			p.failures, p.failureAt = append(p.failures, evidence.Test{Name: console.Keep(string(match[1])), Outcome: evidence.Failed}), l.Seq
		}
	case len(p.failures) > 0 && l.Seq == p.failureAt+1:
		if match := perlPlace.FindSubmatch(l.Text); match != nil {
			last := &p.failures[len(p.failures)-1]
			last.File, last.Line = console.Keep(string(match[1])), int32(number(match[2])) //nolint:gosec // it has at most nine digits
		}
	}
}

// detail takes what the harness says of a file that did not simply pass.
func (r *proveRun) detail(l *console.Line) bool {
	if l.Starts("(less ") {
		if match := proveSkipped.FindSubmatch(l.Text); match != nil {
			r.skipped += number(match[1])
		}
	}
	if !r.reporting {
		return false
	}
	if match := proveProblem.FindSubmatch(l.Text); match != nil {
		status, tests, failed := number(match[2]), number(match[3]), number(match[4])
		r.failed, r.broken = r.failed+failed, status != 0 && tests == 0
		if r.File(string(match[1])).Failed = status != 0 || failed > 0; r.broken {
			r.Counts.Errors++
			r.AddTest(evidence.Test{File: string(match[1]), Name: string(match[1]), Outcome: evidence.Errored})
		}
		r.reported = console.Keep(string(match[1]))
	} else if l.Starts("Parse errors: ") && !r.broken {
		r.Fault(evidence.Incomplete, "%s did not run as planned: %s", r.reported, strings.TrimSuffix(l.After("Parse errors: "), "."))
	}
	return true
}

func (p *prove) finish(l *console.Line) {
	r := p.open
	c := &r.Counts
	if !r.verbose {
		c.Skipped = r.skipped
		for _, test := range p.failures[len(p.failures)-min(len(p.failures), r.failed):] {
			r.AddTest(test)
		}
	}
	shown := c.Passed
	c.Failed, c.Passed = r.failed, max(0, r.tests-r.failed-c.Skipped-c.Todo)
	c.Skipped += r.skippedFiles
	if !l.Is("Result: PASS") && !l.Is("Result: NOTESTS") && r.Clean() {
		r.Fault(evidence.Failure, "the harness says that %s failed", cmp.Or(r.reported, "the run"))
	}
	r.AllTests = r.verbose && !r.unnamed && shown == c.Passed && len(r.Faults) == 0
	r.AllFiles, r.Headed = len(r.Files) == r.files, true
	r.End(l.Place)
	p.out.Add(r.Run)
	*p = prove{out: p.out}
}

func (p *prove) close() {
	if r := p.open; r != nil {
		r.CutOff()
		p.out.Add(r.Run)
	}
	*p = prove{out: p.out}
}
