// Package workflow reads a GitHub Actions workflow file as far as the gate needs:
// what starts it, which jobs it has, what they wait for, and whether they run tests.
package workflow

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read/text"
)

// File is a workflow, with the local workflows and actions that it calls filled in.
// A nil *File is a workflow of which nothing is known.
type File struct {
	Header
	Jobs []*Job
}

// Dir is the folder of a repository's workflows.
const Dir = ".github/workflows"

// IsFile reports whether GitHub takes the file for a workflow.
func IsFile(name string) bool {
	return path.Dir(name) == Dir && words.List(".yml .yaml").Has(path.Ext(name))
}

// Header is what a workflow says besides its jobs.
type Header struct {
	Name string
	// RunName is set when the API gives its runs another name than the workflow's.
	RunName string `yaml:"run-name"`
	On      Triggers
}

// Title is what GitHub calls the workflow in this file.
func (h Header) Title(file string) string { return cmp.Or(strings.TrimSpace(h.Name), file) }

// Job is a job as it is declared. A matrix is one Job.
type Job struct {
	// Key is the job's key, after its callers' in a called workflow: "ci/test".
	Key   string
	Steps purpose.Steps
	// MayFail is set when continue-on-error is true, or could be for some legs.
	MayFail bool
	// OnFailure is set when the job's condition looks for a failure of others.
	OnFailure bool
	// OnEvent is set when the job's condition looks at the event, the branch or the repository.
	OnEvent bool

	needs []string
	// name matches the names that the API gives the job.
	name string
	// literal counts the characters of the name that are not expressions.
	literal int
	matcher *regexp.Regexp
}

// Loader returns another file of the repository, or nil.
type Loader func(path string) []byte

// Calls within calls may form a cycle, so both their depth and their number are bounded.
const (
	maxDepth = 3
	maxCalls = 200
)

// Parse reads a workflow file.
func Parse(data []byte, load Loader) (*File, error) {
	calls := 0
	jobs, err := parseJobs(data, func(path string) []byte {
		if calls++; calls > maxCalls {
			return nil
		}
		return load(path)
	}, maxDepth)
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		if job.matcher, err = regexp.Compile("(?s)^" + job.name + "$"); err != nil {
			return nil, err
		}
	}
	file := &File{Jobs: jobs}
	return file, decode(data, &file.Header)
}

type declaredJob struct {
	Defaults        defaults
	Name, Uses, If  string
	Needs           keys
	ContinueOnError string `yaml:"continue-on-error"`
	Steps           declaredSteps
}

type defaults struct {
	Run struct {
		Dir string `yaml:"working-directory"`
	}
}

// keys is one key or a list of them.
type keys []string

func (k *keys) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*k = keys{node.Value}
		return nil
	}
	return node.Decode((*[]string)(k))
}

func decode(data []byte, into any) error {
	utf8, err := io.ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil {
		return err
	}
	return yaml.Unmarshal(utf8, into)
}

var (
	expression = lazyre.New(`(?s)\$\{\{.*?\}\}`)
	onEvent    = lazyre.New(`\bgithub\.(?:event_name|event\.action|ref|ref_name|ref_type|repository|repository_owner)\b`)
	onFailure  = lazyre.New(`(?:^|[^!\s])\s*(?:failure|cancelled)\(\)|(?:==|,)\s*'(?:failure|cancelled)'|result\s*!=\s*'success'`)
)

func parseJobs(data []byte, load Loader, depth int) ([]*Job, error) {
	var file struct {
		Defaults defaults
		Jobs     map[string]declaredJob
	}
	if err := decode(data, &file); err != nil {
		return nil, err
	}
	if len(file.Jobs) == 0 {
		return nil, errors.New("the workflow has no jobs")
	}
	var jobs []*Job
	for _, key := range slices.Sorted(maps.Keys(file.Jobs)) {
		declared := file.Jobs[key]
		for i, step := range declared.Steps {
			declared.Steps[i].Dir = cmp.Or(step.Dir, declared.Defaults.Run.Dir, file.Defaults.Run.Dir)
		}
		name := strings.TrimSpace(cmp.Or(declared.Name, key))
		job := &Job{
			Key: key, needs: declared.Needs, Steps: expand(declared.Steps, load, depth),
			MayFail:   declared.ContinueOnError != "" && !strings.EqualFold(declared.ContinueOnError, "false"),
			OnFailure: onFailure.MatchString(declared.If), OnEvent: onEvent.MatchString(declared.If),
			name: namePattern(name), literal: len(expression.ReplaceAllString(name, "")),
		}
		if declared.Uses == "" {
			jobs = append(jobs, job)
		} else {
			jobs = append(jobs, job.call(declared.Uses, load, depth)...)
		}
	}
	return jobs, nil
}

// namePattern allows for expressions, and for the values of a matrix leg after the name.
func namePattern(name string) string {
	parts := expression.Split(name, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.TrimSpace(part))
	}
	return strings.Join(parts, ".*") + `(?: \(.*)?`
}

