package js

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/taskrun"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
	"github.com/greenproof/greenproof/internal/tool/js/workspaces"
)

// marks describes how package managers and task runners label the output of scripts.
func marks(tools output.Tools) output.Marks {
	banner := func(line []byte) (output.Banner, bool) { return parseBanner(line, tools) }
	return output.Marks{
		Splitters: []func() output.Splitter{
			taskrun.Splitter(tools, workspaces.Tools...),
			func() output.Splitter { return turbo.NewSplitter(tools) },
		},
		Notices: []output.Notice{{Start: "> ", Banner: banner}, {Start: `{"num`, Report: readPrintedReport}},
		Prefixes: []output.Prefix{{
			// pnpm, where the log lacks its first line
			Shape: output.TwoWords, Failure: "Failed",
			Announces: func(_, rest []byte) bool { return text.HasPrefix(rest, "$ ") },
			Plausible: func(name, _ []byte) bool { return bytes.ContainsAny(name[:bytes.IndexByte(name, ' ')], `/\`) },
			Describe:  func(p output.Program, set *evidence.Set) { describePNPMScript(p, set, tools) },
		}, {
			// lerna and nx, where the log does not announce each task
			Shape: output.OneWord,
			Announces: func(_, rest []byte) bool {
				_, isBanner := banner(rest)
				return isBanner || text.HasPrefix(rest, "yarn run v")
			},
			Plausible: func(name, rest []byte) bool {
				return text.HasPrefix(name, "@") || text.HasPrefix(rest, "$ ") || text.HasPrefix(rest, "> ")
			},
			Describe: func(p output.Program, set *evidence.Set) { place(set, p.Name, "") },
		}, {
			// yarn, concurrently and npm-run-all
			Shape:     output.Bracketed,
			Announces: func(_, rest []byte) bool { return string(rest) == "Process started" },
			Describe: func(p output.Program, set *evidence.Set) {
				if p.Announced || p.Name[0] == '@' {
					place(set, p.Name, "")
				}
			},
		}},
	}
}

func describePNPMScript(p output.Program, set *evidence.Set, tools output.Tools) {
	dir, script, _ := strings.Cut(slash.From(p.Name), " ")
	if p.Failure.Line > 0 && tools.NamesTests(script) && !slices.ContainsFunc(set.Executions, evidence.Execution.Failed) {
		fault := evidence.Fault{Kind: evidence.Failure, Detail: fmt.Sprintf("the %s script of %s failed", script, dir)}
		set.Executions = append(set.Executions, evidence.Execution{Origin: p.Failure, Forms: evidence.FromLog, Faults: []evidence.Fault{fault}})
	}
	// pnpm shortens a long folder to ".../api".
	if !strings.HasPrefix(dir, "...") {
		place(set, "", dir)
	}
}

// place gives a package and a folder to the executions that name none.
func place(set *evidence.Set, pkg, dir string) {
	for i := range set.Executions {
		e := &set.Executions[i]
		e.Package, e.Dir = cmp.Or(e.Package, pkg), cmp.Or(e.Dir, dir)
	}
}

// parseBanner reads the lines with which a package manager starts a script.
func parseBanner(line []byte, tools output.Tools) (output.Banner, bool) {
	b, ok := workspaces.ParseBanner(line)
	if ok && tools.NamesTests(b.Script) {
		b.Runners = runnerNames
	}
	return b, ok
}

// readPrintedReport loses a report that was too long for one line, but that is no broken file.
func readPrintedReport(at evidence.Origin, line []byte) ([]evidence.Execution, bool) {
	if !sniffReport(line) {
		return nil, false
	}
	return readReport(at, bytes.NewReader(line)).Executions, true
}
