package ruby

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
)

// rspecJSONStart is how a report opens whose messages are too long for the examples to be seen.
var rspecJSONStart = lazyre.New(`^\s*\{\s*"version":\s*"\d[\w.]*",\s*"messages":\s*\[\s*"(?:\\n|Run options)`)

func sniffRSpecJSON(head []byte) bool {
	hasResults := bytes.Contains(head, []byte(`"full_description"`)) || bytes.Contains(head, []byte(`"example_count"`))
	if hasResults {
		return jsonstream.HasKey(head, func(key string) bool { return key == "examples" })
	}
	return bytes.Contains(head, []byte(`"messages"`)) && rspecJSONStart.Match(head)
}

type rspecExample struct {
	ID             string `json:"id"`
	Name           string `json:"full_description"`
	Status         string `json:"status"`
	File           string `json:"file_path"`
	Line           int32  `json:"line_number"`
	PendingMessage string `json:"pending_message"`
	Exception      struct{ Message string }
}

type rspecSummary struct {
	Examples int    `json:"example_count"`
	Failures int    `json:"failure_count"`
	Errors   uint16 `json:"errors_outside_of_examples_count"`
}

type rspecReport struct {
	*jsonstream.Stream
	tests    *tally.Tally
	summary  *rspecSummary
	filtered bool
}

// readRSpecJSON reads what --format json writes.
func readRSpecJSON(origin evidence.Origin, r io.Reader) (set evidence.Set) {
	var digest tally.Digest
	report := rspecReport{Stream: jsonstream.New(io.TeeReader(r, &digest), "an RSpec report"), tests: tally.New(new(tally.Budget))}
	err := report.read()
	run, keep := report.execution(), true
	if err != nil {
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
		run, keep = tally.Partial(run)
	}
	if run.Origin, run.Forms, run.Digest = origin, evidence.FromJSON, digest.Sum64(); keep {
		set.Executions = []evidence.Execution{run}
	}
	return set
}

func (r *rspecReport) read() error {
	err := r.Object(func(key string) error {
		switch key {
		case "examples":
			return r.Array(r.readExample)
		case "messages":
			return r.Array(r.readMessage)
		case "summary":
			return r.Decode(&r.summary)
		default:
			return r.Skip()
		}
	})
	if err != nil {
		return err
	}
	if r.summary == nil {
		return errors.New("the RSpec report has no summary")
	}
	// Plugins print behind the report when it goes to the standard output. Only a second report matters.
	if more, _ := r.Another(); more && r.Object(func(string) error { return r.Skip() }) == nil {
		return errors.New("the file holds more than one RSpec report; give each process a file of its own")
	}
	return nil
}

func (r *rspecReport) readMessage() error {
	var message string
	err := r.Decode(&message)
	r.filtered = r.filtered || strings.HasPrefix(message, "Run options: include") && !strings.Contains(message, "focus")
	return err
}

func (r *rspecReport) readExample() error {
	var e rspecExample
	if err := r.Decode(&e); err != nil {
		return err
	}
	test := evidence.Test{File: strings.TrimPrefix(e.File, "./"), Line: e.Line, Name: strings.TrimSpace(e.Name)}
	// A shared example is defined in one file and run by another, which its id names.
	if file, _, found := strings.Cut(e.ID, "["); found && file != e.File {
		test.File, test.Line = strings.TrimPrefix(file, "./"), 0
	}
	switch e.Status {
	case "passed":
		test.Outcome = evidence.Passed
	case "failed":
		test.Outcome, test.Message = evidence.Failed, tally.FirstLine(e.Exception.Message)
	case "pending":
		test.Outcome, test.Message = evidence.Skipped, tally.FirstLine(strings.TrimPrefix(e.PendingMessage, "No reason given"))
	default:
		r.tests.AddFault(evidence.Incomplete, "the example "+tally.FirstLine(e.Name)+" has no outcome")
	}
	r.tests.Add(test)
	return nil
}

func (r *rspecReport) execution() evidence.Execution {
	run := r.tests.Execution()
	run.Runner, run.Filtered, run.AllFiles = RSpec, r.filtered, false
	if r.summary == nil {
		return run
	}
	fault := func(kind evidence.FaultKind, format string, args ...any) {
		run.Faults = append(run.Faults, evidence.Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)})
	}
	if listed := run.Counts.Total(); r.summary.Examples > listed {
		fault(evidence.Incomplete, "the report declares %d examples but %d have an outcome", r.summary.Examples, listed)
	}
	if r.summary.Failures > run.Counts.Failed {
		fault(evidence.Failure, "the report declares %d failed, but shows %d", r.summary.Failures, run.Counts.Failed)
	}
	run.Counts.Errors = int(r.summary.Errors)
	return run
}
