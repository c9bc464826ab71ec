package js

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/tally"
)

var (
	vitestDialect = &junit.Dialect{Recognises: junit.Named("vitest tests"), ListsFiles: true, ListsUnrun: true, Revise: markUnrun}
	jestDialect   = &junit.Dialect{Recognises: junit.Named("jest tests"), ListsUnrun: true, Revise: markTodos}
	// mocha's inner headers also count the tests that --grep left out.
	mochaDialect = &junit.Dialect{Recognises: junit.Named("Mocha Tests"), RootDeclaresAll: true, FlatSuites: true}
	// node calls every class "test", and nests suites instead.
	nodeDialect = &junit.Dialect{Comment: nodeTotal, Skip: nodeSkip, NoClass: "test"}
)

// markTodos finds the todos, which jest's header leaves out.
func markTodos(s junit.Suite) {
	spare := max(0, s.Listed-s.Declared)
	for _, i := range s.Untimed[max(0, len(s.Untimed)-spare):] {
		s.Tests[i].Outcome = evidence.Todo
	}
}

// markUnrun finds the tests that vitest never reached: those of a file that
// never ended, and those behind the failure that it bailed on.
func markUnrun(s junit.Suite) {
	if !s.FineClock || len(s.Untimed) == 0 {
		return
	}
	bailed := s.Untimed[0] > s.First && s.Tests[s.Untimed[0]-1].Outcome.Bad()
	if !bailed && !s.ZeroTime {
		return
	}
	for _, i := range s.Untimed {
		s.Tests[i].Outcome = evidence.NotRun
	}
	s.AddFault(evidence.Incomplete, "vitest stopped before the end of "+tally.FirstLine(s.Name))
}

// nodeTotal reads one of node's totals, which it writes as comments in the root.
func nodeTotal(comment []byte) junit.Remark {
	switch word, number, _ := bytes.Cut(bytes.TrimSpace(comment), []byte(" ")); string(word) {
	case "fail":
		return junit.Remark{Failures: junit.Count(number)}
	case "cancelled":
		return junit.Remark{Errors: junit.Count(number)}
	default:
		return junit.Remark{Own: string(word) == "duration_ms"}
	}
}

func nodeSkip(r junit.Result) (junit.Skip, bool) {
	if r.Type == "todo" {
		return junit.Skip{Outcome: evidence.Todo, MayFail: true}, true
	}
	// A skip without a reason has the message "true".
	return junit.Skip{Outcome: evidence.Skipped, HasReason: true}, r.Type == "skipped" && r.Message == "true"
}
