package js

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
)

// maxReports bounds the reports in one file, where packages append to it in turn.
const maxReports = 10_000

// sniffReport reports whether head is the start of a jest or vitest report.
func sniffReport(head []byte) bool {
	return bytes.Contains(head, []byte(`"num`)) && jsonstream.HasKey(head, func(key string) bool {
		return strings.HasPrefix(key, "num") && strings.HasSuffix(key, "TestSuites") || key == "numTotalTests"
	})
}

// readReport reads a report in UTF-8. One that cannot be read to its end is a
// Problem, and keeps the results seen so far.
func readReport(origin evidence.Origin, r io.Reader) evidence.Set {
	var (
		set    evidence.Set
		digest tally.Digest
		budget tally.Budget
	)
	s := jsonstream.New(io.TeeReader(r, &digest), "a jest or vitest report")
	var err error
	for more := true; more && err == nil; {
		current := report{stream: s, tests: tally.New(&budget)}
		if err = current.read(); err == nil {
			current.check()
			set.Executions = append(set.Executions, current.execution())
			more, err = s.Another()
		} else if run, ok := tally.Partial(current.execution()); ok {
			set.Executions = append(set.Executions, run)
		}
		if more && len(set.Executions) == maxReports {
			err = text.LimitError(fmt.Sprintf("the file holds more than %d reports", maxReports))
		}
	}
	if err != nil {
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
	}
	for i := range set.Executions {
		run := &set.Executions[i]
		run.Origin, run.Forms, run.Digest = origin, evidence.FromJSON, digest.Sum64()
	}
	return set
}
