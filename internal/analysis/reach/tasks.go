package reach

import (
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// indexedTasks is a task run whose test tasks can be looked up.
type indexedTasks struct {
	evidence.TaskRun
	language      *tool.Language
	byName, byDir map[string][]evidence.Task
	// packageOf holds the package of every task, by its id.
	packageOf map[string]string
	inScope   map[string]bool
	complete  bool
}

func (c *Change) indexTasks(run evidence.TaskRun) indexedTasks {
	x := indexedTasks{
		TaskRun: run, language: catalog.LanguageTestedBy(run.Runner), complete: run.Complete(),
		byName: map[string][]evidence.Task{}, byDir: map[string][]evidence.Task{}, packageOf: map[string]string{}, inScope: map[string]bool{},
	}
	for _, task := range run.Tasks {
		x.packageOf[task.ID] = task.Package()
		if analysis.IsTestTask(task) {
			x.byName[task.Package()], x.byDir[task.Dir] = append(x.byName[task.Package()], task), append(x.byDir[task.Dir], task)
		}
	}
	delete(x.byName, "")
	for _, name := range run.Scope {
		x.inScope[name] = true
	}
	return x
}

func (r *Records) packageOfTask(id string) string {
	for _, run := range r.taskRuns {
		if name, known := run.packageOf[id]; known {
			return name
		}
	}
	return evidence.Task{ID: id}.Package()
}

// of returns the test tasks that carry the package's name or folder.
func (x indexedTasks) of(p *tool.Package) []evidence.Task {
	tasks := slices.Concat(x.byDir[p.Dir], x.byName[p.Name])
	for _, alias := range p.Aliases {
		tasks = append(tasks, x.byName[alias]...)
	}
	return tasks
}

// TaskStatus returns the best that a task runner says of a package's test tasks, or "".
func (c *Change) TaskStatus(p *tool.Package) (best report.PackageStatus, origin evidence.Origin) {
	for _, run := range c.Records().taskRuns {
		var statuses []report.PackageStatus
		for _, task := range c.tasksOf(run, p) {
			statuses = append(statuses, statusOfTask(task.State))
		}
		if len(statuses) == 0 {
			statuses = append(statuses, c.unnamedTaskStatus(run, p))
		}
		for _, status := range statuses {
			if isBetter(status, best) {
				best, origin = status, run.Origin
			}
		}
	}
	return best, origin
}

// tasksOf returns the test tasks that may have run the package's tests. Another language's task
// runner may have a namesake, so its task counts only as a script in the package's folder.
func (c *Change) tasksOf(run indexedTasks, p *tool.Package) []evidence.Task {
	var tasks []evidence.Task
	switch {
	case run.language == tool.Unknown || run.language == p.Language:
		tasks = run.of(p)
	case run.language.Packaging.TestScript != "":
		for _, neighbour := range c.Workspace.At(p.Dir) {
			if neighbour.Language == run.language {
				tasks = run.of(neighbour)
			}
		}
	}
	return slices.DeleteFunc(tasks, func(task evidence.Task) bool {
		shown := c.Records().taskLanguages[task.ID]
		return len(shown) > 0 && !shown[p.Language] && !shown[tool.Unknown]
	})
}

func statusOfTask(state evidence.TaskState) report.PackageStatus {
	switch {
	case state == evidence.TaskSucceeded:
		return report.PackageRan
	case state == evidence.TaskCached:
		return report.PackageCached
	case state == evidence.TaskNeverStarted || state.LeftOut():
		return report.PackageNeverStarted
	default:
		return report.PackageUnknown
	}
}

// unnamedTaskStatus goes by a run's scope, since a task runner may name only the tasks that fail.
func (c *Change) unnamedTaskStatus(run indexedTasks, p *tool.Package) report.PackageStatus {
	askedForOtherWork := len(run.Targets) > 0 && !slices.ContainsFunc(run.Targets, catalog.NamesTests)
	switch {
	case p.Language != run.language || askedForOtherWork:
		return ""
	case p.Name == "" && len(c.strangers(p.Language).tasks) > 0:
		return report.PackageUnknown
	case run.namesEveryTask(), len(run.Scope) > 0 && p.Name != "" && !run.inScope[p.Name]:
		return report.PackageNeverStarted
	case len(run.Scope) == 0 || p.Name == "" || !run.complete || !slices.ContainsFunc(run.Targets, func(t string) bool { return p.Scripts[t] != "" }):
		return report.PackageUnknown
	case run.Cached == run.Total:
		return report.PackageCached
	default:
		return report.PackageRan
	}
}

func (x indexedTasks) namesEveryTask() bool { return x.Counted && len(x.Tasks) >= x.Total }
