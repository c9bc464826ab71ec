package dotnet

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var vstestLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Test run for ", "Test Run ", "Test summary: "), console.Starting("Passed", "Failed", "Skipped"),
		console.Starting("Build failed with "), console.Ending("proj]", ".0]", "net48]", "net472]", "net462]"),
	},
	New: func(out *console.Sink) console.Reader {
		return &vstest{out: out, pending: pending{Run: out.Begin(DotnetTest, console.Place{})}}
	},
}

const totalsPattern = `(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+), Total: `

var (
	vstestStart  = lazyre.New(`Test run for (.+?\.(?i:dll|exe)) ?\(`)
	vstestTotals = lazyre.New(totalsPattern)
	// vstestPart is totals, or the assembly and framework that end them.
	vstestPart  = lazyre.New(totalsPattern + `| - [^\s!][^!,]*?\.(?i:dll|exe) \([^|)]*`)
	vstestEmpty = lazyre.New(`^No test (?:is available|matches the given testcase filter .*) in (.+?\.(?i:dll|exe))`)
)

// maxOpen bounds the assemblies that are followed at once.
const maxOpen = 256

// vstest reads what dotnet test prints under VSTest. Each assembly has a start and
// totals of its own, and several run side by side with nothing to tell their lines apart.
type vstest struct {
	out *console.Sink
	// open holds the runs without totals. So many of them are nameless, since totals came that named none.
	open     []*console.Run
	nameless int
	ended    *console.Run
	pending  pending
	blocks   []*block
	unsigned []unsigned
	// aborted is the place of a "Test Run Aborted." that no run has been found for.
	aborted console.Place
	build   buildErrors
}

func (s *vstest) Feed(l *console.Line) bool {
	switch {
	case s.readBlock(l):
	case l.Has("Test run for ") && (l.Indent == 0 || l.Starts("Passed ")):
		return s.start(l)
	case s.conclude(l):
	case l.Starts("No test ") && len(s.open) > 0:
		return s.readEmpty(l)
	case l.Starts("Test summary: "):
		return s.readBuildTotals(l)
	case l.Starts("Build failed with ") && s.ended != nil && s.ended.Last == l.Seq-1 && !s.ended.Failed():
		s.ended.Fault(evidence.Failure, "dotnet test says that the build failed")
	case s.pending.read(l, len(s.open) > 0):
	default:
		s.build.read(l)
		return false
	}
	return true
}

func (s *vstest) start(l *console.Line) bool {
	match := vstestStart.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	if len(s.open) == maxOpen {
		s.cutOff()
	}
	if len(s.open) == 0 {
		s.pending.clear()
	}
	r := s.out.Begin(DotnetTest, l.Place)
	assemblyAt(match[1]).label(&r.Execution)
	s.open = append(s.open, r)
	// Another process may have printed on the same line.
	s.conclude(l)
	return true
}

// totalsIn reads a line in which the pattern finds the failed, the passed and the skipped tests.
func totalsIn(pattern lazyre.Regexp, line string) (evidence.Counts, bool) {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return evidence.Counts{}, false
	}
	number := func(i int) int { return console.LeadingNumber(match[i]) }
	return evidence.Counts{Failed: number(1), Passed: number(2), Skipped: number(3)}, true
}

// conclude reads totals on one line. They and their assembly are written apart, so another process may come between.
func (s *vstest) conclude(l *console.Line) (found bool) {
	if !l.Has(" - Failed: ") && (len(s.unsigned) == 0 || !l.Ends(")")) {
		return false
	}
	line := " " + l.String()
	for _, at := range vstestPart.FindAllStringIndex(line, maxOpen) {
		part := line[at[0]:at[1]]
		if counts, ok := totalsIn(vstestTotals, part); ok {
			if len(s.unsigned) == maxOpen {
				s.signAll()
			}
			s.unsigned, found = append(s.unsigned, unsigned{l.Place, counts, strings.HasPrefix(part, "Failed!")}), true
		} else if len(s.unsigned) > 0 {
			file, framework, _ := console.CutLast(part, " (")
			s.sign(assembly{assemblyAt(file[len(" - "):]).name, console.Keep(framework)})
			found = true
		}
	}
	return found
}

// unsigned is totals whose assembly has not been printed yet.
type unsigned struct {
	at         console.Place
	counts     evidence.Counts
	saysFailed bool
}

