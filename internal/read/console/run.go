package console

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Sink gathers the runs that a stream's readers find.
type Sink struct {
	origin evidence.Origin
	budget *Budget
	table  *Table
	// readers has a place for each of the table's formats, which is nil until a line wakes it.
	readers []Reader
	runs    []*Run
	tables  []placedCoverage
	// sums holds the runs past maxRuns, added up.
	sums map[evidence.Runner]*Run
	// Quoting is set while a runner is showing what a test printed.
	Quoting bool
}

func (s *Sink) reader(format int) Reader {
	if s.readers[format] == nil {
		s.readers[format] = s.table.formats[format].New(s)
	}
	return s.readers[format]
}

// ReaderOf returns the stream's reader of another format, for a tool that wraps that one's runner.
func (s *Sink) ReaderOf(format *Format) Reader {
	return s.reader(slices.Index(s.table.formats, format))
}

// Begin starts a run at a line. It counts only once it is given to add.
func (s *Sink) Begin(runner evidence.Runner, at Place) *Run {
	r := &Run{First: at.Seq, Last: at.Seq, Quoted: s.Quoting, Budget: s.budget}
	r.Origin, r.Forms, r.Runner = s.origin, evidence.FromLog, runner
	r.Origin.Line = at.Number
	return r
}

// Add reports a run. The newest run may still be changed, by lines that follow its summary.
func (s *Sink) Add(r *Run) {
	r.FileIndex = nil
	r.Filtered = r.Filtered || r.Counts.Deselected > 0
	s.budget.runs++
	if newest := len(s.runs) - 1; s.budget.runs > maxRuns && newest >= 0 && s.fold(s.runs[newest]) {
		s.runs = s.runs[:newest]
	}
	s.runs = append(s.runs, r)
}

// fold adds r to its runner's sum. The first run becomes the sum and stays.
func (s *Sink) fold(r *Run) bool {
	if r.Withdrawn {
		return true
	}
	sum := s.sums[r.Runner]
	if sum == nil {
		if s.sums == nil {
			s.sums = map[evidence.Runner]*Run{}
		}
		s.sums[r.Runner] = r
		return false
	}
	sum.Headed, sum.Last = false, max(sum.Last, r.Last)
	sum.Package, sum.AllTests, sum.AllFiles = "", false, false
	sum.Counts, sum.Subtests = sum.Counts.Plus(r.Counts), sum.Subtests.Plus(r.Subtests)
	sum.Uncounted = sum.Uncounted || r.Uncounted
	sum.Replayed = sum.Replayed || r.Replayed
	sum.NoTestFiles = sum.NoTestFiles && r.NoTestFiles
	for _, fault := range r.Faults {
		if !sum.HasFault(fault.Kind) {
			sum.Faults = append(sum.Faults, fault)
		}
	}
	return true
}

// Run is an execution while it is being read.
type Run struct {
	evidence.Execution
	// First and last are the positions of its outermost lines in the stream.
	First, Last int
	// Headed is set when its start was seen and ended when its summary was.
	// Whatever lies between the two was printed by its tests.
	Headed, ended bool
	// Quoted is set when it began in what another runner showed as a test's output.
	Quoted bool
	// Parallel is set when it shares the stream with other runs as an equal.
	Parallel bool
	// SideBySide is set for a runner of which task runners start several at once. One
	// of those inside another is taken as real unless it is Quoted.
	SideBySide bool
	// Withdrawn is set when a later line showed that another run tells of the same tests.
	Withdrawn bool
	// Yields is set for a guess, which gives way to any other run that covers its line.
	Yields bool
	// YieldsUntil is set for a run that is known only by a protocol which many runners speak. It is
	// dropped if a run that knows its runner begins between First and this position.
	YieldsUntil int
	// Shown is the number of result lines that were seen, and Claimed the number
	// that the summary stands for. Only runners without a header need them.
	Shown, Claimed int

	Budget    *Budget
	FileIndex map[string]int
}

// End notes the line of the run's summary.
func (r *Run) End(at Place) {
	r.ended, r.Last, r.Origin.Line = true, at.Seq, at.Number
}

// maxFaults bounds the faults of one kind in a run.
const maxFaults = 5

