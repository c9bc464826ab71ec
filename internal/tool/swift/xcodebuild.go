package swift

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// invocation is xcodebuild's first line.
const invocation = "Command line invocation:"

var verdictLine = lazyre.New(`^(?:\*\* TEST (?:EXECUTE )?(?:SUCCEEDED|FAILED|INTERRUPTED) \*\*|Test (?:[Ee]xecute )?Succeeded$)`)

// xcodebuild is what is known of one call. With parallel testing it prints each test and no
// totals, so only its verdict shows that it finished. That may come before the tests' lines.
type xcodebuild struct {
	onDevices *caseRun
	// retried are the serial runs in which a test failed and then passed.
	retried []caseRun
	// seen is what the runs of this call came to.
	seen verdict
	// stated is the verdict's line, if that has come.
	stated    *console.Place
	succeeded bool
	// unmistakable is unset for xcbeautify's "Test Succeeded", which any script may print.
	unmistakable bool
}

func (x *xctest) readVerdict(l *console.Line, afterArrow bool) bool {
	if l.Is(invocation) {
		x.endSerial()
		x.endInvocation()
		x.testing().takeVerdict(l.Place, false)
		return true
	}
	raw := l.Starts("** TEST ")
	if formatted := l.Starts("Test ") && l.Ends(" Succeeded"); !raw && !formatted || !verdictLine.Match(l.Text) {
		return false
	}
	if x.endSerial(); x.stated != nil {
		x.endInvocation()
	}
	x.stated, x.succeeded, x.unmistakable = new(l.Place), !raw || l.Has("SUCCEEDED"), raw || afterArrow
	if x.seen = max(x.seen, x.testing().takeVerdict(l.Place, x.succeeded)); x.onDevices != nil {
		x.endInvocation()
	}
	return true
}

func (x *xctest) testing() *swiftTesting { return x.out.ReaderOf(testingLog).(*swiftTesting) }

func (x *xctest) recordOnDevice(c testCase, at console.Place) {
	if x.onDevices == nil {
		x.onDevices = new(x.newRun(at))
		// Bundles that do not run in parallel may lie between its lines.
		x.onDevices.Headed = false
	}
	if c.Outcome != evidence.NotRun {
		x.onDevices.record(c)
	}
}

func (x *xctest) endInvocation() {
	defer func() { x.xcodebuild = xcodebuild{} }()
	for _, run := range x.retried {
		if !x.succeeded {
			run.doubtRetries()
			x.seen = someFailed
		}
	}
	var r *console.Run
	switch {
	case x.onDevices != nil:
		if r = x.onDevices.Run; !x.succeeded {
			x.onDevices.doubtRetries()
		}
	case x.stated == nil, x.seen == someFailed, x.succeeded && (x.seen == allClean || !x.unmistakable):
		return
	default:
		// xcpretty prints nothing of tests that run in parallel.
		r = x.out.Begin(XCTest, *x.stated)
		r.Uncounted = x.succeeded
	}
	if x.stated == nil {
		r.Fault(evidence.Incomplete, "xcodebuild never said that the tests succeeded")
	} else {
		r.End(*x.stated)
		if !x.succeeded && !r.Failed() && x.seen != someFailed {
			r.Fault(evidence.Failure, "xcodebuild says that the tests, or their build, did not succeed")
		}
	}
	r.AllTests = x.onDevices != nil && r.NamesAll()
	x.out.Add(r)
}