// sign gives the latest of those their assembly.
func (s *vstest) sign(of assembly) {
	last := len(s.unsigned) - 1
	totals := s.unsigned[last]
	s.unsigned = s.unsigned[:last]
	if len(s.open) > 0 || !s.out.ReaderOf(platformLog).(*platform).takeTotals(totals.at, of, totals.counts) {
		s.end(totals.at, s.claim(totals.at, of, totals.counts), totals.counts)
		if totals.saysFailed && totals.counts.Failed == 0 && totals.counts.Passed > 0 {
			s.ended.Fault(evidence.Failure, failedWithoutTest)
		}
	}
}

func (s *vstest) signAll() {
	for len(s.unsigned) > 0 {
		s.sign(assembly{})
	}
}

func (s *vstest) readEmpty(l *console.Line) bool {
	match := vstestEmpty.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	r := s.claim(l.Place, assemblyAt(match[1]), evidence.Counts{})
	r.Filtered = l.Has(" filter ")
	s.end(l.Place, r, evidence.Counts{})
	return true
}

// claim takes from the open runs the one that some totals are of, or else makes a run for them.
func (s *vstest) claim(at console.Place, of assembly, counts evidence.Counts) *console.Run {
	i := slices.IndexFunc(s.open, func(r *console.Run) bool { return of.is(assemblyOf(r)) })
	switch {
	case of.name == "":
		i = s.guess(counts)
	case i < 0:
		// The totals leave the platform out of "net8.0-windows".
		i = slices.IndexFunc(s.open, func(r *console.Run) bool { return r.Package == of.name })
	}
	r := s.out.Begin(DotnetTest, at)
	switch {
	case i >= 0:
		r = s.open[i]
		s.open = slices.Delete(s.open, i, i+1)
	case of.name == "" && len(s.open) > 0:
		s.nameless++
	default:
		of.label(&r.Execution)
	}
	if s.nameless >= len(s.open) {
		s.open, s.nameless = nil, 0
	}
	return r
}

// guess finds the run of totals that name none, by the tests that were printed. It returns -1 if it cannot.
func (s *vstest) guess(counts evidence.Counts) int {
	switch {
	case len(s.open) == 0:
		return -1
	case !slices.ContainsFunc(s.open, func(r *console.Run) bool { return r.Package != s.open[0].Package }) && s.nameless == 0:
		return 0
	default:
		return slices.IndexFunc(s.open, func(r *console.Run) bool { return s.pending.bearsOut(r.Package, counts) })
	}
}

func (s *vstest) end(at console.Place, r *console.Run, counts evidence.Counts) {
	r.Counts, r.Tests = counts, s.pending.take(r.Package, counts)
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	r.End(at)
	s.out.Add(r)
	s.ended = r
}

// buildTotals is the one line for all assemblies that MSBuild prints to a terminal.
var buildTotals = lazyre.New(`^Test summary: total: \d+[,;] failed: (\d+)[,;] succeeded: (\d+)[,;] skipped: (\d+)`)

func (s *vstest) readBuildTotals(l *console.Line) bool {
	counts, ok := totalsIn(buildTotals, l.String())
	switch {
	case !ok:
	case s.ended != nil && s.ended.Package != "" && s.ended.Failed() == (counts.Failed > 0):
		// A console logger has told of each assembly already.
	default:
		s.end(l.Place, s.out.Begin(DotnetTest, l.Place), counts)
	}
	return ok
}

func (s *vstest) Idle() bool {
	return len(s.open)+len(s.blocks)+len(s.unsigned) == 0 && !s.pending.awaits()
}

func (s *vstest) Close() {
	s.signAll()
	s.dropBlocks()
	ranTests := s.ended != nil || len(s.open) > 0
	if len(s.open) == 0 && s.aborted.Seq > 0 {
		r := s.out.Begin(DotnetTest, s.aborted)
		r.Fault(evidence.Incomplete, wasAborted)
		s.out.Add(r)
	}
	s.cutOff()
	if ranTests {
		s.build.report(s.out)
	}
}

func (s *vstest) cutOff() {
	for _, r := range s.open[s.nameless:] {
		if s.nameless > 0 {
			assembly{}.label(&r.Execution)
		}
		if len(s.open) == 1 {
			r.Tests = s.pending.Tests
			r.Counts = r.NamedCounts()
		}
		r.CutOff()
		s.out.Add(r)
	}
	s.open, s.nameless, s.pending.Tests = nil, 0, nil
}
