package dotnet

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

const (
	wasAborted        = "the test run was aborted, so its totals hold only the tests before that"
	failedWithoutTest = "dotnet test says that the run failed, though no test did"
)

// block is the totals of normal and detailed verbosity: a verdict, then a line for each number, then the time.
// The lines of two blocks may be mixed.
type block struct {
	at      console.Place
	verdict string
	// before is the run whose totals came just before the verdict, if any.
	before  *console.Run
	numbers console.Tally
}

func (b *block) hasRoom(label string, n int) bool {
	total, opened := b.numbers["Total tests"]
	if _, filled := b.numbers[label]; filled || label == "Total tests" {
		return !filled
	}
	// An aborted run's total is "Unknown".
	return opened && (total == 0 || b.numbers.Sum()-total+n <= total)
}

func (s *vstest) readBlock(l *console.Line) bool {
	// The word before a test's name is written by itself, so another process's line may follow it.
	isVerdict := l.Starts("Test Run ") && l.Indent == 0 || len(s.open) > 1 && l.Starts("Passed Test Run ")
	if !isVerdict && len(s.blocks) == 0 {
		return false
	}
	line := l.String()
	if len(s.open) > 1 {
		line = strings.TrimSpace(strings.TrimPrefix(line, "Passed "))
	}
	if isVerdict {
		return s.readVerdict(l, strings.TrimPrefix(line, "Test Run "))
	}
	label, value, _ := strings.Cut(line, ": ")
	switch label {
	case "Total tests", "Passed", "Failed", "Skipped":
		n := console.LeadingNumber(value)
		i := slices.IndexFunc(s.blocks, func(b *block) bool { return b.hasRoom(label, n) })
		if i >= 0 {
			s.blocks[i].numbers[label] = n
		}
		return i >= 0
	case "Total time":
		return s.endBlock(l)
	default:
		// A verdict that no numbers follow belongs to the totals before it.
		const longestWait = 3
		if first := s.blocks[0]; len(first.numbers) == 0 && l.Seq > first.at.Seq+longestWait {
			s.dropBlock()
		}
		return false
	}
}

func (s *vstest) readVerdict(l *console.Line, text string) bool {
	verdict, _, _ := strings.Cut(strings.TrimSuffix(text, "."), " ")
	if !slices.Contains([]string{"Successful", "Failed", "Aborted", "Canceled"}, verdict) {
		return false
	}
	b := &block{at: l.Place, verdict: verdict, numbers: console.Tally{}}
	if s.ended != nil && s.ended.Last == l.Seq-1 {
		b.before = s.ended
	}
	// Of two verdicts that wait for numbers, one that is not a success may be alone.
	if len(s.blocks) == maxOpen || len(s.blocks) > 0 && len(s.blocks[0].numbers) == 0 && s.blocks[0].verdict == "Aborted" {
		s.dropBlock()
	}
	s.blocks = append(s.blocks, b)
	return true
}

func (s *vstest) endBlock(l *console.Line) bool {
	b := s.blocks[0]
	if len(b.numbers) == 0 {
		return false
	}
	s.blocks = s.blocks[1:]
	counts := evidence.Counts{Passed: b.numbers["Passed"], Failed: b.numbers["Failed"], Skipped: b.numbers["Skipped"]}
	// An inconclusive test is only in the total.
	counts.Skipped += max(0, b.numbers["Total tests"]-counts.Total())
	r := s.claim(l.Place, assembly{}, counts)
	s.end(l.Place, r, counts)
	b.judge(r)
	return true
}

func (b *block) judge(r *console.Run) {
	switch {
	case b.verdict == "Aborted" || b.verdict == "Canceled":
		r.Fault(evidence.Incomplete, wasAborted)
	case b.verdict == "Failed" && !r.Failed():
		r.Fault(evidence.Failure, failedWithoutTest)
	}
	r.AllTests = r.AllTests && len(r.Faults) == 0
}

// dropBlock gives up waiting for the numbers of the oldest verdict.
func (s *vstest) dropBlock() {
	b := s.blocks[0]
	switch s.blocks = s.blocks[1:]; {
	case b.before != nil:
		b.judge(b.before)
	case b.verdict != "Successful" && s.ended != nil:
		s.aborted = b.at
	}
}

func (s *vstest) dropBlocks() {
	for len(s.blocks) > 0 {
		s.dropBlock()
	}
}

var buildError = lazyre.New(`^(?:\d+>)?(\S.*?) ?: (error [^:]*:.*) \[(.+?proj)(?:::[^\]]*)?\]$`)

// buildErrors are those of projects that did not build, while others may have gone on to their tests.
type buildErrors struct {
	projects []failedProject
}

type failedProject struct {
	at            console.Place
	name, message string
}

func (b *buildErrors) read(l *console.Line) {
	if !l.Ends("]") || !l.Has(": error ") || len(b.projects) == maxOpen {
		return
	}
	match := buildError.FindStringSubmatch(l.String())
	// MSB4181 only repeats that a test failed, and a restore is often tried again. Tests quote errors further in.
	if match == nil || l.Has("MSB4181") || l.Has("error NU") || l.Has("Tests failed: ") || l.Indent > 0 && !console.IsDigit(l.Text[0]) {
		return
	}
	name := projectName(match[3])
	if !slices.ContainsFunc(b.projects, func(p failedProject) bool { return p.name == name }) {
		b.projects = append(b.projects, failedProject{l.Place, console.Keep(name), console.Keep(match[2])})
	}
}

func (b *buildErrors) report(out *console.Sink) {
	for _, project := range b.projects {
		r := out.Begin(DotnetTest, project.at)
		r.Package, r.Counts.Errors = project.name, 1
		r.AddTest(evidence.Test{Name: "build", Message: project.message, Outcome: evidence.Errored})
		out.Add(r)
	}
}
