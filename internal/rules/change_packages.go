package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// changedPackage is a package with the change's files in it.
type changedPackage struct {
	*tool.Package
	files []string
}

// changesCode reports whether any of the files is source in the package's language.
func (p changedPackage) changesCode() bool {
	return slices.ContainsFunc(p.files, func(file string) bool { return catalog.LanguageOf(file) == p.Language })
}

// changedPackages returns the packages that hold a changed file, by folder.
func (c *Case) changedPackages() []changedPackage {
	if !c.knowsChange() {
		return nil
	}
	removed := c.removedPackageDirs()
	files := map[*tool.Package][]string{}
	for _, file := range c.Change.Paths() {
		owner := c.Workspace.Owner(file)
		if owner == nil || owner.Excluded || c.Policy.Exempt.Matches(file) || workspace.IsInert(file) ||
			slices.ContainsFunc(removed, func(dir string) bool { return slash.Within(file, dir) && !slash.Within(owner.Dir, dir) }) {
			continue
		}
		files[owner] = append(files[owner], file)
	}
	var changed []changedPackage
	for _, p := range c.Workspace.Packages {
		entry := changedPackage{p, files[p]}
		if len(entry.files) > 0 && (!p.Loose || p.Tests != tool.HasNoTests && entry.changesCode()) {
			changed = append(changed, entry)
		}
	}
	slices.SortStableFunc(changed, func(a, b changedPackage) int { return cmp.Compare(a.Dir, b.Dir) })
	return changed
}

func (c *Case) removedPackageDirs() []string {
	var dirs []string
	for _, file := range c.Change.Files {
		if (file.Status == change.Removed || file.Status == change.Renamed) && workspace.IsManifest(file.PathBefore()) {
			dirs = append(dirs, path.Dir(file.PathBefore()))
		}
	}
	return dirs
}

// packageResult is what became of one package's tests.
type packageResult struct {
	row report.Package
	// origin is the evidence that says most about it.
	origin evidence.Origin
	// doubt is a clause that says why the status is unknown.
	doubt string
}

func (c *Case) packageResult(p *tool.Package) packageResult {
	result, reached := c.resultOfExecutions(p)
	if result.row.Status == report.PackageRan || result.row.Status == report.PackageCached {
		return result
	}
	byTask, origin := c.taskStatus(p)
	if !reached && (byTask == report.PackageRan || byTask == report.PackageCached) && p.Tests != tool.HasNoTests {
		result.row.Status = byTask
		return result
	}
	result.origin = cmp.Or(result.origin, origin)
	if !reached && byTask == report.PackageUnknown {
		result.doubt = "the task runner does not say what became of its task"
	}
	result.doubt = cmp.Or(result.doubt, c.unreadTests(p.Language), c.unreadBrowserTests(p))
	switch {
	case result.row.Status == "" && (p.Tests == tool.HasNoTests || p.Tests == tool.MayHaveTests && reached):
		result.row.Status, result.doubt = report.PackageHasNoTests, ""
	case result.doubt != "":
		result.row.Status = report.PackageUnknown
	case result.row.Status == "" && (p.Tests == tool.MayHaveTests || c.Workspace.Incomplete):
		result.row.Status, result.doubt = report.PackageUnknown, "too little of the repository was read to know its tests"
	case result.row.Status == "":
		result.row.Status = report.PackageNeverStarted
	}
	return result
}

// resultOfExecutions leaves the status empty when no test of the package has an outcome.
func (c *Case) resultOfExecutions(p *tool.Package) (result packageResult, reached bool) {
	result.row = report.Package{Name: p.Title(), Dir: p.Dir}
	var total evidence.Counts
	fresh, cached, exact, pooled := false, false, true, false
	for _, f := range c.sourceRecords().footprints {
		switch f.reach(p, c.Workspace) {
		case reaches:
			counts, known := f.share(p)
			// The base comparison knows no shares, so only this row takes a package's part.
			if own, named := f.namedShare(p); named {
				counts, known = own, f.sharesAll()
			}
			ran := f.Ran() && (!known || counts.Executed() > 0) || counts.Errors > 0
			fresh, cached = fresh || ran && !f.Replayed, cached || ran && f.Replayed
			total, exact, pooled, reached = total.Plus(counts), exact && known, pooled || f.poolsSkips(), true
			result.origin = cmp.Or(result.origin, f.Origin)
		case mayReach:
			if f.Ran() {
				result.doubt = report.Code(executionTitle(*f.Execution)) + " ran tests without saying whose"
				result.origin = f.Origin
			}
		case misses:
		}
	}
	switch {
	case fresh:
		result.row.Status = report.PackageRan
	case cached:
		result.row.Status = report.PackageCached
	case total.Skipped > 0:
		result.row.Status = report.PackageSkipped
	}
	if reached && exact {
		skipped := 0
		for _, skip := range c.skipsIn(p) {
			skipped += skip.Count
		}
		result.row.Passed, result.row.Failed = report.Exactly(total.Passed), report.Exactly(total.Failed+total.Errors)
		result.row.Skipped = report.Count{N: skipped, Known: !pooled}
	}
	return result, reached
}

