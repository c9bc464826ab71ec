package collect

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// maxUnstarted bounds the workflow files without a run that one check reads.
const maxUnstarted = 40

// registration is how long GitHub may take to list a run. It documents no bound.
const registration = time.Minute

// forecast is what the workflow files say of the workflows that had no run when it was made.
type forecast struct {
	unstarted []analysis.AbsentWorkflow
	// complete is set when the triggers of every workflow were understood, and some may run tests.
	complete bool
	// blind is set when the repository shows no workflow at all, not even the gate's. They then come from elsewhere.
	blind bool
}

// expect reads the workflows that have no run, and holds their triggers against the commit.
func (c *collector) expect(ctx context.Context, runs []run) (*forecast, error) {
	occasion, known := c.occasion()
	if !known {
		return &forecast{}, nil
	}
	found, complete, err := c.workflowFiles(ctx)
	if err != nil || len(found) == 0 {
		return &forecast{blind: true}, err
	}
	files := list.Filter(found, func(file workflowVersions) bool {
		return len(file.refs) > 0 && file.path != c.Self.Workflow && !c.head.hasRegistered(file.path)
	})
	outlooks, err := concurrently(ctx, files[:min(len(files), maxUnstarted)], func(ctx context.Context, file workflowVersions) (outlook, error) {
		return c.outlookOf(ctx, file, occasion)
	})
	if err != nil {
		return nil, err
	}
	tests := len(c.head.ofBaseBranch) > 0 || slices.ContainsFunc(runs, mayTest) || slices.ContainsFunc(outlooks, func(o outlook) bool { return o.tests })
	f := &forecast{complete: complete && tests && len(files) <= maxUnstarted}
	for _, o := range outlooks {
		f.complete = f.complete && !o.unknown
		if o.Outlook >= analysis.Possible || o.Cause != "" {
			f.unstarted = append(f.unstarted, o.AbsentWorkflow)
		}
	}
	return f, c.leaveOutDisabled(ctx, f)
}

func mayTest(r run) bool { return r.opened && !r.noTests }

// occasion reports false when it is not known how the commit came about. Today's
// workflows also say nothing of a pull request that is over.
func (c *collector) occasion() (o workflow.Occasion, known bool) {
	o.Cut = true
	if changed := c.facts.Change; changed != nil {
		o.Paths, o.Cut = changed.Paths(), changed.Truncated
	}
	switch pull := c.target.Pull; {
	case pull != nil:
		o.Bases = slices.Compact([]string{c.target.BaseBranch, pull.BaseBranch})
		if strings.EqualFold(pull.HeadRepo, c.client.Repo()) {
			o.Pushed = pull.HeadBranch
		}
		commits := c.facts.PullRequest.Commits
		if i := slices.IndexFunc(commits, func(commit analysis.PullCommit) bool { return commit.SHA == c.target.SHA }); i >= 0 {
			o.Message = commits[i].Message
		}
		return o, pull.Open
	case c.target.GroupBase != "":
		o.Queue, o.Pushed = c.target.BaseBranch, "gh-readonly-queue/"+c.target.BaseBranch+"/pr"
	default:
		if i := slices.IndexFunc(c.head.registered, func(r github.Run) bool { return r.Event == "push" }); i >= 0 {
			o.Pushed = c.head.registered[i].Branch
		}
	}
	return o, o.Pushed != ""
}

// workflowVersions is a workflow file with the refs that GitHub may have taken it from.
type workflowVersions struct {
	path string
	refs []string
	// doubtful is set when one of the places that GitHub may have looked at lacks it.
	doubtful bool
}