// Fault notes what went wrong with the run. Repeats and a flood of one kind are dropped.
func (r *Run) Fault(kind evidence.FaultKind, format string, args ...any) {
	fault := evidence.Fault{Kind: kind, Detail: Keep(fmt.Sprintf(format, args...))}
	if !slices.Contains(r.Faults, fault) && (len(r.Faults) < maxFaults || !r.HasFault(kind)) {
		r.Faults = append(r.Faults, fault)
	}
}

// CutOff marks a run that began and printed no summary.
func (r *Run) CutOff() {
	r.Fault(evidence.Incomplete, "%s started and never printed its summary", r.Runner)
}

// AddTest keeps a test's name if the budget allows, and reports whether it did.
func (r *Run) AddTest(test evidence.Test) bool {
	limit := DetailBytes
	if test.Outcome == evidence.Passed && !test.Flaky {
		limit = PassedBytes
	}
	if !r.Budget.Take(len(test.File)+len(test.Suite)+len(test.Name)+len(test.Message), limit) {
		return false
	}
	var previous evidence.Test
	if n := len(r.Tests); n > 0 {
		previous = r.Tests[n-1]
	}
	test.File, test.Suite = keepOrShare(test.File, previous.File), keepOrShare(test.Suite, previous.Suite)
	test.Name, test.Message = Keep(test.Name), Keep(test.Message)
	r.Tests = append(r.Tests, test)
	return true
}

func keepOrShare(text, kept string) string {
	if text == kept {
		return kept
	}
	return Keep(text)
}

// AddDetails merges tests that a closing section names again, now with their messages.
func (r *Run) AddDetails(details []evidence.Test) {
	if len(details) == 0 {
		return
	}
	type key struct {
		file, suite, name string
		outcome           evidence.Outcome
	}
	listed := map[key][]int{}
	for i, test := range r.Tests {
		if test.Outcome != evidence.Passed {
			k := key{test.File, test.Suite, test.Name, test.Outcome}
			listed[k] = append(listed[k], i)
		}
	}
	for _, test := range details {
		k := key{test.File, test.Suite, test.Name, test.Outcome}
		if len(listed[k]) == 0 {
			r.Tests = append(r.Tests, test)
			continue
		}
		if test.Message != "" {
			r.Tests[listed[k][0]] = test
		}
		listed[k] = listed[k][1:]
	}
}

// Scratch returns an empty list of names that draws on the same budget.
func (r *Run) Scratch() *Run { return &Run{Budget: r.Budget} }

// File returns the entry for a test file, which is valid until the next call.
// Past the budget the entry is not kept.
func (r *Run) File(path string) *evidence.TestFile {
	if n := len(r.Files); n > 0 && r.Files[n-1].Path == path {
		return &r.Files[n-1]
	}
	if i, ok := r.FileIndex[path]; ok {
		return &r.Files[i]
	}
	if !r.Budget.Take(len(path), DetailBytes) {
		return &evidence.TestFile{}
	}
	if r.FileIndex == nil {
		r.FileIndex = map[string]int{}
	}
	path = Keep(path)
	r.FileIndex[path] = len(r.Files)
	r.Files = append(r.Files, evidence.TestFile{Path: path})
	return &r.Files[len(r.Files)-1]
}

// RecordInFile counts an outcome towards a file.
func (r *Run) RecordInFile(path string, outcome evidence.Outcome) {
	file := r.File(path)
	file.Counts.Record(outcome)
	file.Failed = file.Failed || outcome.Bad()
}

// NamedCounts counts the tests that are kept by name.
func (r *Run) NamedCounts() evidence.Counts {
	var counts evidence.Counts
	for _, test := range r.Tests {
		counts.Record(test.Outcome)
		if test.Flaky {
			counts.Flaky++
		}
	}
	return counts
}

// FileCounts adds up the files' counts.
func (r *Run) FileCounts() evidence.Counts {
	var counts evidence.Counts
	for _, file := range r.Files {
		counts = counts.Plus(file.Counts)
	}
	return counts
}

// NamesAll reports whether the named tests are as many as the counted ones, by outcome.
func (r *Run) NamesAll() bool {
	named, counted := r.NamedCounts(), r.Counts
	named.Flaky, named.Deselected = counted.Flaky, counted.Deselected
	return named == counted && len(r.Faults) == 0
}

// SuiteSeparator joins the titles of nested suites.
const SuiteSeparator = " > "
