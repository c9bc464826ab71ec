package swift

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var progressLine = lazyre.New(`^\[(\d+)/(\d+)\] Testing \S+\.\S+/\S+$`)

// listedRun is `swift test --parallel`. It lists each test that has ended, whether that passed or
// was skipped, so no name is kept as a pass. The output of each failed test follows as a run of its own.
type listedRun struct {
	*console.Run
	done, total int
}

func (x *xctest) readProgress(l *console.Line) bool {
	expected := l.Starts("[1/") || x.listed != nil && x.listed.done < x.listed.total
	if !expected || !l.Has("] Testing ") {
		return false
	}
	match := progressLine.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	if l.Starts("[1/") {
		x.endSerial()
		x.endListed()
		x.listed = &listedRun{Run: x.out.Begin(XCTest, l.Place), total: console.LeadingNumber(match[2])}
	}
	r := x.listed
	r.done = min(r.total, console.LeadingNumber(match[1]))
	if r.Counts.Passed = r.done; r.done == r.total {
		r.End(l.Place)
	}
	return true
}

// absorb takes the output of one of the tests, and reports false for any other run.
func (r *listedRun) absorb(one *serialRun) bool {
	follows := one.First == r.Last+1 || !r.Clean()
	if !follows || one.outermost != "Selected tests" || one.Counts.Total() > 1 || r.Counts.Passed == 0 {
		return false
	}
	if !one.counted {
		one.running.Outcome, one.running.Message = evidence.Failed, "it crashed"
		one.take(testCase{Test: one.running})
	} else if one.Counts.Total() == 0 {
		return false
	}
	r.Counts.Passed--
	r.Counts, r.Tests, r.Last = r.Counts.Plus(one.Counts), append(r.Tests, one.Tests...), one.Last
	return true
}

func (x *xctest) endListed() {
	r := x.listed
	if x.listed = nil; r == nil {
		return
	}
	if r.done < r.total {
		r.Fault(evidence.Incomplete, "%d of %d tests have no outcome", r.total-r.done, r.total)
	}
	x.out.Add(r.Run)
}
