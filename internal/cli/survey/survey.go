// Package survey tells from a repository's files which workflows run tests, with
// which runners, and what greenproof will be able to learn from their runs.
package survey

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
)

// Survey is what the workflows of a repository do.
type Survey struct {
	// Workflows are those that may run tests for a commit, which the gate must follow.
	Workflows []Workflow
	// Chores are the files of those that start for a pull request, and run no tests.
	Chores []string
	// Unreadable holds the files that could not be read.
	Unreadable []Failure
}

// Failure is a workflow file, and why it could not be read.
type Failure struct {
	Path string
	Err  error
}

// Workflow is one that may run tests.
type Workflow struct {
	// Path is its file, and Name what GitHub calls it.
	Path, Name string
	// OnPullRequests is set when it starts for the commits of a pull request.
	OnPullRequests bool
	// Only and Except are its path filter.
	Only, Except []string
	// Suites has an entry for each runner that it starts.
	Suites []Suite
	// Unknown are the test commands whose runner could not be told.
	Unknown []Start
	// Calls are the workflows and actions of other repositories that may run its tests.
	Calls []Start
}

// Start is a command, or an action, with which a job starts tests.
type Start struct {
	Job, Command string
	// Example is the command as anybody can type it in the repository's root. It is empty
	// when there is no such form, or the command runs only some of the tests.
	Example string
}

// Suite is the runs of one runner in a workflow.
type Suite struct {
	Start
	Runner evidence.Runner
	Shows  tool.Detail
}

// Of surveys a repository. It leaves out the workflow in the file own, which is the gate's.
func Of(repository fs.FS, own string) (Survey, error) {
	entries, err := fs.ReadDir(repository, workflow.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Survey{}, err
	}
	var s Survey
	files := newFiles(repository)
	for _, entry := range entries {
		name := path.Join(workflow.Dir, entry.Name())
		if name == own || !workflow.IsFile(name) {
			continue
		}
		switch file, err := ReadWorkflow(repository, name); {
		case err != nil:
			s.Unreadable = append(s.Unreadable, Failure{name, err})
		case !file.On.StartsForCommits():
		case !file.IsChore(name):
			s.Workflows = append(s.Workflows, describe(files, name, file))
		case slices.Contains(slices.Collect(maps.Keys(file.On)), "pull_request"):
			s.Chores = append(s.Chores, name)
		}
	}
	slices.SortStableFunc(s.Workflows, func(a, b Workflow) int { return slices.Compare(b.merits(), a.merits()) })
	return s, nil
}

// ReadWorkflow reads a workflow, with the local workflows and actions that it calls.
func ReadWorkflow(repository fs.FS, name string) (*workflow.File, error) {
	source, err := fs.ReadFile(repository, name)
	if err != nil {
		return nil, err
	}
	return workflow.Parse(source, func(called string) []byte {
		data, _ := fs.ReadFile(repository, called) // What cannot be read may run tests.
		return data
	})
}

func describe(files *files, name string, file *workflow.File) Workflow {
	w := Workflow{Path: name, Name: file.Title(name)}
	if filters, starts := pullRequestFilters(file.On); starts {
		w.OnPullRequests, w.Only, w.Except = true, filters.Paths, filters.PathsIgnore
	}
	for _, declared := range file.Jobs {
		j := traceJob(files, declared)
		for _, run := range j.runs {
			w.add(Suite{Start: run.start, Runner: run.display.Runner, Shows: j.shows(run)})
		}
		w.Unknown, w.Calls = withNew(w.Unknown, j.unknown), withNew(w.Calls, j.calls)
	}
	return w
}

// withNew adds the starts whose commands are not there yet.
func withNew(have, more []Start) []Start {
	for _, start := range more {
		if !slices.ContainsFunc(have, func(other Start) bool { return other.Command == start.Command }) {
			have = append(have, start)
		}
	}
	return have
}

// pullRequestFilters returns those of the event that starts the workflow for a pull request's commits.
func pullRequestFilters(on workflow.Triggers) (workflow.Filters, bool) {
	for _, event := range []string{"pull_request", "pull_request_target"} {
		filters, listed := on[event]
		if listed && (len(filters.Types) == 0 || slices.Contains(filters.Types, "synchronize") || slices.Contains(filters.Types, "opened")) {
			return filters, true
		}
	}
	onPush := workflow.Triggers{}
	if filters, listed := on["push"]; listed {
		filters.Paths, filters.PathsIgnore = nil, nil
		onPush["push"] = filters
	}
	return on["push"], onPush.Forecast(workflow.Occasion{Pushed: "some-change"}).Chance != workflow.Never
}

// add joins the runs of one runner, as the gate does. The one that best stands for them is kept.
func (w *Workflow) add(suite Suite) {
	i := slices.IndexFunc(w.Suites, func(other Suite) bool { return other.Runner == suite.Runner })
	if i < 0 {
		w.Suites = append(w.Suites, suite)
		return
	}
	if slices.Compare(suite.merits(), w.Suites[i].merits()) > 0 {
		w.Suites[i].Start = suite.Start
	}
	w.Suites[i].Shows |= suite.Shows
}

// merits rank the commands: a short one that runs everything comes first.
func (s Start) merits() []int {
	isWhole, isUnit := claims.ScopeOf(s.Command) == claims.Suite, slices.Contains(words.Of(s.Command), "unit")
	return []int{score(s.Example != ""), score(isWhole), score(isUnit), score(purpose.NamesTests(s.Job)), -len(s.Command)}
}

// merits rank the workflows: the repository's main tests come first.
func (w Workflow) merits() []int {
	stem := words.Of(strings.TrimSuffix(path.Base(w.Path), path.Ext(w.Path)))
	hasUsualName := list.All(stem, words.List("ci test tests unit main build suite").Has)
	return []int{
		score(w.testsPullRequests()), score(len(w.Suites) > 0), score(hasUsualName),
		score(w.Command() != ""), score(!purpose.NamesChore(path.Base(w.Path))), score(len(w.Only) == 0), len(w.Suites),
	}
}

func score(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (w Workflow) runsTests() bool { return len(w.Suites)+len(w.Unknown) > 0 }

func (w Workflow) testsPullRequests() bool {
	return w.OnPullRequests && (w.runsTests() || len(w.Calls) > 0)
}

// Main returns the workflow that holds the repository's main tests, if one tests pull requests.
func (s Survey) Main() (Workflow, bool) {
	if len(s.Workflows) == 0 || !s.Workflows[0].testsPullRequests() {
		return Workflow{}, false
	}
	return s.Workflows[0], true
}

// Command returns the command with which the workflow starts its tests, or "" if none would work elsewhere.
func (w Workflow) Command() string {
	starts := w.Unknown
	if len(w.Suites) > 0 {
		starts = list.Map(w.Suites, func(s Suite) Start { return s.Start })
	}
	if len(starts) == 0 {
		return ""
	}
	return slices.MaxFunc(starts, func(a, b Start) int { return slices.Compare(a.merits(), b.merits()) }).Example
}

// Promising reports whether a pull request can be expected to leave results that greenproof reads.
func (s Survey) Promising() bool {
	main, found := s.Main()
	return found && len(main.Suites) > 0
}
