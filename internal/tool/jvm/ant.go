package jvm

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var antLog = &console.Format{
	Cues: []console.Cue{console.Starting("[junit", "[testng]"), console.Starting("Buildfile: "), console.Starting("BUILD ")},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &ant{out: out} },
}

var (
	antCase   = lazyre.New(`^Testcase: (.+?)(?:\(([\w.$]+)\):\s*(FAILED|Caused an ERROR|SKIPPED)(?:: (.*))?| took [\d.,]+ sec)$`)
	antFailed = lazyre.New(`^(?:Test|TEST) (\S+) FAILED(?: \((crashed|timeout)\))?$`)
)

// ant reads the junit, junitlauncher and testng tasks. They print no totals, so
// one run holds all the classes of a build.
type ant struct {
	out  *console.Sink
	open *namedTests
	// building is set from a build's first line to its result.
	building bool
	class    string
	// counted is set once the class has its counts, which each formatter prints anew.
	// announced is set between its "Running" and its "Testsuite".
	counted, announced bool
}

func (a *ant) Feed(l *console.Line) bool {
	switch {
	case l.Starts("Buildfile: "):
		a.Close()
		a.building = true
	case l.Is("BUILD SUCCESSFUL"), l.Is("BUILD FAILED"):
		if a.building = false; a.open != nil && l.Is("BUILD FAILED") && a.open.Clean() {
			a.open.Fault(evidence.Failure, "the build failed")
		}
		a.Close()
	case l.Starts("[junit] "), l.Starts("[junitlauncher] "):
		_, text, _ := bytes.Cut(l.Text, []byte("] "))
		a.read(&console.Line{Place: l.Place, Text: bytes.TrimSpace(text)})
		return true
	case l.Starts("[testng] Total tests run: "):
		numbers := labelled(l.After("[testng] "))
		r := a.run(l)
		r.Counts = r.Counts.Plus(countsOf(numbers["Total tests run"], numbers["Failures"], numbers["Skips"]))
		return true
	}
	return false
}

func (a *ant) run(l *console.Line) *namedTests {
	if a.open == nil {
		a.open = &namedTests{Run: a.out.Begin(Ant, l.Place)}
	}
	return a.open
}

func (a *ant) read(l *console.Line) {
	switch {
	case a.open != nil && a.open.takeMessage(l, l.Text):
	case l.Starts("Running "), l.Starts("Testsuite: "):
		class := strings.Fields(l.String())[1]
		if className.MatchString(class) && (l.Starts("Running ") || !a.announced || class != a.class) {
			a.class, a.counted = console.Keep(class), false
			a.run(l)
		}
		a.announced = l.Starts("Running ")
	case l.Starts(testsRun):
		a.readCounts(l)
	case l.Starts("Testcase: "):
		a.readCase(l)
	case l.Is("FAILED"), l.Is("Caused an ERROR"), l.Is("SKIPPED"), l.Starts("SKIPPED: "):
		if r := a.open; r != nil && r.awaited > 0 {
			word, reason, _ := strings.Cut(l.String(), ": ")
			a.setOutcome(l, r.Tests[r.awaited-1], word, reason)
		}
	case l.Starts("Test "), l.Starts("TEST "):
		a.readFailedClass(l)
	}
}

func (a *ant) readCounts(l *console.Line) {
	numbers := labelled(l.String())
	_, class, inThread := strings.Cut(l.String(), ", Class: ")
	if _, complete := numbers["Failures"]; !complete || a.counted && !inThread {
		return
	}
	counts := countsOf(numbers["Tests run"], numbers["Failures"]+numbers["Errors"], numbers["Skipped"])
	if aborted, isLauncher := numbers["Aborted"]; isLauncher {
		// It counts a test that an assumption stopped as run, and a disabled one as not.
		counts = countsOf(numbers["Tests run"]+numbers["Skipped"], numbers["Failures"], numbers["Skipped"]+aborted)
	}
	if !inThread {
		class = a.class
	}
	r := a.run(l)
	r.Counts, a.counted = r.Counts.Plus(counts), true
	recordClass(r.Run, class, counts)
}

func (a *ant) readCase(l *console.Line) {
	match := antCase.FindStringSubmatch(l.String())
	if match == nil {
		return
	}
	test := evidence.Test{Suite: a.class, Name: methodName(match[1]), Outcome: evidence.Passed}
	if a.run(l).entry(test); match[3] != "" {
		a.setOutcome(l, test, match[3], match[4])
	}
}

func (a *ant) setOutcome(l *console.Line, test evidence.Test, word, reason string) {
	if word != "SKIPPED" {
		a.open.fail(test, l)
	} else if entry := a.open.entry(test); entry != nil {
		entry.Outcome, entry.Message = evidence.Skipped, console.Keep(reason)
	}
}

// readFailedClass reads the one line that the junit task prints when it has no formatter.
func (a *ant) readFailedClass(l *console.Line) {
	switch match := antFailed.FindStringSubmatch(l.String()); {
	case match == nil:
	case match[2] != "":
		a.run(l).Fault(evidence.Incomplete, "the JVM that ran %s ended before its tests did", match[1])
	case a.run(l).Counts.Failed == 0:
		a.open.Fault(evidence.Failure, "%s failed", match[1])
	}
}

func (a *ant) Idle() bool { return true }

func (a *ant) Close() {
	r := a.open
	if r == nil {
		return
	}
	if a.building || a.class != "" && !a.counted {
		r.CutOff()
	}
	r.AllFiles = len(r.Faults) == 0 && len(r.Files) > 0 && r.FileCounts() == r.Counts
	countClassFailures(r.Run)
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	a.out.Add(r.Run)
	*a = ant{out: a.out}
}
