// Package joblog reads a job's log into its steps and what they ran. It also
// reads the several jobs of gh run view --log, and output that has no steps.
package joblog

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read/masks"
	"github.com/greenproof/greenproof/internal/read/repeats"
	"github.com/greenproof/greenproof/internal/read/taught"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Steps are kept, so their number and size are bounded.
const (
	maxSteps   = 100_000
	maxScripts = 32 << 20
	// maxJobSteps is how far back a step can be found to show an earlier one's output.
	maxJobSteps = 1000
)

// Read reads a log in UTF-8. runners are those that the policy teaches.
func Read(origin evidence.Origin, r io.Reader, runners ...policy.Runner) evidence.Set {
	l := log{origin: origin, job: newJob(origin, catalog.Syntax().With(taught.Formats(runners)).NewLog(), &scripts{runners: runners})}
	err := text.EachLine(r, l.feed)
	l.keep(l.job.close())
	set := l.kept.Close()
	set.Coverage = l.tables
	taught.Admit(runners, &set)
	if l.overLimit() {
		err = text.LimitError(fmt.Sprintf("the log has more than %d steps, or more than %d MiB of scripts", maxSteps, maxScripts>>20))
	}
	if err != nil {
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
	}
	return set
}

type log struct {
	origin evidence.Origin
	kept   repeats.List
	tables []evidence.Coverage
	job    *job
	// jobName and stepName are gh's columns on the last line that had them.
	jobName, stepName string
	// columns is both as they stand in the line.
	columns string
	// steps counts those in kept.
	steps int
	// stopped is set once the log is over a limit.
	stopped bool
}

func (l *log) overLimit() bool { return l.steps > maxSteps || l.job.scripts.size > maxScripts }

// keep takes a job's results, one step at a time.
func (l *log) keep(set evidence.Set) {
	parts := map[int]*evidence.Set{}
	partAt := func(origin evidence.Origin) *evidence.Set {
		if parts[origin.Step] == nil {
			parts[origin.Step] = new(evidence.Set)
		}
		return parts[origin.Step]
	}
	for _, step := range set.Steps {
		partAt(step.Origin).Add(evidence.Set{Steps: []evidence.Step{step}})
	}
	for rest := set.Executions; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Origin.Step == rest[0].Origin.Step {
			n++
		}
		// A small part is copied, or it would keep the whole list in memory.
		if part := (evidence.Set{Executions: rest[:n]}); 2*n > len(set.Executions) {
			partAt(rest[0].Origin).Take(part)
		} else {
			partAt(rest[0].Origin).Add(part)
		}
		rest = rest[n:]
	}
	for i, run := range set.TaskRuns {
		partAt(run.Origin).Add(evidence.Set{TaskRuns: set.TaskRuns[i : i+1]})
	}
	for _, step := range slices.Sorted(maps.Keys(parts)) {
		replaced := l.kept.Add(*parts[step])
		l.steps += len(parts[step].Steps) - len(replaced.Steps)
		l.job.readers.Release(replaced)
	}
	l.kept.Add(evidence.Set{Problems: set.Problems})
	l.tables = append(l.tables, set.Coverage...)
}

func (l *log) feed(line *text.Line) {
	if l.stopped {
		return
	}
	rest := line.Text
	stamp := stampLength(rest)
	if stamp == 0 {
		rest = l.cutColumns(rest)
		stamp = stampLength(rest)
	}
	rec := record{number: line.Number, stamp: rest[:stamp]}
	if stamp > 0 {
		rest = rest[min(len(rest), stamp+1):]
	}
	if rec.starred = line.MayHaveStars() && masks.Holds(rest); rec.starred {
		rest = l.job.masks.Frame(rest)
	}
	rec.scriptColour = stamp > 0 && (text.HasPrefix(rest, "\x1b[36;1m") || text.HasPrefix(rest, "^[[36;1m"))
	rec.text = line.Strip(rest)
	// Logs that were saved one after another.
	if rec.beginsJob() && (l.job.began || l.job.ended) && l.origin.Job.ID == 0 {
		l.nextJob(l.job.origin.Job.Name)
	}
	// Only a header can add a step.
	inHeader := l.job.header != nil
	if l.job.feed(&rec); inHeader {
		l.boundSteps()
	}
}

func (l *log) boundSteps() {
	if j := l.job; len(j.set.Steps) > maxJobSteps {
		if j.group != nil {
			j.closeGroup()
		}
		l.keep(j.set)
		j.firstStep, j.set, j.trail = j.firstStep+len(j.set.Steps), evidence.Set{}, nil
	}
	l.stopped = l.overLimit()
}

// cutColumns follows gh's job and step columns. Only a timestamp after them
// tells them from other text with tabs.
func (l *log) cutColumns(line []byte) []byte {
	if l.columns != "" && text.HasPrefix(line, l.columns) {
		return line[len(l.columns):]
	}
	jobName, stepName, rest, ok := cutColumns(line)
	sameJob := ok && l.jobName != "" && string(jobName) == l.jobName
	if !sameJob && (!ok || stampLength(rest) == 0) {
		return line
	}
	l.columns = string(line[:len(line)-len(rest)])
	if !sameJob {
		l.jobName, l.stepName = string(jobName), ""
		l.nextJob(l.jobName)
	}
	if string(stepName) != l.stepName {
		l.stepName = string(stepName)
		if l.job.stepName = l.stepName; l.stepName == "UNKNOWN STEP" {
			l.job.stepName = ""
		}
	}
	return rest
}

func (l *log) nextJob(name string) {
	results := l.job.close()
	l.keep(results)
	origin := l.origin
	// A job's own log keeps the job that the caller named, whatever its tests print.
	if origin.Job.ID == 0 {
		origin.Job.Name = name
	}
	next := newJob(origin, l.job.readers, l.job.scripts)
	next.tape.data = l.job.tape.data[:0]
	// No two steps of a log share a number.
	next.firstStep = l.job.firstStep + len(results.Steps)
	l.job, l.stopped = next, l.overLimit()
}
