package dotnet

import (
	"fmt"
	"hash/maphash"
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/tally"
)

func sniffTRX(head []byte) bool {
	return junit.Opens(head, 1, func(name string, t *junit.Tag) bool {
		return name == "TestRun" && (t.Raw("id") != nil || strings.Contains(t.Get("xmlns"), "TeamTest"))
	})
}

func readTRX(origin evidence.Origin, r io.Reader) evidence.Set {
	return junit.Visit(origin, r, &trx{tests: tally.New(new(tally.Budget)), seed: maphash.MakeSeed(), methods: map[uint64]*method{}, interned: map[method]*method{}})
}

// trxOutcomes lacks the outcomes of a test that never ended. Any word that is in neither list is a failure.
var (
	trxOutcomes = map[string]evidence.Outcome{
		"Passed": evidence.Passed, "Completed": evidence.Passed, "Warning": evidence.Passed,
		"NotExecuted": evidence.Skipped, "Inconclusive": evidence.Skipped,
	}
	trxUnfinished = map[string]bool{"Pending": true, "InProgress": true, "Aborted": true, "Disconnected": true, "PassedButRunAborted": true}
)

// trx reads Visual Studio's report. A result names its test, and the test's definition, which may come before or after it, its class and assembly.
type trx struct {
	tests *tally.Tally
	// open holds the results that have begun. The rows of a data-driven test lie inside its result.
	open []trxResult
	// ids has a hash of the id of each named test, and methods the definition for it.
	seed     maphash.Seed
	ids      []uint64
	methods  map[uint64]*method
	interned map[method]*method
	defining uint64

	// listed counts the results, and bad those that failed.
	listed, bad int
	summary     *trxSummary
}

type method struct {
	class string
	assembly
}

type trxResult struct {
	evidence.Test
	id              uint64
	hasRows, rowBad bool
}

type trxSummary struct {
	outcome, firstError string
	total, failures     int
	inError             bool
	// empty is the assembly in which no test was found.
	empty assembly
}

func isResult(name string) bool {
	return strings.HasSuffix(name, "TestResult") || name == "TestResultAggregation"
}

func (x *trx) Start(path []string, t *junit.Tag) bool {
	name := path[len(path)-1]
	switch {
	case len(path) > 2 && path[1] == "Results" && isResult(name):
		x.startResult(t)
	case len(path) == 3 && path[1] == "TestDefinitions":
		x.defining = maphash.Bytes(x.seed, t.Raw("id"))
	case name == "TestMethod":
		x.define(t)
	case name == "ResultSummary":
		x.summary = &trxSummary{outcome: t.Get("outcome")}
	case x.summary == nil:
	case name == "Counters":
		count := func(attribute string) int { return junit.Count(t.Raw(attribute)) }
		x.summary.total, x.summary.failures = count("total"), count("failed")+count("error")+count("timeout")
	case name == "RunInfo":
		x.summary.inError = t.Get("outcome") == "Error"
	}
	return name == "Message" || name == "Text"
}

func (x *trx) startResult(t *junit.Tag) {
	// An outcome that is left out is "Error".
	word := t.Get("outcome")
	outcome, known := trxOutcomes[word]
	result := trxResult{Test: evidence.Test{Name: t.Get("testName"), Outcome: outcome}, id: maphash.Bytes(x.seed, t.Raw("testId"))}
	if trxUnfinished[word] {
		x.tests.AddFault(evidence.Incomplete, "the test "+tally.FirstLine(result.Name)+" did not finish")
	} else if !known {
		result.Outcome = evidence.Failed
	}
	x.open = append(x.open, result)
}

func (x *trx) define(t *junit.Tag) {
	const mostDefinitions, mostClasses = 400_000, 20_000
	// Old versions follow the class with its assembly.
	class, _, _ := strings.Cut(t.Get("className"), ", ")
	m := method{class, assemblyAt(t.Get("codeBase"))}
	if x.interned[m] == nil && len(x.interned) < mostClasses {
		x.interned[m] = &m
	}
	if len(x.methods) < mostDefinitions {
		x.methods[x.defining] = x.interned[m]
	}
}

func (x *trx) End(path []string, text string) {
	name, last := path[len(path)-1], len(x.open)-1
	switch {
	case len(path) > 2 && path[1] == "Results" && isResult(name):
		x.endResult()
	case name == "Message" && last >= 0 && x.open[last].Message == "" && x.open[last].Outcome != evidence.Passed:
		x.open[last].Message = tally.FirstLine(text)
	case name != "Text" || x.summary == nil:
	case x.summary.inError && x.summary.firstError == "":
		x.summary.firstError = tally.FirstLine(text)
	default:
		if match := vstestEmpty.FindStringSubmatch(text); match != nil {
			x.summary.empty = assemblyAt(match[1])
		}
	}
}

func (x *trx) endResult() {
	last := len(x.open) - 1
	result := x.open[last]
	x.open, x.listed = x.open[:last], x.listed+1
	if last > 0 {
		outer := &x.open[last-1]
		outer.hasRows, outer.rowBad = true, outer.rowBad || result.rowBad || result.Outcome.Bad()
	}
	if toldByRows := result.hasRows && (result.rowBad || !result.Outcome.Bad()); toldByRows {
		return
	}
	if result.Outcome.Bad() {
		x.bad++
	}
	if x.tests.Add(result.Test) {
		x.ids = append(x.ids, result.id)
	}
}

func (x *trx) Executions() []evidence.Execution {
	var shares evidence.Shares
	var first assembly
	for i, id := range x.ids {
		test, m := &x.tests.Tests[i], x.methods[id]
		if m == nil {
			m = new(method)
		} else if m.name != "" {
			shares.Record(m.name, test.Outcome)
			first = m.assembly
		}
		named := testOfClass(m.class, test.Name)
		test.Suite, test.Name = named.Suite, named.Name
	}
	x.checkSummary()
	run := x.tests.Execution()
	run.Runner, run.AllFiles = DotnetTest, false
	switch {
	case len(shares) > 1:
		run.Shares = shares
	case len(shares) == 0 && x.summary != nil:
		x.summary.empty.label(&run)
	default:
		first.label(&run)
	}
	return []evidence.Execution{run}
}

func (x *trx) checkSummary() {
	switch s := x.summary; {
	case s == nil:
		x.tests.AddFault(evidence.Incomplete, "the report has no summary")
	case s.total > x.listed:
		x.tests.AddFault(evidence.Incomplete, fmt.Sprintf("the report declares %d tests but lists %d", s.total, x.listed))
	case strings.Contains(s.firstError, "aborted"), trxUnfinished[s.outcome], s.outcome == "Timeout":
		x.tests.AddFault(evidence.Incomplete, wasAborted)
	case x.bad > 0:
	case s.failures > 0:
		x.tests.AddFault(evidence.Failure, fmt.Sprintf("the report declares %d failed, but no result shows a failure", s.failures))
	case s.outcome == "Failed" || s.outcome == "Error":
		x.tests.AddFault(evidence.Failure, strings.TrimSuffix("the report says that the run failed: "+s.firstError, ": "))
	}
}
