package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/cli/scaffold"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// push is the CI of one push to a pull request, whose base commit ran the same.
type push struct {
	workflows, jobs int
	// redEarly fails one job of the workflow that ends first. uploads has each job upload its report.
	redEarly, uploads bool
	// together ends all workflows before the gate has a runner, rather than one by one.
	together bool
}

// benchPush counts the requests of whole pushes, from the first event to the last.
func benchPush(b *bench) error {
	for _, c := range []struct {
		name string
		push
		target float64
	}{
		{"6 workflows of 5 jobs, green", push{workflows: 6, jobs: 5}, 110},
		{"the same, ending together", push{workflows: 6, jobs: 5, together: true}, 150},
		{"one job red early, JUnit uploaded", push{workflows: 6, jobs: 5, redEarly: true, uploads: true}, 150},
		{"one workflow of 256 jobs", push{workflows: 1, jobs: 256}, 50},
	} {
		fmt.Fprintln(os.Stderr, "pushing:", c.name)
		l, stop, err := c.begin(b)
		if err == nil {
			err = l.live()
			b.atMost(c.name+": requests", float64(l.Quota()), c.target)
			if err == nil && c.push == (push{workflows: 6, jobs: 5}) {
				err = l.aftermath()
			}
			stop()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// life is a push as it goes on.
type life struct {
	push
	*actions
	pull *fakehub.Pull
	head string
	runs []*fakehub.Run
}

func (p push) begin(b *bench) (*life, func(), error) {
	files := fakehub.Files{
		"pyproject.toml": "[project]\nname = \"cart\"\n", "cart.py": "TOTAL = 1\n", "tests/test_cart.py": "def test_total():\n    assert total() == 1\n",
	}
	for w := range p.workflows {
		files[fmt.Sprintf("%s/ci-%d.yml", workflow.Dir, w)] = fmt.Sprintf("name: CI %d\non: {pull_request: , push: {branches: [main]}}\njobs: {test: {steps: [run: pytest]}}", w)
	}
	l := &life{push: p, actions: &actions{Hub: fakehub.New(), bench: b}}
	if err := l.adopt(files); err != nil {
		return nil, nil, err
	}
	base := l.Push("main", files)
	for w := range p.workflows {
		l.addRun(base, "push", w, fakehub.Success)
	}
	l.head = l.Push("fix", fakehub.Files{"cart.py": "TOTAL = 2\n", "tests/test_cart.py": "def test_total():\n    assert total() == 2\n"})
	l.pull = l.OpenPull(fakehub.Pull{Branch: "fix"})
	var stop func()
	var err error
	l.apiURL, stop, err = l.Listen()
	return l, stop, err
}

// adopt adds the workflow and the policy that init writes.
func (l *life) adopt(files fakehub.Files) error {
	dir, err := os.MkdirTemp(l.bench.dir, "repository")
	if err != nil {
		return err
	}
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		return err
	}
	result, err := scaffold.Init(dir, "OWNER/greenproof@main")
	for _, file := range result.Files {
		content, readErr := os.ReadFile(filepath.Join(dir, file.Path))
		files[file.Path], err = string(content), errors.Join(err, readErr)
	}
	return errors.Join(err, yaml.Unmarshal([]byte(files[gateFile]), &l.workflow))
}

func (l *life) addRun(sha, event string, w int, state fakehub.State) *fakehub.Run {
	return l.AddRun(fakehub.Run{SHA: sha, Event: event, Workflow: fmt.Sprintf("ci-%d.yml", w), Name: fmt.Sprint("CI ", w), Jobs: l.jobsIn(state)})
}

func (p push) jobsIn(state fakehub.State) (jobs []fakehub.Job) {
	for leg := range p.jobs {
		output, result := "tests/test_cart.py .  [100%]\n\n===== 1 passed in 0.52s =====\n", ""
		red := state == fakehub.Failure && leg == 0
		if red {
			output, result = "tests/test_cart.py F  [100%]\n\n===== 1 failed in 0.52s =====\n", "<failure/>"
		}
		job := fakehub.ScriptJob(fmt.Sprintf("test (%d)", leg), "pytest", "===== test session starts =====\ncollected 1 item\n\n"+output)
		switch {
		case red:
			job = job.Failing()
		case state == fakehub.InProgress:
			job = job.In(state)
		}
		if p.uploads && state != fakehub.InProgress {
			job = job.Uploading(fmt.Sprint("junit-", leg), fakehub.Files{
				"junit.xml": `<testsuite name="pytest" tests="1"><testcase classname="tests.test_cart" name="test_total">` + result + `</testcase></testsuite>`,
			})
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// live plays every event of the push.
func (l *life) live() error {
	// The gate's own run for the pull request is among the commit's.
	own := fakehub.Job{Name: "gate", Steps: []fakehub.Step{{Uses: "OWNER/greenproof@main"}}}
	l.AddRun(fakehub.Run{ID: 1, SHA: l.head, Workflow: path.Base(gateFile), Jobs: []fakehub.Job{own}})
	errs := []error{l.deliver("pull_request", pullEvent("synchronize", l.pull, l.head))}
	for w := range l.workflows {
		run := l.addRun(l.head, "pull_request", w, fakehub.InProgress)
		l.runs = append(l.runs, run)
		errs = append(errs, l.deliver("workflow_run", runEvent("requested", run)), l.deliver("workflow_run", runEvent("in_progress", run)))
	}
	errs = append(errs, l.drain())
	want := "success"
	for w, run := range l.runs {
		state := fakehub.Success
		if l.redEarly && w == 0 {
			state, want = fakehub.Failure, "failure"
		}
		l.UpdateJobs(run, l.jobsIn(state)...)
		if errs = append(errs, l.deliver("workflow_run", runEvent("completed", run))); !l.together {
			errs = append(errs, l.drain())
		}
	}
	return errors.Join(append(errs, l.drain(), l.wantStatus(want))...)
}

func (l *life) wantStatus(want string) error {
	if got := l.Status(l.head); got.State != want {
		return fmt.Errorf("the status is %+v, not %s", got, want)
	}
	return nil
}

// aftermath records single jobs of a green push, and of what may follow it.
func (l *life) aftermath() error {
	b, last := l.bench, func() float64 { return float64(l.costs[len(l.costs)-1]) }
	b.atMost("  gate jobs of that push", float64(len(l.costs)), 7)
	b.atMost("  its dearest job that can only say pending: requests", float64(slices.Max(l.costs[:len(l.costs)-1])), 6)
	err := errors.Join(l.deliver("pull_request", pullEvent("labeled", l.pull, l.head)), l.drain(), l.wantStatus("success"))
	b.atMost("  a label after green: requests", last(), 50)
	l.Push("fix", fakehub.Files{"cart.py": "TOTAL = 3\n"})
	err = errors.Join(err, l.deliver("workflow_run", runEvent("completed", l.runs[0])), l.drain())
	b.atMost("  an event of a superseded commit: requests", last(), 4)
	return err
}
