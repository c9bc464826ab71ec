package turbo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Sniff reports whether head is the start of the JSON of --summarize or --dry=json.
func Sniff(head []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		return false
	}
	has := func(key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) }
	// A copy with sorted keys has its version last.
	hasTotals, hasTask := has("attempted") && has("repoPath"), has("taskId") && has("hash")
	return has("turboVersion") || has("globalCacheInputs") || hasTotals || hasTask
}

// Read reads a summary or a plan in UTF-8. It keeps none of the hashes of
// environment values that they hold.
func Read(origin evidence.Origin, r io.Reader) evidence.Set {
	var doc document
	if err := doc.decode(json.NewDecoder(r)); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		err = fmt.Errorf("turbo's JSON is malformed: %w", err)
		return evidence.Set{Problems: []evidence.Problem{text.Problem(origin, err)}}
	}
	run := evidence.TaskRun{Origin: origin, Runner: Name, Scope: doc.packages}
	if doc.execution == nil {
		doc.describePlan(&run)
	} else {
		doc.describeSummary(&run)
	}
	return evidence.Set{TaskRuns: []evidence.TaskRun{run}}
}

type document struct {
	id        string
	packages  []string
	tasks     []taskRecord
	scm       struct{ SHA string }
	execution *struct {
		Command                                      string
		Success, Failed, Cached, Attempted, ExitCode int
	}
}

type taskRecord struct {
	TaskID, Hash, Command, Directory string
	Dependents                       []string
	Cache                            struct{ Status string }
	Execution                        *struct {
		StartTime, EndTime int64
		ExitCode           *int
		Error              any
	}
}

// decode goes task by task, because each lists all of its input files.
func (d *document) decode(decoder *json.Decoder) error {
	fields := map[string]any{"id": &d.id, "packages": &d.packages, "scm": &d.scm, "execution": &d.execution}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		name, _ := key.(string)
		switch field, known := fields[name]; {
		case name == "tasks":
			err = d.decodeTasks(decoder)
		case known:
			err = decoder.Decode(field)
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if next, err := decoder.Token(); err == nil && next == json.Delim('{') {
		return errors.New("a second document follows the first; keep each in its own file")
	}
	return nil
}

func (d *document) decodeTasks(decoder *json.Decoder) error {
	if token, err := decoder.Token(); err != nil || token == nil {
		return err
	} else if token != json.Delim('[') {
		return errors.New(`"tasks" is not a list`)
	}
	for decoder.More() {
		var task taskRecord
		if err := decoder.Decode(&task); err != nil {
			return err
		}
		d.tasks = append(d.tasks, task)
	}
	_, err := decoder.Token()
	return err
}

// noScript is the command of a task whose package has no such script.
const noScript = "<NONEXISTENT>"

func (t taskRecord) task() evidence.Task {
	id := t.TaskID
	if !strings.Contains(id, "#") {
		id = evidence.RootPackage + "#" + id
	}
	return evidence.Task{ID: id, Hash: t.Hash, Command: t.Command, Dir: slash.From(t.Directory)}
}

func (d *document) describePlan(run *evidence.TaskRun) {
	run.Forms = evidence.FromPlan
	for _, record := range d.tasks {
		task := record.task()
		// A task that nothing depends on is there because it was asked for.
		if len(record.Dependents) == 0 && !slices.Contains(run.Targets, task.Name()) {
			run.Targets = append(run.Targets, task.Name())
		}
		if task.Command != noScript {
			run.Tasks = append(run.Tasks, task)
		}
	}
	run.Total = len(run.Tasks)
}

func (d *document) describeSummary(run *evidence.TaskRun) {
	totals := d.execution
	run.Forms, run.SummaryID, run.Commit = evidence.FromJSON, d.id, d.scm.SHA
	run.Targets = targetsOf(totals.Command)
	// Unlike the footer's "successful", success leaves out cache hits.
	run.Counted, run.Total, run.Successful, run.Cached = true, totals.Attempted, totals.Success+totals.Cached, totals.Cached
	listed := 0
	for _, record := range d.tasks {
		if record.Command == noScript {
			continue
		}
		task := record.task()
		if task.State = record.state(totals.Cached > 0); task.State.Successful() {
			listed++
		}
		if task.State == evidence.TaskUnknown {
			addFault(run, evidence.Incomplete, "the summary gives %s exit code 0 but no running time", task.ID)
		}
		run.Tasks = append(run.Tasks, task)
	}
	switch {
	case !run.Complete():
	case totals.Failed > 0 || totals.ExitCode != 0:
		addFault(run, evidence.Failure, "turbo exited with code %d and %d failed tasks", totals.ExitCode, totals.Failed)
	case listed < run.Successful || run.Total < 0:
		addFault(run, evidence.Incomplete, "the summary counts %d successful tasks but lists %d", run.Successful, listed)
	}
}

func (t taskRecord) state(anyCached bool) evidence.TaskState {
	ran := t.Execution
	switch {
	case ran == nil:
		return evidence.TaskNeverStarted
	case ran.Error != nil && ran.Error != "", ran.ExitCode != nil && *ran.ExitCode != 0:
		return evidence.TaskFailed
	case ran.ExitCode == nil:
		return evidence.TaskInterrupted
	case t.Cache.Status == "HIT" && anyCached:
		return evidence.TaskCached
	case ran.StartTime != 0 && ran.StartTime == ran.EndTime:
		// turbo 1.10 recorded failed tasks like this.
		return evidence.TaskUnknown
	default:
		return evidence.TaskSucceeded
	}
}

// targetsOf reads "turbo run lint test --filter=web".
func targetsOf(command string) []string {
	_, arguments, _ := strings.Cut(command, " run ")
	var targets []string
	for word := range strings.FieldsSeq(arguments) {
		if strings.HasPrefix(word, "-") {
			break
		}
		targets = append(targets, word)
	}
	return targets
}

func addFault(run *evidence.TaskRun, kind evidence.FaultKind, format string, args ...any) {
	run.Faults = append(run.Faults, evidence.Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)})
}