// call returns the jobs of the workflow that this job calls. GitHub names them
// "caller / job", and lists the caller alone when it is skipped.
func (j *Job) call(uses string, load Loader, depth int) []*Job {
	var called []*Job
	if local, ok := localPath(uses); ok && depth > 0 {
		// A workflow that cannot be read is treated like one from another repository.
		called, _ = parseJobs(load(local), load, depth-1)
	}
	if len(called) == 0 {
		j.Steps, j.name = purpose.Steps{{Uses: uses, Opaque: true}}, j.name+"(?: / .*)?"
		return []*Job{j}
	}
	for _, job := range called {
		needs := slices.Clone(j.needs)
		for _, need := range job.needs {
			needs = append(needs, j.Key+"/"+need)
		}
		job.Key, job.needs = j.Key+"/"+job.Key, needs
		job.name, job.literal = j.name+"(?: / "+job.name+")?", j.literal+job.literal
		job.OnFailure, job.OnEvent = job.OnFailure || j.OnFailure, job.OnEvent || j.OnEvent
	}
	return called
}

// Match returns the declarations that a job of this name may come from: the
// closest one, or several when the file leaves it open.
func (f *File) Match(name string) []*Job {
	if f == nil {
		return nil
	}
	var closest []*Job
	for _, job := range f.Jobs {
		switch {
		case !job.Names(name):
		case len(closest) == 0 || job.literal > closest[0].literal:
			closest = []*Job{job}
		case job.literal == closest[0].literal:
			closest = append(closest, job)
		}
	}
	return closest
}

// Names reports whether a job of this name could come from the declaration.
func (j *Job) Names(name string) bool { return j.matcher.MatchString(name) || name == j.Key }

// IsChore reports whether the job plainly runs no tests. An action that is not known is taken at the word of the job's key.
func (j *Job) IsChore() bool {
	return j.Steps.RunNoTests() || purpose.NamesChore(j.Key) && !j.Steps.Has(purpose.Tests, purpose.UnknownScript)
}

// ServesTests reports whether a job that may run tests waits for this one.
func (f *File) ServesTests(job *Job) bool {
	return slices.ContainsFunc(f.Jobs, func(other *Job) bool { return !other.IsChore() && f.Needs(other, job) })
}

// HasOwnName reports whether the declared name is more than an expression, which any name would fit.
func (j *Job) HasOwnName() bool { return j.literal > 0 }

// Needs reports whether job waits for other, directly or through further jobs.
func (f *File) Needs(job, other *Job) bool {
	reached := []*Job{job}
	for i := 0; i < len(reached); i++ {
		for _, next := range f.Jobs {
			needed := slices.ContainsFunc(reached[i].needs, func(key string) bool {
				return next.Key == key || strings.HasPrefix(next.Key, key+"/")
			})
			if needed && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached[1:], other)
}

// OnlyGates reports whether every job is known to be greenproof's own.
func (f *File) OnlyGates() bool { return f.every(func(job *Job) bool { return job.Steps.OnlyGate() }) }

// RunsNoTests reports whether no job could run a test.
func (f *File) RunsNoTests() bool {
	return f.every(func(job *Job) bool { return job.Steps.RunNoTests() })
}

// Has reports whether any job has a step of one of these kinds.
func (f *File) Has(kinds ...purpose.Kind) bool {
	return f != nil && slices.ContainsFunc(f.Jobs, func(job *Job) bool { return job.Steps.Has(kinds...) })
}

// WaitsForChecks reports whether a job waits for every check of the commit, and so for greenproof's.
func (f *File) WaitsForChecks() bool {
	return f != nil && slices.ContainsFunc(f.Jobs, func(job *Job) bool { return job.Steps.WaitsForChecks() })
}

// IsChore is RunsNoTests, with an action that is not known taken at the word of the file's name.
func (f *File) IsChore(name string) bool {
	return f.RunsNoTests() || f != nil && purpose.NamesChore(path.Base(name)) && !f.Has(purpose.Tests, purpose.UnknownScript)
}

func (f *File) every(holds func(*Job) bool) bool {
	return f != nil && !slices.ContainsFunc(f.Jobs, func(job *Job) bool { return !holds(job) })
}

var pullRequestCode = lazyre.New(`pull_request\.(?:head\.(?:sha|ref)|merge_commit_sha)|head_ref|refs/pull/`)

// ChecksOutPullRequest reports whether a step asks for the pull request's code.
// Under pull_request_target a workflow otherwise gets the base branch's.
func (f *File) ChecksOutPullRequest() bool {
	return f != nil && slices.ContainsFunc(f.Jobs, func(job *Job) bool {
		return slices.ContainsFunc(job.Steps, func(step purpose.Step) bool {
			return pullRequestCode.MatchString(step.With["ref"]) || strings.Contains(step.Run, "gh pr checkout")
		})
	})
}

// Unreadable stands for a file that cannot be parsed. Any job may come from it, and do anything.
func Unreadable() *File {
	return &File{Jobs: []*Job{{Steps: purpose.Steps{{Opaque: true}}, matcher: regexp.MustCompile("")}}}
}
