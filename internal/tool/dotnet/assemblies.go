package dotnet

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// maxAssemblies bounds the executions that one report becomes. Further assemblies join the last.
const maxAssemblies = 2000

// assemblies gathers a report that has a part for each assembly.
type assemblies struct {
	budget tally.Budget
	parts  []*part
	// listed counts the tests, and bad the failures of any kind.
	listed, bad int
	// test is the one that is open.
	test *evidence.Test
}

type part struct {
	assembly
	*tally.Tally
	empty bool
}

// enter starts the part of the assembly in a file. A report that names none has one part.
func (a *assemblies) enter(file string) {
	of := assemblyAt(file)
	switch n := len(a.parts); {
	case of.name == "":
	case n > 0 && a.parts[n-1].empty && a.parts[n-1].name == "":
		a.parts[n-1].assembly = of
	case n < maxAssemblies:
		a.parts = append(a.parts, &part{of, tally.New(&a.budget), true})
	}
}

func (a *assemblies) current() *part {
	if len(a.parts) == 0 {
		a.parts = []*part{{Tally: tally.New(&a.budget), empty: true}}
	}
	return a.parts[len(a.parts)-1]
}

func (a *assemblies) add(test evidence.Test) {
	if test.Outcome.Bad() {
		a.bad++
	}
	a.current().empty = false
	a.current().Add(test)
}

// endTest adds the open test.
func (a *assemblies) endTest() {
	if a.test != nil {
		a.add(*a.test)
		a.test, a.listed = nil, a.listed+1
	}
}

// describe gives the open test its message.
func (a *assemblies) describe(text string) {
	if a.test != nil && a.test.Message == "" && a.test.Outcome != evidence.Passed {
		a.test.Message = tally.FirstLine(text)
	}
}

// header is what an element declares, with the numbers that had been seen when it began.
type header struct{ tests, failures, listed, bad int }

func (a *assemblies) declare(tests, failures int) header {
	return header{tests, failures, a.listed, a.bad}
}

// check believes a header that declares more than its element holds.
func (a *assemblies) check(h header) {
	if listed := a.listed - h.listed; h.tests > listed {
		a.current().AddFault(evidence.Incomplete, fmt.Sprintf("the report declares %d tests but lists %d", h.tests, listed))
	}
	if h.failures > 0 && a.bad == h.bad {
		a.bad++
		a.current().AddFault(evidence.Failure, fmt.Sprintf("the report declares %d failed, but no test shows a failure", h.failures))
	}
}

func (a *assemblies) Executions() (runs []evidence.Execution) {
	if a.test != nil && a.test.Outcome.Bad() {
		a.endTest()
	}
	a.current()
	for _, p := range a.parts {
		run := p.Execution()
		run.AllFiles = false
		// Tools for other languages write these formats too.
		if p.label(&run); p.name != "" {
			run.Runner = DotnetTest
		}
		runs = append(runs, run)
	}
	return runs
}
