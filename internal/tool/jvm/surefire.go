package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

const (
	testsBanner = "T E S T S"
	testsRun    = "Tests run: "
	forkDied    = "The forked VM terminated without"
)

// surefire reads what Surefire and Failsafe print for each module.
//
// Modules that are built side by side print without a prefix, so nothing tells
// whose totals are whose. Those whose tests overlap make one run, of no module.
type surefire struct {
	out      *console.Sink
	parallel bool
	// waiting holds the modules whose goal may have begun and printed no result. owed is the number that really have.
	waiting []string
	owed    int
	// quoting is set under a goal that prints other builds.
	quoting bool

	open *surefireRun
	// latest is the run that a dead JVM is told of, and byModule finds the others.
	latest   *console.Run
	byModule map[string]*console.Run
}

// maxWaiting is far above the threads of any build.
const maxWaiting = 256

// startGoal notes a goal's heading, which ends the one before it in the same module.
func (s *surefire) startGoal(plugin, goal, module string) {
	if !s.parallel {
		s.close()
		s.waiting, s.owed = nil, 0
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(other string) bool { return other == module })
	s.owed, s.quoting = min(s.owed, len(s.waiting)), strings.Contains(plugin, "invoker")
	isRunner := strings.Contains(plugin, "surefire") || strings.Contains(plugin, "failsafe")
	if isRunner && (goal == "test" || goal == "integration-test") && len(s.waiting) < maxWaiting {
		s.waiting, s.owed = append(s.waiting, module), s.owed+1
	}
}

// settle notes that so many goals have printed their result, and returns their module if that is sure.
func (s *surefire) settle(goals int) (module string) {
	if len(s.waiting) == 1 && goals == 1 {
		module = s.waiting[0]
	}
	if s.owed = max(0, s.owed-goals); s.owed == 0 {
		s.waiting = nil
	}
	return module
}

func (s *surefire) begin(l *console.Line) *console.Run {
	r := s.out.Begin(Maven, l.Place)
	r.Quoted, r.Parallel = r.Quoted && s.open == nil, s.parallel
	return r
}

func (s *surefire) run(l *console.Line, level string) *surefireRun {
	if s.open == nil {
		s.open = &surefireRun{namedTests: namedTests{Run: s.begin(l)}, levels: level != ""}
	}
	return s.open
}

// read takes a line without its level, and reports whether it was Surefire's.
func (s *surefire) read(l *console.Line, level string) bool {
	r := s.open
	switch {
	case l.Is(testsBanner) && (r == nil || r.levels == (level != "")):
		// A module has a banner for each of its frameworks, and one line of totals.
		r = s.run(l, level)
		r.Headed, r.banners = true, min(r.banners+1, max(1, s.owed))
	case l.Starts("The") && s.readDeath(l):
	case l.Starts(testsRun) && (level != "" || r != nil && !r.levels || r == nil && s.owed > 0):
		return s.readCounts(l, level)
	case level != "" && (l.Is("No tests to run.") || l.Is("Tests are skipped.")):
		if module := s.settle(1); module != "" && l.Is("No tests to run.") {
			empty := s.begin(l)
			empty.NoTestFiles = true
			s.add(empty, module)
		}
	case level != "" && l.Starts("Loaded from the build cache") && s.owed > 0:
		s.replay(l, s.settle(1))
	case r == nil:
		return false
	default:
		return r.read(l, level)
	}
	return true
}

func (s *surefire) readCounts(l *console.Line, level string) bool {
	counts, ok := surefireCounts(l.String())
	if !ok {
		return false
	}
	r := s.run(l, level)
	if l.Has(", Time elapsed: ") {
		r.endClass(l, counts)
		return true
	}
	if printedByTest := !r.levels && !r.inResults && r.class != ""; printedByTest {
		return false
	}
	// Surefire gives its own failures another level. A nested build may be meant to fail.
	r.Withdrawn = s.quoting && level == "[INFO]" && counts.Failed > 0 && !s.parallel
	r.Counts, r.totals, r.inFlakes = r.Counts.Plus(counts), r.totals+1, false
	if r.totals >= r.banners {
		r.End(l.Place)
		s.close()
	}
	return true
}

// endBuild ends what a build left open. After a success, no banner still waits for its totals.
func (s *surefire) endBuild(succeeded bool) {
	if r := s.open; r != nil && succeeded && r.totals > 0 {
		r.totals = r.banners
	}
	s.close()
	s.waiting, s.owed = nil, 0
}

// close ends the open run, whether or not its totals came.
func (s *surefire) close() {
	r := s.open
	if r == nil {
		return
	}
	if s.open = nil; r.totals < max(1, r.banners) {
		r.Fault(evidence.Incomplete, "Surefire started and never printed its totals")
		r.Counts = r.FileCounts()
	}
	r.reconcile()
	s.add(r.Run, s.settle(max(1, r.banners)))
}

func (s *surefire) add(r *console.Run, module string) {
	const mostModules = 10_000
	if r.Package, r.Task, s.latest = module, module, r; s.byModule == nil {
		s.byModule = map[string]*console.Run{}
	}
	if len(s.byModule) < mostModules {
		s.byModule[module] = r
	}
	s.out.Add(r)
}

// replay notes that a cache stood in for a module's tests.
func (s *surefire) replay(l *console.Line, module string) {
	r := s.begin(l)
	if r.Uncounted, r.Replayed = true, true; s.parallel {
		module = ""
	}
	s.add(r, module)
}

// blame turns to the run of a module that an error names.
func (s *surefire) blame(module string) {
	if r := s.byModule[module]; r != nil {
		s.latest = r
	}
}

var deaths = []struct{ sign, detail string }{
	{forkDied, "the JVM that ran the tests exited or crashed before their end"},
	{"There was a timeout", "the JVM that ran the tests was stopped after a timeout or an error"},
	{"There was an error in the forked process", "the JVM that ran the tests met an error outside them"},
}

// readDeath finds the error of a JVM that died. It follows totals that leave out the unfinished tests.
func (s *surefire) readDeath(l *console.Line) bool {
	for _, death := range deaths {
		endsGoal := l.Starts("Failed to execute goal ") && l.Has(": "+death.sign)
		if !endsGoal && (!l.Starts(death.sign) || !l.Has(" fork")) {
			continue
		}
		r := s.latest
		switch {
		case s.open != nil && !s.parallel:
			// The message of a failed test may say the same.
			return false
		case r == nil && !l.Starts(forkDied):
			return false
		case r == nil:
			r = s.begin(l)
			s.add(r, "")
		}
		r.AllFiles = false
		r.Fault(evidence.Incomplete, "%s", death.detail)
		return true
	}
	return false
}
