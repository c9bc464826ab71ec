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
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/js/turbo"
)

// marks describes how package managers and task runners label the output of scripts.
func marks(tools output.Tools) output.Marks {
	banner := func(line []byte) (output.Banner, bool) { return parseBanner(line, tools) }
	return output.Marks{
		Splitters: []func() output.Splitter{func() output.Splitter { return turbo.NewSplitter(tools) }},
		Notices:   []output.Notice{{Start: "> ", Banner: banner}, {Start: "::group::", Banner: banner}, {Start: `{"num`, Report: readPrintedReport}},
		Prefixes: []output.Prefix{{
			// pnpm
			Shape: output.TwoWords, Failure: "Failed",
			Announces: func(_, rest []byte) bool { return text.HasPrefix(rest, "$ ") },
			Plausible: func(name, _ []byte) bool { return bytes.ContainsAny(name[:bytes.IndexByte(name, ' ')], `/\`) },
			Describe:  func(p output.Program, set *evidence.Set) { describePNPMScript(p, set, tools) },
		}, {
			// lerna and nx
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

// parseBanner reads "> name@1.0.0 test /dir", in which npm leaves out the folder,
// "> nx run name:test [local cache]", and lerna's "> name:test".
func parseBanner(line []byte, tools output.Tools) (output.Banner, bool) {
	const longest = 512
	if title, ok := bytes.CutPrefix(line, []byte("::group::")); ok {
		_, line, _ = bytes.Cut(title, []byte(" "))
	}
	line, ok := bytes.CutPrefix(line, []byte("> "))
	if !ok || len(line) < 3 || len(line) > longest {
		return output.Banner{}, false
	}
	title, isNx := strings.CutPrefix(string(line), "nx run ")
	name, rest, _ := strings.Cut(title, " ")
	rest = strings.TrimSpace(rest)
	var b output.Banner
	if at := strings.LastIndexByte(name, '@'); at > 0 && rest != "" {
		b.Package = name[:at]
		b.Script, b.Dir, _ = strings.Cut(slash.From(rest), " ")
		ok = b.Dir == "" || evidence.IsAbs(b.Dir)
	} else {
		b.Package, b.Script, _ = strings.Cut(name, ":")
		b.Task, b.Replayed = true, strings.HasSuffix(rest, "]") && strings.Contains(rest, "cache")
		isTaskID := b.Package != "" && b.Script != "" && output.IsWord([]byte(name))
		// npm prints "> test:unit" for a package without a name.
		nameless := tools.NamesTests(b.Package) && b.Package[0] != '@'
		standsAlone := rest == "" || b.Replayed
		ok = isTaskID && (isNx || !nameless && standsAlone)
	}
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