// workflowFiles lists the workflows. A pull_request run comes from
// a merge with the base branch as it then was, which may since have moved on.
func (c *collector) workflowFiles(ctx context.Context) (files []workflowVersions, complete bool, err error) {
	refs := []string{c.target.SHA}
	if c.isBehind() {
		refs = append(refs, c.target.mergesInto())
	}
	found := map[string][]string{}
	complete = true
	for _, ref := range refs {
		paths, whole, err := c.files.At(ref).Paths(ctx)
		if err != nil {
			return nil, false, err
		}
		complete = complete && whole
		for _, file := range list.Filter(paths, workflow.IsFile) {
			found[file] = append(found[file], ref)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(found)) {
		versions := workflowVersions{file, found[file], len(found[file]) < len(refs)}
		if c.changes(file) {
			versions.refs, versions.doubtful = list.Filter(versions.refs, func(ref string) bool { return ref == c.target.SHA }), false
		}
		files = append(files, versions)
	}
	return files, complete, nil
}

// isBehind reports whether the base branch has commits that the pull request lacks.
func (c *collector) isBehind() bool {
	return c.target.Pull != nil && c.facts.Change != nil && c.facts.Change.Base != c.target.Pull.BaseSHA
}

func (c *collector) changes(file string) bool {
	return c.facts.Change != nil && slices.Contains(c.facts.Change.Paths(), file)
}

// outlook is what one workflow's file says.
type outlook struct {
	analysis.AbsentWorkflow
	tests, unknown bool
}

// outlookOf is only sure where all versions of the file agree.
func (c *collector) outlookOf(ctx context.Context, versions workflowVersions, occasion workflow.Occasion) (best outlook, err error) {
	sure := !versions.doubtful
	for i, ref := range versions.refs {
		file, err := c.head.files.listed(ctx, fileAt{versions.path, ref})
		if err != nil {
			return outlook{}, err
		}
		o := c.outlookOfFile(versions.path, file, occasion)
		sure = sure && o.Outlook == analysis.Due
		if i == 0 || o.Outlook > best.Outlook {
			best = o
		}
	}
	if !sure {
		best.Outlook = min(best.Outlook, analysis.Possible)
	}
	return best, nil
}

const testsBaseBranch = "under `pull_request_target` it checks out the base branch, not the change"

func (c *collector) outlookOfFile(name string, file *workflow.File, occasion workflow.Occasion) outlook {
	if file == nil {
		return outlook{unknown: true}
	}
	as := github.Run{Path: name, Name: file.Title(name)}
	required := c.head.requiresRun(as)
	if !required && (c.head.ignoresRun(as) || file.IsChore(name)) {
		return outlook{}
	}
	if len(file.On) == 0 {
		return outlook{unknown: true}
	}
	f := file.On.Forecast(occasion)
	o := outlook{AbsentWorkflow: analysis.AbsentWorkflow{Path: name, Name: as.Name, Cause: f.Obstacle}, tests: true}
	// A release or a deployment often has a script of its own, which says nothing of tests.
	showsTests := file.Has(purpose.Tests) || file.Has(purpose.UnknownScript) && !purpose.NamesChore(path.Base(name))
	switch {
	case f.ByPaths:
		o.Outlook = analysis.LeftOutByPaths
	case f.Chance == workflow.Never:
	case f.Event == "pull_request_target" && !file.ChecksOutPullRequest() && !required:
		o.Cause = testsBaseBranch
	case f.Chance == workflow.Surely && (showsTests || required):
		o.Outlook = analysis.Due
	default:
		o.Outlook = analysis.Possible
	}
	if o.Outlook >= analysis.Possible && f.Event == "pull_request" && c.target.Pull.Conflicts {
		o.Cause = "the pull request has a merge conflict, and GitHub starts no `pull_request` run until it is resolved"
	}
	return o
}

func (c *collector) leaveOutDisabled(ctx context.Context, f *forecast) error {
	if !slices.ContainsFunc(f.unstarted, func(w analysis.AbsentWorkflow) bool { return w.Outlook >= analysis.Possible }) {
		return nil
	}
	disabled, err := c.client.DisabledWorkflows(ctx)
	for i, w := range f.unstarted {
		if slices.Contains(disabled, w.Path) {
			f.unstarted[i].Outlook, f.unstarted[i].Cause = analysis.LeftOut, "it is disabled"
		}
	}
	// Without the list they stay expected, which passes nothing.
	if github.Refused(err) {
		return nil
	}
	return err
}

// runFacts holds the forecast against the runs that have registered by now.
func (c *collector) runFacts(runs []run) analysis.RunFacts {
	facts := analysis.RunFacts{Unheard: c.facts.Unheard}
	if c.forecast == nil {
		return facts
	}
	facts.TriggersKnown = c.forecast.complete
	// Runs register together, so beside an older test run a mere possibility is over.
	settled := slices.ContainsFunc(runs, mayTest) && !c.hasYoung(runs, registration)
	facts.Absent = list.Filter(c.forecast.unstarted, func(w analysis.AbsentWorkflow) bool {
		return !c.head.hasRegistered(w.Path) && (w.Outlook != analysis.Possible || !settled)
	})
	for _, r := range c.head.ofBaseBranch {
		facts.Absent = append(facts.Absent, analysis.AbsentWorkflow{Path: r.Path, Name: r.Name, Cause: testsBaseBranch})
	}
	return facts
}

func (c *collector) hasYoung(runs []run, age time.Duration) bool {
	return slices.ContainsFunc(runs, func(r run) bool { return c.Now().Sub(r.Created).Abs() < age })
}
