package console

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// sink gathers the runs that a stream's readers find.
type sink struct {
	origin evidence.Origin
	budget *Budget
	runs   []*run
	// sums holds the runs past maxRuns, added up.
	sums map[evidence.Runner]*run
	// quoting is set while a runner is showing what a test printed.
	quoting bool
}

// begin starts a run at a line. It counts only once it is given to add.
func (s *sink) begin(runner evidence.Runner, at place) *run {
	r := &run{first: at.seq, last: at.seq, quoted: s.quoting, budget: s.budget}
	r.Origin, r.Forms, r.Runner = s.origin, evidence.FromLog, runner
	r.Origin.Line = at.number
	return r
}

// add reports a run. The newest run may still be changed, by lines that follow its summary.
func (s *sink) add(r *run) {
	r.fileIndex = nil
	r.Filtered = r.Filtered || r.Counts.Deselected > 0
	s.budget.runs++
	if newest := len(s.runs) - 1; s.budget.runs > maxRuns && newest >= 0 && s.fold(s.runs[newest]) {
		s.runs = s.runs[:newest]
	}
	s.runs = append(s.runs, r)
}

// fold adds r to its runner's sum. The first run becomes the sum and stays.
func (s *sink) fold(r *run) bool {
	if r.withdrawn {
		return true
	}
	sum := s.sums[r.Runner]
	if sum == nil {
		if s.sums == nil {
			s.sums = map[evidence.Runner]*run{}
		}
		s.sums[r.Runner] = r
		return false
	}
	sum.headed, sum.last = false, max(sum.last, r.last)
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

// run is an execution while it is being read.
type run struct {
	evidence.Execution
	// first and last are the positions of its outermost lines in the stream.
	first, last int
	// headed is set when its start was seen and ended when its summary was.
	// Whatever lies between the two was printed by its tests.
	headed, ended bool
	// quoted is set when it began in what another runner showed as a test's output.
	quoted bool
	// parallel is set when it shares the stream with other runs as an equal.
	parallel bool
	// withdrawn is set when a later line showed that another run tells of the same tests.
	withdrawn bool
	// shown is the number of result lines that were seen, and claimed the number
	// that the summary stands for. Only runners without a header need them.
	shown, claimed int

	budget    *Budget
	fileIndex map[string]int
}

// end notes the line of the run's summary.
func (r *run) end(at place) {
	r.ended, r.last, r.Origin.Line = true, at.seq, at.number
}

// maxFaults bounds the faults of one kind in a run.
const maxFaults = 5

func (r *run) fault(kind evidence.FaultKind, format string, args ...any) {
	fault := evidence.Fault{Kind: kind, Detail: keep(fmt.Sprintf(format, args...))}
	if !slices.Contains(r.Faults, fault) && (len(r.Faults) < maxFaults || !r.HasFault(kind)) {
		r.Faults = append(r.Faults, fault)
	}
}

// cutOff marks a run that began and printed no summary.
func (r *run) cutOff() {
	r.fault(evidence.Incomplete, "%s started and never printed its summary", r.Runner)
}

// addTest keeps a test's name if the budget allows, and reports whether it did.
func (r *run) addTest(test evidence.Test) bool {
	limit := detailBytes
	if test.Outcome == evidence.Passed && !test.Flaky {
		limit = passedBytes
	}
	if !r.budget.take(len(test.File)+len(test.Suite)+len(test.Name)+len(test.Message), limit) {
		return false
	}
	var previous evidence.Test
	if n := len(r.Tests); n > 0 {
		previous = r.Tests[n-1]
	}
	test.File, test.Suite = keepOrShare(test.File, previous.File), keepOrShare(test.Suite, previous.Suite)
	test.Name, test.Message = keep(test.Name), keep(test.Message)
	r.Tests = append(r.Tests, test)
	return true
}

func keepOrShare(text, kept string) string {
	if text == kept {
		return kept
	}
	return keep(text)
}

// addDetails merges tests that a closing section names again, now with their messages.
func (r *run) addDetails(details []evidence.Test) {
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

// scratch returns an empty list of names that draws on the same budget.
func (r *run) scratch() *run { return &run{budget: r.budget} }

// file returns the entry for a test file, which is valid until the next call.
// Past the budget the entry is not kept.
func (r *run) file(path string) *evidence.TestFile {
	if n := len(r.Files); n > 0 && r.Files[n-1].Path == path {
		return &r.Files[n-1]
	}
	if i, ok := r.fileIndex[path]; ok {
		return &r.Files[i]
	}
	if !r.budget.take(len(path), detailBytes) {
		return &evidence.TestFile{}
	}
	if r.fileIndex == nil {
		r.fileIndex = map[string]int{}
	}
	path = keep(path)
	r.fileIndex[path] = len(r.Files)
	r.Files = append(r.Files, evidence.TestFile{Path: path})
	return &r.Files[len(r.Files)-1]
}

// recordInFile counts an outcome towards a file.
func (r *run) recordInFile(path string, outcome evidence.Outcome) {
	file := r.file(path)
	file.Counts.Record(outcome)
	file.Failed = file.Failed || outcome.Bad()
}

// namedCounts counts the tests that are kept by name.
func (r *run) namedCounts() evidence.Counts {
	var counts evidence.Counts
	for _, test := range r.Tests {
		counts.Record(test.Outcome)
		if test.Flaky {
			counts.Flaky++
		}
	}
	return counts
}

// fileCounts adds up the files' counts.
func (r *run) fileCounts() evidence.Counts {
	var counts evidence.Counts
	for _, file := range r.Files {
		counts = counts.Plus(file.Counts)
	}
	return counts
}

// namesAll reports whether the named tests are as many as the counted ones, by outcome.
func (r *run) namesAll() bool {
	named, counted := r.namedCounts(), r.Counts
	named.Flaky, named.Deselected = counted.Flaky, counted.Deselected
	return named == counted && len(r.Faults) == 0
}
