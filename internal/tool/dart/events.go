package dart

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
)

const firstEvent = `{"protocolVersion":"0.1.`

var (
	eventLog = &console.Format{
		Cues: []console.Cue{console.Starting(firstEvent).Ending("}")},
		Turn: console.First,
		New:  func(out *console.Sink) console.Reader { return &events{out: out} },
	}
	eventTable  = sync.OnceValue(func() *console.Table { return console.NewTable([]*console.Format{eventLog}) })
	eventReport = tool.Report{Writers: "Dart", Read: readEvents, Sniff: func(head []byte) bool { return bytes.HasPrefix(head, []byte(firstEvent)) }}
)

// readEvents reads the events that were saved to a file.
func readEvents(origin evidence.Origin, report io.Reader) evidence.Set {
	var digest tally.Digest
	stream := eventTable().NewStream(origin, new(console.Budget))
	err := text.EachLine(io.TeeReader(report, &digest), func(l *text.Line) { stream.Feed(l.Text, l.Number) })
	set := evidence.Set{Executions: stream.Close()}
	for i := range set.Executions {
		set.Executions[i].Forms, set.Executions[i].Digest = evidence.FromJSON, digest.Sum64()
	}
	if err != nil {
		set.Problems = append(set.Problems, text.Problem(origin, err))
	}
	return set
}

// events reads the json reporter, which is also Flutter's --machine. It prints one event on each line.
type events struct {
	out  *console.Sink
	open *results
	// files holds each suite's path, and running the tests that have started, by their ids.
	files   map[int]string
	running map[int]*evidence.Test
}

type event struct {
	Type, Result, Error, Message, MessageType string
	TestID                                    int
	Skipped, Hidden                           bool
	Success                                   *bool
	Suite                                     struct {
		ID   int
		Path string
	}
	Test struct {
		ID, SuiteID int
		Name        string
	}
}

func (s *events) Feed(l *console.Line) bool {
	if l.Starts(firstEvent) && l.Ends("}") {
		s.Close()
		s.open, s.files, s.running = newResults(s.out, l.Place), map[int]string{}, map[int]*evidence.Test{}
		s.open.Headed = true
		return true
	}
	var e event
	if s.open == nil || !l.Starts(`{"`) || json.Unmarshal(l.Text, &e) != nil {
		return false
	}
	switch r, test := s.open, s.running[e.TestID]; {
	case e.Type == "suite" && r.Budget.Take(len(e.Suite.Path), console.DetailBytes):
		s.files[e.Suite.ID] = console.Keep(e.Suite.Path)
	case e.Type == "testStart" && len(s.running) < console.MaxRunning:
		s.running[e.Test.ID] = &evidence.Test{File: s.files[e.Test.SuiteID], Name: console.Keep(e.Test.Name)}
	case e.Type == "testDone":
		s.testDone(e, test)
	case e.Type == "done":
		s.done(l, e.Success)
	case test == nil || test.Message != "":
	case e.Type == "error":
		test.Message = tally.FirstLine(e.Error)
	case e.MessageType == "skip":
		test.Message = tally.FirstLine(strings.TrimPrefix(e.Message, "Skip: "))
	}
	return true
}

func (s *events) testDone(e event, started *evidence.Test) {
	var test evidence.Test
	if delete(s.running, e.TestID); started != nil {
		test = *started
	}
	switch {
	case e.Result != "success" && isStage(test.Name):
		test.Outcome = evidence.Errored
	case e.Result != "success":
		test.Outcome = evidence.Failed
	case e.Hidden:
		return
	case e.Skipped:
		test.Outcome = evidence.Skipped
	case test.Message != "":
		test.Outcome, test.Flaky, test.Message = evidence.Passed, true, ""
		s.open.Counts.Flaky++
	default:
		test.Outcome = evidence.Passed
	}
	s.open.Counts.Record(test.Outcome)
	s.open.AddTest(test)
}

func (s *events) done(l *console.Line, success *bool) {
	r := s.open
	if s.open = nil; success == nil {
		r.Fault(evidence.Incomplete, "the runner was stopped")
	} else if !*success && !r.Failed() {
		r.Fault(evidence.Failure, "a test failed after it had ended, or did not complete")
	}
	r.listFiles()
	r.End(l.Place)
	s.out.Add(r.Run)
}

func (s *events) Idle() bool { return s.open == nil }

func (s *events) Close() {
	if s.open != nil {
		s.open.CutOff()
		s.out.Add(s.open.Run)
		s.open = nil
	}
}