// skipsIn returns the groups that are known to lie in a package.
func (c *Case) skipsIn(p *tool.Package) []Skip {
	return list.Filter(c.Skips, func(skip Skip) bool {
		f := c.sourceRecords().footprintOf[skip.Execution]
		if file := sourceFileOf(f.Execution, skip.File); file != "" && f.placed() && c.Workspace.Owner(file) != nil {
			return c.Workspace.Owner(file) == p
		}
		return len(f.packages) < 2 && !f.poolsSkips() && f.reach(p, c.Workspace) == reaches
	})
}

// taskStatus returns the best that a task runner says of a package's test tasks, or "".
func (c *Case) taskStatus(p *tool.Package) (best report.PackageStatus, origin evidence.Origin) {
	order := []report.PackageStatus{"", report.PackageNeverStarted, report.PackageUnknown, report.PackageCached, report.PackageRan}
	for _, run := range c.Evidence.TaskRuns {
		var statuses []report.PackageStatus
		for _, task := range run.Tasks {
			if (p.IsCalled(task.Package()) || task.Dir == p.Dir) && isTestTask(task) {
				statuses = append(statuses, statusOfTask(task.State))
			}
		}
		if len(statuses) == 0 {
			statuses = append(statuses, unnamedTaskStatus(run, p))
		}
		for _, status := range statuses {
			if slices.Index(order, status) > slices.Index(order, best) {
				best, origin = status, run.Origin
			}
		}
	}
	return best, origin
}

func statusOfTask(state evidence.TaskState) report.PackageStatus {
	switch state {
	case evidence.TaskSucceeded:
		return report.PackageRan
	case evidence.TaskCached:
		return report.PackageCached
	case evidence.TaskNeverStarted:
		return report.PackageNeverStarted
	default:
		return report.PackageUnknown
	}
}

// unnamedTaskStatus goes by a run's scope, since a task runner may name only the tasks that fail.
func unnamedTaskStatus(run evidence.TaskRun, p *tool.Package) report.PackageStatus {
	askedForOtherWork := len(run.Targets) > 0 && !slices.ContainsFunc(run.Targets, catalog.NamesTests)
	switch {
	case p.Language != catalog.LanguageTestedBy(run.Runner) || askedForOtherWork:
		return ""
	case run.Counted && len(run.Tasks) >= run.Total, len(run.Scope) > 0 && p.Name != "" && !slices.Contains(run.Scope, p.Name):
		return report.PackageNeverStarted
	case len(run.Scope) == 0 || p.Name == "" || !run.Complete() || !slices.ContainsFunc(run.Targets, func(t string) bool { return p.Scripts[t] != "" }):
		return report.PackageUnknown
	case run.Cached == run.Total:
		return report.PackageCached
	default:
		return report.PackageRan
	}
}

// unreadTests returns a clause about tests in a language that may have run
// without leaving a result, or "".
func (c *Case) unreadTests(language *tool.Language) string {
	for _, problem := range c.Evidence.Problems {
		if problem.Kind != evidence.Unread {
			return "the evidence of " + report.Code(cmp.Or(problem.Origin.File, problem.Origin.Job.Name, "a run")) + " could not be read"
		}
	}
	for _, step := range c.sourceRecords().silentSteps {
		if slices.ContainsFunc(purpose.Parse(step.Script, step.Shell).Tests(), func(command purpose.Command) bool { return mayTestLanguage(command, language) }) {
			return report.Code(step.Title()) + " printed no result that greenproof can read"
		}
	}
	return ""
}

// mayTestLanguage reports whether a test command may run a package's own tests in this language.
func mayTestLanguage(command purpose.Command, language *tool.Language) bool {
	if runner := command.Runner(); runner != "" {
		return catalog.LanguageTestedBy(runner) == language
	}
	return !namesBrowserRunner(strings.Join(command.Program, " "))
}

// unreadBrowserTests returns a clause about a browser runner that may have run
// a package that has no other runner of its own, or "".
func (c *Case) unreadBrowserTests(p *tool.Package) string {
	if hasOwnRunner := p.Scripts["test"] != "" && !namesBrowserRunner(p.Scripts["test"]); hasOwnRunner || p.Language.Packaging.TestScript == "" {
		return ""
	}
	for _, step := range c.Evidence.Steps {
		if namesBrowserRunner(step.Action) || namesBrowserRunner(step.Script) && len(c.script(step).Tests()) > 0 {
			return report.Code(step.Title()) + " printed no result that greenproof can read"
		}
	}
	return ""
}

func namesBrowserRunner(text string) bool {
	return slices.ContainsFunc(catalog.All.Runners, func(r *tool.Runner) bool { return r.Browser && strings.Contains(text, string(r.Name)) })
}
