package swift

import (
	"bytes"
	"html"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// testCase is a line that tells of one test. Its outcome is NotRun at the test's start.
type testCase struct {
	evidence.Test
	// onDevice is set under xcodebuild's parallel testing, which prints no totals.
	onDevice bool
}

var (
	rawLine = lazyre.New(`Test [Cc]ase '(.+?)' (started|passed|failed|skipped)( on ')?`)
	// The formatters put a symbol before the name. A failure that they print at once has its message in place of the time.
	beautifiedLine = lazyre.New(`^(✓|✔|✗|✖|⊘|\.|x) (?:\[([^\]]+)\] )?(".*"|[^\s,]+)(?: with \d+ test cases?)?` +
		`(?:( on '.*')? \([\d.]+ seconds\)(?: \d+ issue\(s\))?|, (.*)| skipped(?: \((.*)\))?)$`)
	outcomes = map[string]evidence.Outcome{
		"passed": evidence.Passed, "✓": evidence.Passed, "✔": evidence.Passed, ".": evidence.Passed,
		"failed": evidence.Failed, "✗": evidence.Failed, "✖": evidence.Failed, "x": evidence.Failed,
		"skipped": evidence.Skipped, "⊘": evidence.Skipped,
	}
)

// withoutArrows drops the marks with which fastlane and xcpretty begin a line.
func withoutArrows(text []byte) []byte {
	for bytes.HasPrefix(text, []byte("▸")) {
		text = bytes.TrimSpace(text[len("▸"):])
	}
	return text
}

// rawCase reads XCTest's own line, which may follow output that lacks its last newline.
func rawCase(l *console.Line) (c testCase, ok bool) {
	if !l.Has("Test Case '") && !l.Starts("Test case '") {
		return c, false
	}
	match := rawLine.FindStringSubmatch(l.String())
	if match == nil {
		return c, false
	}
	c.Suite, c.Name = splitCase(match[1])
	c.Outcome, c.onDevice = outcomes[match[2]], match[3] != ""
	return c, true
}

// splitCase parts "-[Shop.CartTests testAdds]", "CartTests.testAdds()" and "CartTests/adds()".
func splitCase(id string) (suite, name string) {
	if method, isObjC := strings.CutPrefix(id, "-["); isObjC {
		suite, name, _ = strings.Cut(strings.TrimSuffix(method, "]"), " ")
		return suite, name
	}
	if suite, name, found := console.CutLast(id, "/"); found {
		return suite, name
	}
	if suite, name, found := console.CutLast(id, "."); found {
		return suite, strings.TrimSuffix(name, "()")
	}
	return "", id
}

func beautifiedCase(l *console.Line) (c testCase, ok bool) {
	text := withoutArrows(l.Text)
	isSymbol := bytes.HasPrefix(text, []byte("✓")[:1]) || l.Indent > 0 && (l.Starts(". ") || l.Starts("x "))
	if !isSymbol {
		return c, false
	}
	match := beautifiedLine.FindStringSubmatch(string(text))
	if match == nil {
		return c, false
	}
	c.Test = evidence.Test{Suite: match[2], Name: strings.Trim(match[3], `"`), Outcome: outcomes[match[1]], Message: html.UnescapeString(match[5]) + match[6]}
	c.onDevice = match[4] != ""
	return c, c.Outcome != evidence.Passed || c.Message == ""
}

var (
	skipNote    = lazyre.New(` : Test skipped(?:.*? - (.*))?`)
	failureNote = lazyre.New(`:\d+: error: .*? : (.*?)(?: -)?$`)
)

// noteOf returns the reason for a skip or a failure, which comes before the test's result.
func noteOf(l *console.Line) string {
	if !l.Has(" : ") {
		return ""
	}
	for _, note := range []lazyre.Regexp{skipNote, failureNote} {
		if match := note.FindSubmatch(l.Text); match != nil {
			return console.Keep(string(match[1]))
		}
	}
	return ""
}

// caseRun counts the tests of an XCTest run, each once however often it is tried.
type caseRun struct {
	*console.Run
	// previous is the test of the last result. places finds those that failed in Tests.
	previous evidence.Test
	places   map[string]int
	repeated bool
}

func (r *caseRun) record(c testCase) {
	id := c.FullName()
	// Without its class, a name tells a test only from the one just before it.
	again := r.previous.Outcome != evidence.NotRun && r.previous.FullName() == id
	place, failedBefore := r.places[id]
	failedBefore = failedBefore && (again || c.Suite != "")
	switch {
	case failedBefore && c.Outcome == evidence.Passed:
		r.Counts.Failed, r.Counts.Passed, r.Counts.Flaky = r.Counts.Failed-1, r.Counts.Passed+1, r.Counts.Flaky+1
		r.Tests[place].Outcome, r.Tests[place].Flaky, r.Tests[place].Message = evidence.Passed, true, ""
		delete(r.places, id)
		r.repeated = true
	case failedBefore, again && c.Outcome == r.previous.Outcome:
		r.repeated = true
	default:
		r.Counts.Record(c.Outcome)
		if r.AddTest(c.Test) && c.Outcome == evidence.Failed {
			r.places[console.Keep(id)] = len(r.Tests) - 1
		}
	}
	r.previous = c.Test
}

// doubtRetries takes back the passes that followed a failure, when xcodebuild did not call the run
// a success. They may be of another device or argument, or of an iteration that had to pass too.
func (r *caseRun) doubtRetries() {
	for i := range r.Tests {
		if test := &r.Tests[i]; test.Flaky {
			test.Outcome, test.Flaky = evidence.Failed, false
			r.Counts.Passed, r.Counts.Flaky, r.Counts.Failed = r.Counts.Passed-1, r.Counts.Flaky-1, r.Counts.Failed+1
		}
	}
}
