package native

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	bazelTarget = lazyre.New(`^((?:@[^\s/]*)?//[^\s:]*:\S+)(?: \([\w.-]+\))? +(\((?:\d+/\d+ )?cached\) )?` +
		`(PASSED|FLAKY|FAILED TO BUILD|FAILED|TIMEOUT|INCOMPLETE|REMOTE FAILURE|NO STATUS|SKIPPED)(?:,? (?:failed )?in .*)?$`)
	bazelTotals = lazyre.New(`^Executed (\d+) out of (\d+) tests?: (.*)\.$`)
)

// statuses say what each status is as a test and as a task. Any other is a failure.
var statuses = map[string]struct {
	outcome evidence.Outcome
	state   evidence.TaskState
}{
	"PASSED": {evidence.Passed, evidence.TaskSucceeded}, "FLAKY": {evidence.Passed, evidence.TaskSucceeded},
	"SKIPPED": {evidence.Skipped, evidence.TaskSkipped}, "NO STATUS": {evidence.NotRun, evidence.TaskNeverStarted},
	"FAILED TO BUILD": {evidence.Errored, evidence.TaskFailed}, "INCOMPLETE": {evidence.Failed, evidence.TaskInterrupted},
}

func (b *bazel) list(l *console.Line) bool {
	if label, _, _ := bytes.Cut(l.Text, []byte(" ")); !bytes.Contains(label, []byte("//")) || !bytes.Contains(label, []byte(":")) {
		return false
	}
	match := bazelTarget.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	r, status, limit := b.run(l), match[3], console.DetailBytes
	if status == "PASSED" {
		limit = console.PassedBytes
	}
	t, known := r.target(match[1], limit), statuses[status]
	if t.Outcome.Bad() {
		// It is listed for each of its configurations.
		return true
	}
	if known.state == evidence.TaskUnknown {
		known.outcome, known.state = evidence.Failed, evidence.TaskFailed
	}
	t.Outcome, t.state, t.Flaky = known.outcome, known.state, status == "FLAKY"
	if t.Outcome.Bad() && status != "FAILED" {
		t.Message = strings.ToLower(status)
	}
	if t.state == evidence.TaskSucceeded && match[2] == "(cached) " {
		t.state = evidence.TaskCached
	}
	return true
}

func (b *bazel) conclude(l *console.Line) bool {
	match := bazelTotals.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	n, _ := console.ParseTally(strings.ReplaceAll(match[3], " and ", ", "), ",")
	r, executed, total := b.run(l), console.LeadingNumber(match[1]), console.LeadingNumber(match[2])
	passed, unbuilt, unrun := n["tests pass"]+n["test passes"], n["fail to build"]+n["fails to build"], n["was skipped"]+n["were skipped"]
	r.Counts = evidence.Counts{Passed: passed, Errors: unbuilt, Failed: max(0, total-passed-unbuilt-unrun)}
	r.Replayed = executed == 0 && passed > 0
	named := b.nameTargets(l.Place)
	// The summary calls a target skipped whether it is for another platform or was never reached.
	if r.Counts.Skipped = unrun - min(unrun, named.unstarted); b.broken {
		r.Counts.Skipped = min(unrun, named.skipped)
	}
	tasks := b.EndTasks(l.Place, evidence.TaskNeverStarted)
	tasks.Total, tasks.Successful = max(0, total-r.Counts.Skipped), min(passed, max(0, total-r.Counts.Skipped))
	tasks.Cached = max(0, min(tasks.Successful, max(tasks.Cached, passed-executed)))
	if b.broken && !r.Failed() {
		r.Fault(evidence.Failure, buildFailed)
	}
	r.End(l.Place)
	b.add()
	return true
}

type unrunTargets struct{ skipped, unstarted int }

// nameTargets makes a task of each target that was to run.
func (b *bazel) nameTargets(at console.Place) (n unrunTargets) {
	for _, t := range b.open.targets {
		switch t.state {
		case evidence.TaskUnknown:
			// Only its output was shown. A terse summary leaves out what passed, and --test_summary=none everything.
			if !b.open.Failed() {
				t.Outcome = evidence.Passed
			}
		case evidence.TaskSkipped:
			n.skipped++
		case evidence.TaskNeverStarted:
			n.unstarted++
			fallthrough
		default:
			b.SetTask(at, evidence.Task{ID: t.Name, Does: "test", Role: evidence.RoleMayTest, State: t.state})
		}
	}
	return n
}

func (b *bazel) add() {
	r := b.open
	for _, t := range r.targets {
		if t.Outcome == evidence.NotRun {
			continue
		}
		if t.addTo(r.Run); t.Flaky && r.Counts.Flaky < r.Counts.Passed {
			r.Counts.Flaky++
		}
		if label, isOwn := strings.CutPrefix(t.Name, "//"); isOwn {
			folder, _, _ := strings.Cut(label, ":")
			r.Shares.Record(cmp.Or(folder, "."), t.Outcome)
		}
	}
	b.open, b.ended, b.sawBuildEnd, b.built, b.broken = nil, r.Run, b.built, false, false
	b.out.Add(r.Run)
}
