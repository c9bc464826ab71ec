package native

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/taskrun"
)

const (
	outputHeading = "==================== Test output for "
	outputEnd     = "================================================================================"
)

var bazelLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("//"), console.Starting("@"),
		console.Starting(outputHeading).Ending(":"),
		console.Starting("Executed ", "All tests passed but ").Ending("."),
		console.Starting("INFO: ").Ending("..", "ns", "on"),
		console.Starting("ERROR: ", "FAILED: ").Ending("ly", "ed", "d)", "ts"),
		console.Starting("FAIL: //", "TIMEOUT: //").Ending("g)"),
		console.Starting("WARNING: Streamed ").Ending("me"),
	},
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &bazel{Builder: taskrun.New(out, Bazel), out: out} },
}

// bazel reads `bazel test`, whose tests are targets. Few lines tell it from `bazel build` before its summary.
type bazel struct {
	*taskrun.Builder
	out  *console.Sink
	open *bazelRun
	// ended is the latest run with a summary.
	ended *console.Run
	// sawBuildEnd is set when the end of that run's build came before its summary.
	sawBuildEnd bool
	// built and broken say how the latest build ended. The summary comes after that.
	built, broken bool
}

type bazelRun struct {
	*console.Run
	targets []*target
	byLabel map[string]*target
	// showing is the target whose output is being printed, and ruled is set after the line that may end it.
	showing *target
	ruled   bool
}

type target struct {
	program
	state evidence.TaskState
}

func (b *bazel) Feed(l *console.Line) bool {
	if r := b.open; r != nil && r.showing != nil && r.show(l) {
		return true
	}
	switch {
	case l.Starts(outputHeading) && l.Ends(":"):
		label, _, _ := strings.Cut(strings.TrimSuffix(l.After(outputHeading), ":"), " ")
		b.run(l).showing = b.open.target(label, console.PassedBytes)
		if isRepeat := l.Has("run ") && !l.Has("run 1 of"); isRepeat {
			b.open.showing = new(target)
		}
	case l.Starts("//") || l.Starts("@"):
		return b.list(l)
	case l.Starts("Executed ") && l.Ends("."):
		return b.conclude(l)
	case l.Is("All tests passed but there were other errors during the build.") && b.ended != nil:
		b.ended.Fault(evidence.Failure, buildFailed)
	case l.Is("ERROR: No test targets were found, yet testing was requested"):
		if b.run(l).End(l.Place); b.broken {
			b.open.Fault(evidence.Failure, buildFailed)
		}
		b.add()
	case showsTesting(l):
		b.noteTesting(l)
	default:
		b.noteBuild(l)
		return false
	}
	return true
}

const buildFailed = "the build did not complete"

func showsTesting(l *console.Line) bool {
	found := l.Starts("INFO: Found ") && (l.Ends(" test targets...") || l.Ends(" test target...")) && !l.Has(" 0 test ")
	failed := (l.Starts("FAIL: //") || l.Starts("TIMEOUT: //")) && l.Ends(".log)")
	return found || failed || l.Starts("WARNING: Streamed test output requested") && l.Ends(" time")
}

func (b *bazel) noteBuild(l *console.Line) {
	switch {
	case l.Starts("INFO: Build completed") && (l.Ends(" action") || l.Ends(" actions")):
		b.built, b.broken = true, false
	case l.Is("ERROR: Build did NOT complete successfully"), l.Starts("FAILED: Build did NOT complete") && (l.Ends("ly") || l.Ends("d)")):
		b.built, b.broken = true, true
	}
}

// noteTesting takes a line which shows that a run is under way.
func (b *bazel) noteTesting(l *console.Line) {
	// The summary goes to another stream than these lines, and may overtake the last of them.
	const overtaken = 3
	if b.open == nil && b.ended != nil && l.Starts("INFO: Found ") && l.Seq-b.ended.Last <= overtaken && !b.sawBuildEnd {
		return
	}
	if b.open != nil && b.built {
		b.Close()
	}
	b.built, b.broken = false, false
	b.run(l)
}

func (b *bazel) run(l *console.Line) *bazelRun {
	if b.open == nil {
		b.open = &bazelRun{Run: b.out.Begin(Bazel, l.Place), byLabel: map[string]*target{}}
		b.open.Headed = true
	}
	return b.open
}

// show passes a target's output on. Catch2 prints the same rule that ends it, before its totals.
func (r *bazelRun) show(l *console.Line) bool {
	if r.ruled && !l.Starts("test cases: ") {
		r.showing.endOutput()
		r.showing, r.ruled = nil, false
		return false
	}
	r.ruled = l.Ends(outputEnd)
	r.showing.readLine(r.Run, l)
	return true
}

// target returns the target of this label. Past the budget it is not kept.
func (r *bazelRun) target(label string, limit int) *target {
	t := r.byLabel[label]
	if t == nil {
		t = new(target)
		if t.Name = console.Keep(label); r.Budget.Take(len(label), limit) {
			r.targets, r.byLabel[t.Name] = append(r.targets, t), t
		}
	}
	return t
}

func (b *bazel) Idle() bool { return b.open == nil || b.open.showing == nil }

func (b *bazel) Close() {
	r := b.open
	if r == nil {
		return
	}
	for _, t := range r.targets {
		r.Counts.Record(t.Outcome)
	}
	if r.CutOff(); b.broken {
		r.Fault(evidence.Failure, buildFailed)
	}
	b.add()
}
