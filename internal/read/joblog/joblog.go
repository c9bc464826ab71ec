// Package joblog reads a job's log into its steps and what they ran. It also
// reads the several jobs of gh run view --log, and output that has no steps.
package joblog

import (
	"fmt"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Steps are kept, so their number and size are bounded.
const (
	maxSteps   = 100_000
	maxScripts = 32 << 20
)

// Read reads a log in UTF-8.
func Read(origin evidence.Origin, r io.Reader) evidence.Set {
	l := log{origin: origin, job: newJob(origin, new(output.Budget))}
	err := text.EachLine(r, l.feed)
	l.set.Add(l.job.close())
	if l.overLimit() {
		err = text.LimitError(fmt.Sprintf("the log has more than %d steps, or more than %d MiB of scripts", maxSteps, maxScripts>>20))
	}
	if err != nil {
		l.set.Problems = []evidence.Problem{text.Problem(origin, err)}
	}
	return l.set
}

type log struct {
	origin evidence.Origin
	set    evidence.Set
	job    *job
	// jobName and stepName are gh's columns on the last line that had them.
	jobName, stepName string
	// steps counts the steps of earlier jobs, so that no two share a number.
	steps int
}

func (l *log) overLimit() bool {
	return l.steps+len(l.job.set.Steps) > maxSteps || l.job.scriptBytes > maxScripts
}

func (l *log) feed(line []byte, number int) {
	if l.overLimit() {
		return
	}
	if stampLength(line) == 0 {
		line = l.cutColumns(line)
	}
	rec := parseRecord(line, number)
	// Logs that were saved one after another.
	if rec.beginsJob() && (l.job.began || l.job.ended) && l.origin.Job.ID == 0 {
		l.nextJob(l.job.origin.Job.Name)
	}
	l.job.feed(rec)
}

// cutColumns follows gh's job and step columns. Only a timestamp after them
// tells them from other text with tabs, such as the lines of go test.
func (l *log) cutColumns(line []byte) []byte {
	jobName, stepName, rest, ok := cutColumns(line)
	sameJob := ok && l.jobName != "" && string(jobName) == l.jobName
	if !sameJob && (!ok || stampLength(rest) == 0) {
		return line
	}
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
	l.set.Add(results)
	l.steps += len(results.Steps)
	origin := l.origin
	// A job's own log keeps the job that the caller named, whatever its tests print.
	if origin.Job.ID == 0 {
		origin.Job.Name = name
	}
	next := newJob(origin, l.job.budget)
	next.firstStep, next.scriptBytes = l.steps+1, l.job.scriptBytes
	l.job = next
}
