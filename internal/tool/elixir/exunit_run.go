package elixir

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	tracedModule = lazyre.New(`^([A-Z][\w.]*) \[(\S+\.exs)\]$`)
	// tracedTest is a test's second line under --trace, which a carriage return puts over the first.
	tracedTest    = lazyre.New(`^\* (.+) \((skipped|excluded|[\d.]+ms)\) \[L#(\d+)\]$`)
	failedTest    = lazyre.New(`^\d+\) ((?:test|doctest|property|feature) .+) \(([A-Z][\w.]*)\)$`)
	failedModule  = lazyre.New(`^\d+\) ([A-Z][\w.]*): failure on setup_all callback`)
	failuresPlace = lazyre.New(`^(\S+\.exs?):(\d+)$`)
)

type exunitRun struct {
	*console.Run
	// finished is set once the tests are over and the totals are due.
	finished bool
	// module and file are those that --trace is listing.
	module, file string
	// failures are described one by one, the latest at failureAt.
	failures  []evidence.Test
	failureAt int
}

// opensRun reports whether a line can only be one of ExUnit's.
func opensRun(l *console.Line) bool {
	if console.IsDigit(l.Text[0]) {
		return l.Ends("Test)") && failedTest.Match(l.Text) || l.Ends(" invalidated") && failedModule.Match(l.Text)
	}
	return l.Ends(".exs]") && tracedModule.Match(l.Text)
}

func (r *exunitRun) read(l *console.Line) bool {
	switch {
	case l.Has("--max-failures reached, aborting"):
		r.Fault(evidence.Incomplete, "ExUnit stopped at --max-failures")
	case r.finished:
		return false
	case console.IsDigit(l.Text[0]) && l.Indent <= 2 && l.Has(") "):
		return r.readFailure(l)
	case r.failureAt > 0 && l.Seq <= r.failureAt+2:
		r.describe(l)
	case l.Ends(".exs]"):
		match := tracedModule.FindStringSubmatch(l.String())
		if match == nil {
			return false
		}
		r.module, r.file = match[1], r.fromRoot(match[2])
	case l.Starts("* ") && l.Ends("]") && r.module != "":
		r.readTraced(l)
	default:
		return false
	}
	return true
}

// fromRoot drops a path that may start at an umbrella's app, and not where Mix was started.
func (r *exunitRun) fromRoot(file string) string {
	if r.Package != "" && !strings.HasPrefix(file, "apps/") {
		return ""
	}
	return file
}

// ownName leaves out the word that ExUnit puts before each name.
func ownName(printed string) string { return strings.TrimPrefix(printed, "test ") }

func (r *exunitRun) readTraced(l *console.Line) {
	match := tracedTest.FindStringSubmatch(l.String())
	if match == nil || match[2] == "excluded" {
		return
	}
	test := evidence.Test{File: r.file, Suite: r.module, Name: ownName(match[1]), Line: int32(console.LeadingNumber(match[3])), Outcome: evidence.Passed}
	if match[2] == "skipped" {
		test.Outcome = evidence.Skipped
	}
	r.AddTest(test)
}

func (r *exunitRun) readFailure(l *console.Line) bool {
	var test evidence.Test
	if match := failedTest.FindStringSubmatch(l.String()); match != nil {
		test = evidence.Test{Suite: match[2], Name: ownName(match[1]), Outcome: evidence.Failed}
	} else if match := failedModule.FindStringSubmatch(l.String()); match != nil {
		test = evidence.Test{Suite: match[1], Name: "setup_all", Outcome: evidence.Errored}
	} else {
		return false
	}
	if r.failureAt = 0; r.Budget.Take(len(l.Text)+console.MaxText, console.DetailBytes) {
		test.Suite, test.Name = console.Keep(test.Suite), console.Keep(test.Name)
		r.failures, r.failureAt = append(r.failures, test), l.Seq
	}
	return true
}

// describe takes the two lines under a failure: its place, if it has one, and its message.
func (r *exunitRun) describe(l *console.Line) {
	test := &r.failures[len(r.failures)-1]
	if match := failuresPlace.FindStringSubmatch(l.String()); match != nil && l.Seq == r.failureAt+1 {
		test.File, test.Line = console.Keep(r.fromRoot(match[1])), int32(console.LeadingNumber(match[2]))
		return
	}
	test.Message, r.failureAt = console.Keep(strings.TrimPrefix(l.String(), "** ")), 0
}

// settle corrects the traced tests, which show only by their colour that they failed.
func (r *exunitRun) settle() {
	failed := map[[2]string]bool{}
	for _, test := range r.failures {
		if failed[[2]string{test.Suite, test.Name}] = true; test.Outcome == evidence.Errored {
			failed[[2]string{test.Suite}] = true
		}
	}
	r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool {
		hasFailed := failed[[2]string{test.Suite, test.Name}] || failed[[2]string{test.Suite}]
		return test.Outcome == evidence.Passed && hasFailed
	})
	r.Tests, r.failures = append(r.Tests, r.failures...), nil
	r.AllTests = r.module != "" && r.NamesAll()
}
