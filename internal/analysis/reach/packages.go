package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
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

// ChangedPackage is a package with the change's files in it.
type ChangedPackage struct {
	*tool.Package
	files []string
}

// ChangesCode reports whether any of the files is source in the package's language.
func (p ChangedPackage) ChangesCode() bool {
	return slices.ContainsFunc(p.files, func(file string) bool { return catalog.LanguageOf(file) == p.Language })
}

// Packages returns the packages that hold a changed file, by folder.
func (c *Change) Packages() []ChangedPackage {
	if !c.KnowsChange() {
		return nil
	}
	removed := c.removedPackageDirs()
	files := map[*tool.Package][]string{}
	for _, file := range c.Change.Paths() {
		owner := c.Workspace.Owner(file)
		if owner == nil || owner.Excluded || c.Policy.Exempt.Matches(file) || workspace.IsInert(file) ||
			slices.ContainsFunc(slash.Ancestry(path.Dir(file)), func(dir string) bool { return removed[dir] && !slash.Within(owner.Dir, dir) }) {
			continue
		}
		files[owner] = append(files[owner], file)
	}
	var changed []ChangedPackage
	for _, p := range c.Workspace.Packages {
		entry := ChangedPackage{p, files[p]}
		if len(entry.files) > 0 && (!p.Loose || p.Tests != tool.HasNoTests && entry.ChangesCode()) {
			changed = append(changed, entry)
		}
	}
	slices.SortStableFunc(changed, func(a, b ChangedPackage) int { return cmp.Compare(a.Dir, b.Dir) })
	return changed
}

func (c *Change) removedPackageDirs() map[string]bool {
	dirs := map[string]bool{}
	for _, file := range c.Change.Files {
		if (file.Status == change.Removed || file.Status == change.Renamed) && workspace.IsManifest(file.PathBefore()) {
			dirs[path.Dir(file.PathBefore())] = true
		}
	}
	return dirs
}

// PackageResult is what became of one package's tests.
type PackageResult struct {
	Row report.Package
	// Origin is the evidence that says most about it.
	Origin evidence.Origin
	// Doubt is a clause that says why the status is unknown.
	Doubt string
}

// bestLast orders the statuses by how much they say for a package.
var bestLast = []report.PackageStatus{
	"", report.PackageHasNoTests, report.PackageNeverStarted, report.PackageSkipped, report.PackageUnknown, report.PackageCached, report.PackageRan,
}

func isBetter(a, b report.PackageStatus) bool {
	return slices.Index(bestLast, a) > slices.Index(bestLast, b)
}

// ResultOf says whether a package's tests ran, be they its own or those of a package that tests it.
func (c *Change) ResultOf(p *tool.Package) PackageResult {
	best := c.ownResult(p)
	for _, tester := range p.TestedBy {
		if other := c.ownResult(tester); isBetter(other.Row.Status, best.Row.Status) {
			best = other
		}
	}
	best.Row.Name, best.Row.Dir = p.Title(), p.Dir
	return best
}

// ownResult goes by the executions or else by the package's task.
func (c *Change) ownResult(p *tool.Package) PackageResult {
	result, reached := c.resultOfExecutions(p)
	if result.Row.Status == report.PackageRan || result.Row.Status == report.PackageCached {
		return result
	}
	byTask, origin := c.TaskStatus(p)
	if !reached && (byTask == report.PackageRan || byTask == report.PackageCached) && p.Tests != tool.HasNoTests {
		result.Row.Status = byTask
		return result
	}
	result.Origin = cmp.Or(result.Origin, origin)
	if !reached && byTask == report.PackageUnknown {
		result.Doubt = "the task runner does not say what became of its task"
	}
	result.Doubt = cmp.Or(result.Doubt, c.UnreadTests(p.Language), c.unreadBrowserTests(p))
	switch {
	case result.Row.Status == "" && (p.Tests == tool.HasNoTests || p.Tests == tool.MayHaveTests && reached):
		result.Row.Status, result.Doubt = report.PackageHasNoTests, ""
	case result.Doubt != "":
		result.Row.Status = report.PackageUnknown
	case result.Row.Status == "" && (p.Tests == tool.MayHaveTests || c.Workspace.Incomplete):
		result.Row.Status, result.Doubt = report.PackageUnknown, "too little of the repository was read to know its tests"
	case result.Row.Status == "":
		result.Row.Status = report.PackageNeverStarted
	}
	return result
}

