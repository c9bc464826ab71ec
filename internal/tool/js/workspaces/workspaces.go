// Package workspaces reads nx, lerna and pnpm, which run a script in many packages.
package workspaces

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/tool"
)

// The task runners' names.
const (
	Nx    evidence.Runner = "nx"
	Lerna evidence.Runner = "lerna"
	PNPM  evidence.Runner = "pnpm"
)

// Tools follow their output.
var Tools = []taskrun.Tool{nxTool, lernaTool, pnpmTool}

// These describe each as a tool.Runner.
var (
	NxTasks = &tool.Tasks{
		Command: "nx run-many -t",
		Filter:  func(pkg string) string { return "--projects=" + pkg },
		Alone:   func(task evidence.Task) string { return "nx run " + task.ID },
		Output:  "Run nx with `--output-style=static`",
		Empty:   "Check the target's name, and the base of `nx affected`: `nx show projects --with-target test` lists the projects that have tests.",
	}
	NxAdvice = tool.Advice{Names: "Run nx with `--output-style=static` to have every task named.", Fresh: "nx with `--skip-nx-cache`"}

	LernaTasks = &tool.Tasks{
		Command: "lerna run",
		Filter:  func(pkg string) string { return "--scope=" + pkg },
		Alone:   func(task evidence.Task) string { return "lerna run " + task.Name() + " --scope=" + task.Package() },
		Output:  "Run lerna with `--stream`",
		Empty:   "Check `--scope` and `--since`, and that the packages have a test script.",
	}
	LernaAdvice = tool.Advice{Fresh: "lerna with `--skip-nx-cache`"}

	PNPMTasks = &tool.Tasks{
		Command: "pnpm -r run",
		Alone: func(task evidence.Task) string {
			return "pnpm --filter " + cmp.Or(task.Of, "./"+cmp.Or(task.Dir, "PACKAGE")) + " run " + task.Name()
		},
		Output: "Have each test script print its runner's summary",
		Empty:  "Check `--filter`, and that the packages have a test script.",
	}
)

// maxLine is longer than any line of their own that names one task.
const maxLine = 512

// ParseBanner reads "> name@1.0.0 test /dir", in which npm leaves out the folder.
func ParseBanner(line []byte) (output.Banner, bool) {
	line, ok := bytes.CutPrefix(line, []byte("> "))
	name, rest, _ := bytes.Cut(line, []byte(" "))
	at := bytes.LastIndexByte(name, '@')
	if rest = bytes.TrimSpace(rest); !ok || at <= 0 || len(rest) == 0 || len(line) > maxLine {
		return output.Banner{}, false
	}
	b := output.Banner{Package: string(name[:at])}
	b.Script, b.Dir, _ = strings.Cut(slash.From(string(rest)), " ")
	return b, b.Dir == "" || evidence.IsAbs(b.Dir)
}

func taskOf(pkg, script string, state evidence.TaskState) evidence.Task {
	return evidence.Task{ID: pkg + ":" + script, Of: pkg, Does: script, State: state}
}

// concernsTests reports whether a run was asked for tests, or has a task that is named for them.
func concernsTests(tools output.Tools, run evidence.TaskRun) bool {
	return slices.ContainsFunc(run.Targets, tools.NamesTests) ||
		slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return tools.NamesTests(task.Name()) })
}

// unlessServing leaves out a run without an end and without tests: servers run until they are killed.
func unlessServing(tools output.Tools) func(evidence.TaskRun, bool) bool {
	return func(run evidence.TaskRun, tested bool) bool {
		return run.Counted || tested || concernsTests(tools, run)
	}
}

// noteCommand keeps the line that shows a task's script, which may be no more than `echo "no tests"`.
func noteCommand(task *evidence.Task, line []byte) {
	if task != nil && len(line) > 2 && len(line) < maxLine {
		task.Command = string(bytes.TrimSpace(line[2:]))
	}
}

func hasFailed(run *evidence.TaskRun) bool {
	return slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return task.State == evidence.TaskFailed })
}

// forgetSuccesses is for a run that failed without saying in which task.
func forgetSuccesses(run *evidence.TaskRun) {
	for i := range run.Tasks {
		if run.Tasks[i].State == evidence.TaskSucceeded {
			run.Tasks[i].State = evidence.TaskUnknown
		}
	}
}

func addFailure(run *evidence.TaskRun, detail string) {
	run.Faults = append(run.Faults, evidence.Fault{Kind: evidence.Failure, Detail: console.Keep(detail)})
}
