package playwright

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
)

// Report is what the json reporter writes.
var Report = tool.Report{Writers: "playwright", Sniff: sniffReport, Read: readReport}

// sniffReport looks into the configuration, which comes first and may be longer than head.
func sniffReport(head []byte) bool {
	inside, ok := bytes.CutPrefix(bytes.TrimLeft(head, "{ \t\r\n"), []byte(`"config":`))
	return ok && bytes.Contains(head, []byte(`"globalTimeout"`)) && jsonstream.HasKey(inside, func(key string) bool { return key == "forbidOnly" })
}

func readReport(origin evidence.Origin, source io.Reader) evidence.Set {
	var digest tally.Digest
	r := report{Stream: jsonstream.New(io.TeeReader(source, &digest), "a Playwright report"), tests: tally.New(new(tally.Budget))}
	err := r.Object(r.member)
	if err == nil {
		r.check()
	}
	run := r.tests.Execution()
	run.Origin, run.Forms, run.Runner, run.Digest = origin, evidence.FromJSON, Name, digest.Sum64()
	run.Filtered = r.config.Shard != nil
	if len(run.Faults) > 0 {
		run.AllTests, run.AllFiles = false, false
	}
	if err == nil {
		return evidence.Set{Executions: []evidence.Execution{run}}
	}
	set := evidence.Set{Problems: []evidence.Problem{text.Problem(origin, err)}}
	if run, ok := tally.Partial(run); ok {
		set.Executions = []evidence.Execution{run}
	}
	return set
}

// report is one report while it is being read.
type report struct {
	*jsonstream.Stream
	tests  *tally.Tally
	config struct {
		RootDir          string
		FailOnFlakyTests bool
		Shard            *struct{}
	}
	declared struct{ Expected, Unexpected, Skipped, Flaky int }
	listed   struct{ tests, failed, flaky, unrun int }
}

type failure struct{ Message, Value string }

func (f failure) firstLine() string { return tally.FirstLine(cmp.Or(f.Message, f.Value)) }

type annotation struct{ Type, Description string }

// testRecord is one test in one project.
type testRecord struct {
	status, expectedStatus string
	annotations            []annotation
	// lastTry is how its last try ended, and message the first error of any.
	lastTry, message string
}

func (r *report) member(key string) error {
	switch key {
	case "config":
		return r.Decode(&r.config)
	case "stats":
		return r.Decode(&r.declared)
	case "suites":
		return r.Array(func() error { return r.suite(nil) })
	case "errors":
		return r.Array(func() error {
			var f failure
			err := r.Decode(&f)
			if err == nil {
				r.tests.Add(evidence.Test{Outcome: evidence.Errored, Message: f.firstLine()})
			}
			return err
		})
	}
	return r.Skip()
}

// suite reads a file or a describe block, below those whose titles are outer.
func (r *report) suite(outer []string) error {
	if len(outer) > console.MaxDepth {
		return text.LimitError(fmt.Sprintf("the suites are nested more than %d deep", console.MaxDepth))
	}
	titles := append(slices.Clip(outer), "")
	return r.Object(func(key string) error {
		switch key {
		case "title":
			return r.Decode(&titles[len(outer)])
		case "specs":
			return r.Array(func() error { return r.spec(titles) })
		case "suites":
			return r.Array(func() error { return r.suite(titles) })
		}
		return r.Skip()
	})
}

// spec reads a test of the source, which ran once in each project. The first title is its file.
func (r *report) spec(titles []string) error {
	suites := slices.DeleteFunc(slices.Clone(titles[1:]), func(title string) bool { return title == "" })
	file := path.Join(slash.From(r.config.RootDir), slash.From(titles[0]))
	test := evidence.Test{File: file, Suite: tally.FirstLine(strings.Join(suites, console.SuiteSeparator))}
	first := len(r.tests.Tests)
	return r.Object(func(key string) error {
		switch key {
		case "title":
			return r.Decode(&test.Name)
		case "line":
			err := r.Decode(&test.Line)
			for i := first; i < len(r.tests.Tests); i++ {
				r.tests.Tests[i].Line = test.Line
			}
			return err
		case "tests":
			return r.Array(func() error {
				var record testRecord
				err := r.Object(func(key string) error { return r.testMember(&record, key) })
				if err == nil {
					r.add(test, record)
				}
				return err
			})
		}
		return r.Skip()
	})
}

func (r *report) testMember(record *testRecord, key string) error {
	switch key {
	case "status":
		return r.Decode(&record.status)
	case "expectedStatus":
		return r.Decode(&record.expectedStatus)
	case "annotations":
		return r.Decode(&record.annotations)
	case "results":
		// A try is walked, because its output and attachments can be of any size.
		return r.Array(func() error { return r.Object(func(key string) error { return r.tryMember(record, key) }) })
	}
	return r.Skip()
}

func (r *report) tryMember(record *testRecord, key string) error {
	switch key {
	case "status":
		return r.Decode(&record.lastTry)
	case "error":
		var f failure
		err := r.Decode(&f)
		record.message = cmp.Or(record.message, f.firstLine())
		return err
	}
	return r.Skip()
}

func (r *report) add(test evidence.Test, record testRecord) {
	test.Name = tally.FirstLine(test.Name)
	r.listed.tests++
	switch {
	case record.status == "expected":
		test.Outcome = evidence.Passed
	case record.status == "flaky":
		r.listed.flaky++
		test.Outcome, test.Flaky = evidence.Passed, true
	case record.status == "unexpected":
		r.listed.failed++
		test.Outcome, test.Message = evidence.Failed, record.message
	case record.status == "skipped" && record.expectedStatus == "skipped" && record.lastTry == "skipped":
		test.Outcome = evidence.Skipped
		for _, a := range record.annotations {
			if skipAnnotations.Has(a.Type) {
				test.Message = cmp.Or(test.Message, tally.FirstLine(a.Description))
			}
		}
	default:
		// The report also calls a test skipped that was interrupted or never reached.
		r.listed.unrun++
		return
	}
	r.tests.Add(test)
}

func (r *report) check() {
	declared, listed := r.declared, r.listed
	if declared.Unexpected > 0 && listed.failed == 0 {
		r.tests.AddFault(evidence.Failure, fmt.Sprintf("the report declares %d failed, but no test shows a failure", declared.Unexpected))
	}
	if r.config.FailOnFlakyTests && listed.flaky > 0 {
		r.tests.AddFault(evidence.Failure, "a test was flaky, and playwright is set to fail on that")
	}
	if total := declared.Expected + declared.Unexpected + declared.Skipped + declared.Flaky; total > listed.tests {
		r.tests.AddFault(evidence.Incomplete, fmt.Sprintf("the report declares %d tests but lists %d", total, listed.tests))
	}
	if listed.unrun > 0 {
		r.tests.AddFault(evidence.Incomplete, fmt.Sprintf("%d of %d tests were interrupted or did not run", listed.unrun, listed.tests))
	}
}