// resultOfExecutions leaves the status empty when no test of the package has an outcome.
func (c *Change) resultOfExecutions(p *tool.Package) (result PackageResult, reached bool) {
	result.Row = report.Package{Name: p.Title(), Dir: p.Dir}
	var total evidence.Counts
	var doubtful *evidence.Execution
	fresh, cached, exact, pooled := false, false, true, false
	for f := range c.Records().runsNear(p) {
		switch f.reaches(p, c.Workspace) {
		case collected:
			counts, known := f.share(p)
			// The base comparison knows no shares, so only this row takes a package's part.
			if own, named := f.namedShare(p); named {
				counts, known = own, f.sharesAll
			}
			ran := f.Ran() && (!known || counts.Executed() > 0) || counts.Errors > 0
			if ran {
				fresh, cached = fresh || !f.Replayed, cached || f.Replayed
			}
			total, exact, pooled, reached = total.Plus(counts), exact && known, pooled || f.poolsSkips(), true
			result.Origin = cmp.Or(result.Origin, f.Origin)
		case mayHaveCollected:
			if f.Ran() {
				doubtful, result.Origin = f.Execution, f.Origin
			}
		case notCollected:
		}
	}
	if doubtful != nil {
		result.Doubt = report.Code(doubtful.Title()) + " ran tests without saying whose"
	}
	switch {
	case fresh:
		result.Row.Status = report.PackageRan
	case cached:
		result.Row.Status = report.PackageCached
	case total.Skipped > 0:
		result.Row.Status = report.PackageSkipped
	}
	if reached && exact {
		skipped := 0
		for _, skip := range c.SkipsIn(p) {
			skipped += skip.Count
		}
		result.Row.Passed, result.Row.Failed = report.Exactly(total.Passed), report.Exactly(total.Failed+total.Errors)
		result.Row.Skipped = report.Count{N: skipped, Known: !pooled}
	}
	return result, reached
}

// SkipsIn returns the groups that are known to lie in a package.
func (c *Change) SkipsIn(p *tool.Package) []analysis.Skip {
	records := c.Records()
	found := slices.Clone(records.skipsByOwner[p])
	for f := range records.runsNear(p) {
		if unplaced := records.unplacedSkips[f.Execution]; len(unplaced) > 0 && len(f.packages) < 2 && !f.poolsSkips() && f.reaches(p, c.Workspace) == collected {
			found = append(found, unplaced...)
		}
	}
	slices.Sort(found)
	return list.Map(found, func(i int) analysis.Skip { return c.Skips[i] })
}

// MayHaveTested reports whether any tests ran that may be in this language.
func (c *Change) MayHaveTested(language *tool.Language) bool {
	return slices.ContainsFunc(c.Records().placedRuns, func(f PlacedRun) bool { return f.Ran() && !f.cannotTest(language) })
}

// UnreadTests returns a clause about tests in a language that may have run
// without leaving a result, or "".
func (c *Change) UnreadTests(language *tool.Language) string {
	for _, problem := range c.Evidence.Problems {
		if problem.Kind != evidence.Unread {
			return "the evidence of " + report.Code(cmp.Or(problem.Origin.File, problem.Origin.Job.Name, "a run")) + " could not be read"
		}
	}
	for _, step := range c.Records().silentSteps {
		if slices.ContainsFunc(c.Script(step).Tests(), func(command purpose.Command) bool { return mayTestLanguage(command, language) }) {
			return report.Code(step.Title()) + " printed no result that greenproof can read"
		}
	}
	return ""
}

// mayTestLanguage reports whether a test command may run a package's own tests in this language.
func mayTestLanguage(command purpose.Command, language *tool.Language) bool {
	if runner := command.Runner(); runner != "" && !catalog.Runner(runner).Browser {
		return catalog.LanguageTestedBy(runner) == language || catalog.Runner(runner).Language == nil
	}
	return !namesBrowserRunner(strings.Join(command.Program, " "))
}

// unreadBrowserTests returns a clause about a browser runner that may have run
// a package that has no other runner of its own, or "".
func (c *Change) unreadBrowserTests(p *tool.Package) string {
	if hasOwnRunner := p.Scripts["test"] != "" && !namesBrowserRunner(p.Scripts["test"]); hasOwnRunner || p.Language.Packaging.TestScript == "" {
		return ""
	}
	for _, step := range c.Evidence.Steps {
		if namesBrowserRunner(step.Action) || namesBrowserRunner(step.Script) && len(c.Script(step).Tests()) > 0 {
			return report.Code(step.Title()) + " tests a running application, which may be this package"
		}
	}
	return ""
}

func namesBrowserRunner(text string) bool {
	return slices.ContainsFunc(catalog.All.Runners, func(r *tool.Runner) bool { return r.Browser && strings.Contains(text, string(r.Name)) })
}

// BuildConstraint returns the switch that holds back every test file of a folder's package, or "".
func (c *Change) BuildConstraint(p *tool.Package) string {
	files := c.Records().filesByOwner[p]
	if len(files) == 0 || !p.Language.ByFolder() || slices.ContainsFunc(files, func(r *TestFile) bool { return len(r.Skips) == 0 }) {
		return ""
	}
	return files[0].Skips[0].Text
}
