package ctrf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// report is a report while it is being read.
type report struct {
	stream *jsonstream.Stream
	tests  *tally.Tally

	tool     struct{ Name string }
	declared struct{ Tests, Failed int }
	listed   struct{ tests, failures, unrun int }
	hasTests bool
}

// entry is one test, with its last outcome.
type entry struct {
	Name, Status, RawStatus, Message, Trace, FilePath string
	Suite                                             suite
	Line                                              int32
	Retries                                           int
	Flaky                                             bool
}

// suite is a list of titles, which earlier versions of the format joined into one.
type suite []string

func (s *suite) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*s = strings.Split(joined, console.SuiteSeparator)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

func (r *report) read() error {
	s := r.stream
	err := s.Object(func(key string) error {
		if key == "results" {
			return s.Object(r.readResults)
		}
		return s.Skip()
	})
	if err != nil {
		return err
	}
	switch more, err := s.Another(); {
	case err != nil:
		return err
	case more:
		return errors.New("more JSON follows the CTRF report")
	case !r.hasTests:
		return errors.New("the CTRF report has no results.tests")
	}
	r.check()
	return nil
}

func (r *report) readResults(key string) error {
	s := r.stream
	switch key {
	case "tool":
		return s.Decode(&r.tool)
	case "summary":
		return s.Decode(&r.declared)
	case "tests":
		r.hasTests = true
		return s.Array(func() error {
			var e entry
			err := s.Decode(&e)
			if err == nil {
				r.tests.Add(r.test(e))
			}
			return err
		})
	default:
		return s.Skip()
	}
}

func (r *report) test(e entry) evidence.Test {
	test := evidence.Test{File: slash.From(e.FilePath), Line: e.Line, Outcome: e.outcome()}
	test.Suite, test.Name = e.names(test.File)
	r.listed.tests++
	switch test.Outcome {
	case evidence.Passed:
		test.Flaky = e.Flaky || e.Retries > 0
	case evidence.NotRun:
		r.listed.unrun++
	case evidence.Failed, evidence.Errored:
		r.listed.failures++
		test.Message = cmp.Or(tally.FirstLine(e.Message), tally.FirstLine(e.Trace))
	default:
		test.Message = tally.FirstLine(e.Message)
	}
	return test
}

// outcome turns to the runner's own word where the format has none for it.
func (e entry) outcome() evidence.Outcome {
	status, raw := strings.ToLower(e.Status), strings.ToLower(e.RawStatus)
	switch {
	case status == "failed":
		return evidence.Failed
	case status == "passed":
		return evidence.Passed
	case raw == "todo":
		return evidence.Todo
	case status == "skipped", status == "pending", words.List("skipped disabled excluded ignored").Has(raw):
		return evidence.Skipped
	case words.List("failed error errored broken timeout timedout aborted").Has(raw):
		return evidence.Errored
	default:
		return evidence.NotRun
	}
}

// names takes the file out of the titles, and the titles out of the name: writers repeat both.
func (e entry) names(file string) (groups, name string) {
	titles := e.Suite
	isFile := func(title string) bool { return file != "" && path.Base(slash.From(title)) == path.Base(file) }
	titles = slices.DeleteFunc(titles[slices.IndexFunc(titles, isFile)+1:], func(title string) bool { return title == "" })
	name = strings.TrimPrefix(e.Name, strings.Join(titles, " ")+" ")
	return tally.FirstLine(strings.Join(titles, console.SuiteSeparator)), tally.FirstLine(name)
}

// check believes the worse of the summary and the tests.
func (r *report) check() {
	declared, listed := r.declared, r.listed
	if declared.Failed > 0 && listed.failures == 0 {
		r.tests.AddFault(evidence.Failure, fmt.Sprintf("the report declares %d failed, but no test shows a failure", declared.Failed))
	}
	switch {
	case listed.unrun > 0:
		r.tests.AddFault(evidence.Incomplete, fmt.Sprintf("%d of %d tests have no outcome", listed.unrun, listed.tests))
	case declared.Tests > listed.tests:
		r.tests.AddFault(evidence.Incomplete, fmt.Sprintf("the report declares %d tests but lists %d", declared.Tests, listed.tests))
	}
}

func (r *report) execution() evidence.Execution {
	run := r.tests.Execution()
	// Writers leave out a file that failed to load.
	run.Runner, run.AllFiles = evidence.Runner(r.tool.Name), false
	run.AllTests = run.AllTests && !run.HasFault(evidence.Incomplete)
	return run
}
