// Package catalog lists the ecosystems, and answers questions about all of them at once.
package catalog

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/tool"
)

// All is every ecosystem in one: their lists joined, and their patterns as alternatives.
var All = merged(Ecosystems)

// AnyFlags holds the flags of every program, for a script that may pass its arguments on to any.
var AnyFlags = sync.OnceValue(func() *tool.Flags {
	var each []tool.Flags
	for _, program := range All.Programs {
		if program.Flags != nil {
			each = append(each, *program.Flags)
		}
	}
	return new(merged(each))
})

func merged[T any](parts []T) (whole T) {
	for i := range parts {
		merge(reflect.ValueOf(&whole).Elem(), reflect.ValueOf(&parts[i]).Elem())
	}
	return whole
}

// merge goes by type, so that a new field of the contract needs no line here.
func merge(whole, part reflect.Value) {
	switch {
	case part.Kind() == reflect.Struct:
		for i := range part.NumField() {
			merge(whole.Field(i), part.Field(i))
		}
	case part.Kind() == reflect.Slice:
		whole.Set(reflect.AppendSlice(whole, part))
	case part.Len() == 0 || whole.Len() == 0:
		whole.SetString(whole.String() + part.String())
	case part.Type() == reflect.TypeFor[tool.Pattern]():
		whole.SetString(whole.String() + "|" + part.String())
	default:
		whole.SetString(whole.String() + " " + part.String())
	}
}

// index finds items by any of their names. The first item of a name has it.
func index[T any](items []T, names func(T) []string) func() map[string]T {
	return sync.OnceValue(func() map[string]T {
		found := map[string]T{}
		for _, item := range slices.Backward(items) {
			for _, name := range names(item) {
				found[name] = item
			}
		}
		return found
	})
}

var (
	runners       = index(All.Runners, func(r *tool.Runner) []string { return []string{string(r.Name)} })
	programs      = index(All.Programs, func(p *tool.Program) []string { return p.Names.Fields() })
	unknownRunner = new(tool.Runner)
)

// Runner returns the runner of this name. Of one that is not listed, every trait is the usual one.
func Runner(name evidence.Runner) *tool.Runner { return cmp.Or(runners()[string(name)], unknownRunner) }

// Program returns the program of this name, or nil.
func Program(name string) *tool.Program { return programs()[name] }

// NamesTests reports whether a script, task or step with this name runs tests:
// "test", "test:unit" and "e2e" do; "build" and "test:lint" do not.
func NamesTests(name string) bool {
	// Such work merely concerns tests.
	const otherWork words.List = "lint build compile typecheck types format fmt install setup prepare clean " +
		"generate codegen seed report upload merge deps up down"
	parts := words.Of(name)
	return All.Names.Tests.HasAny(parts) && (slices.Contains(parts, "and") || !otherWork.HasAny(parts))
}

type tools struct{}

func (tools) NamesTests(name string) bool                 { return NamesTests(name) }
func (tools) NamesItsPackage(runner evidence.Runner) bool { return Runner(runner).Unit != tool.ByFile }

// Logs returns every format in which a runner prints its results.
func Logs() []*console.Format {
	return slices.Concat(list.Map(All.Runners, func(r *tool.Runner) []*console.Format { return r.Logs })...)
}

// Syntax is all that is known of what tools print.
var Syntax = sync.OnceValue(func() *output.Syntax {
	return output.NewSyntax(slices.Concat(All.Coverage.Tables, Logs()), list.Map(All.Marks, func(marks func(output.Tools) output.Marks) output.Marks { return marks(tools{}) })...)
})

// JUnit is all that is known of the tools that write JUnit XML.
var JUnit = sync.OnceValue(func() junit.Writers {
	writers := junit.Writers{FileSuites: All.Files.Suites, Linters: All.Linters}
	for _, r := range All.Runners {
		if r.JUnit != nil {
			writers.All = append(writers.All, junit.Writer{Runner: r.Name, Dialect: r.JUnit})
		}
	}
	return writers
})

// ReportWriters names the tools whose reports are read besides JUnit XML.
func ReportWriters() []string {
	return slices.Concat(list.Map(All.Reports, func(r tool.Report) []string { return r.Writers.Fields() })...)
}
