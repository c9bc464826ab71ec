package fakehub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// JobLog writes the log that GitHub's runner would leave of a job.
func JobLog(job Job) string {
	if job.Log != "" {
		return job.Log
	}
	if job.started.IsZero() {
		job.started = time.Date(2026, time.December, 1, 9, 0, 0, 0, time.UTC)
	}
	log := &logWriter{now: job.started}
	log.text.WriteString("\ufeff")
	log.print("Current runner version: '2.336.0'\n##[group]Operating System\nUbuntu\n24.04.4\nLTS\n##[endgroup]\n" +
		"Prepare workflow directory\nPrepare all required actions\nComplete job name: " + job.Name)
	for i, state := range job.stepStates() {
		if state != Skipped {
			log.now = job.stepStart(i)
			log.step(job.Steps[i], state)
		}
	}
	log.now = job.stepStart(len(job.Steps))
	log.print("Cleaning up orphan processes")
	return log.text.String()
}

type logWriter struct {
	text strings.Builder
	now  time.Time
}

func (l *logWriter) print(text string) {
	for line := range strings.Lines(text) {
		l.now = l.now.Add(13700 * time.Nanosecond)
		l.text.WriteString(l.now.Format("2006-01-02T15:04:05.0000000Z ") + strings.TrimSuffix(line, "\n") + "\n")
	}
}

// commands rewrites the workflow commands that the runner acts on.
var commands = strings.NewReplacer("\n::group::", "\n##[group]", "\n::endgroup::", "\n##[endgroup]",
	"\n::error::", "\n##[error]", "\n::warning::", "\n##[warning]")

func (l *logWriter) step(step Step, state State) {
	l.print("##[group]" + step.defaultName())
	if step.Uses == "" {
		for line := range strings.Lines(step.Run) {
			l.print("\x1b[36;1m" + strings.TrimSuffix(line, "\n") + "\x1b[0m")
		}
		l.print("shell: " + cmp.Or(step.Shell, "/usr/bin/bash -e {0}"))
	}
	l.values("with:", step.With)
	l.values("env:", step.Env)
	l.print("##[endgroup]")
	l.print(commands.Replace("\n" + step.Output)[1:])
	switch {
	case state == Cancelled:
		l.print("##[error]The operation was canceled.")
	case step.ExitCode != 0 && step.Uses == "":
		l.print(fmt.Sprintf("##[error]Process completed with exit code %d.", step.ExitCode))
	case step.ExitCode != 0:
		l.print(fmt.Sprintf("##[error]The process failed with exit code %d", step.ExitCode))
	}
}

func (l *logWriter) values(title string, values map[string]string) {
	if len(values) > 0 {
		l.print(title)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		l.print("  " + key + ": " + values[key])
	}
}

func (s Step) defaultName() string {
	first, _, _ := strings.Cut(strings.TrimSpace(s.Run), "\n")
	return "Run " + cmp.Or(s.Uses, first)
}
