package reach

import (
	"cmp"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// strangers are the names in the evidence that no package is known by, since its manifest
// was not read. Each can be the name of one package at most.
type strangers struct {
	// tasks holds the packages of test tasks that started, and all the others too.
	tasks, all map[string]bool
	// countless is set when a task runner may have run packages that it does not name.
	countless bool
	origin    evidence.Origin
}

func (c *Change) strangers(language *tool.Language) *strangers {
	records := c.Records()
	if s := records.strangers[language]; s != nil {
		return s
	}
	s := &strangers{tasks: map[string]bool{}, all: map[string]bool{}}
	records.strangers[language] = s
	known := map[string]bool{"": true, evidence.RootPackage: true}
	for _, f := range records.placedRuns {
		if f.cannotTest(language) {
			continue
		}
		known[f.Owner()] = known[f.Owner()] || c.isAtHome(f, language)
		if f.Ran() {
			s.all[f.Owner()], s.origin = true, cmp.Or(s.origin, f.Origin)
		}
		for name := range f.shares {
			s.all[name] = true
		}
	}
	for _, run := range records.taskRuns {
		if run.language == tool.Unknown || run.language == language {
			s.addTasks(run, known)
		}
	}
	isKnown := func(name string, _ bool) bool { return known[name] || records.known[packageName{name, language}] }
	maps.Copy(s.all, s.tasks)
	maps.DeleteFunc(s.tasks, isKnown)
	maps.DeleteFunc(s.all, isKnown)
	return s
}

// isAtHome reports whether an execution's folder or files tell which one package it tested.
func (c *Change) isAtHome(f PlacedRun, language *tool.Language) bool {
	inPackage := func(p *tool.Package) bool { return p.Language == language && p.Dir != "." && !p.Loose }
	return len(f.packages) == 1 || f.placed() && f.runner.Unit == tool.ByFile && slices.ContainsFunc(c.Workspace.At(f.Dir), inPackage)
}

func (s *strangers) addTasks(run indexedTasks, known map[string]bool) {
	for name, tasks := range run.byName {
		known[name] = known[name] || tasks[0].Dir != ""
		if slices.ContainsFunc(tasks, func(task evidence.Task) bool { return task.State != evidence.TaskNeverStarted && !task.State.LeftOut() }) {
			s.tasks[name], s.origin = true, run.Origin
		}
	}
	mayTest := len(run.Targets) == 0 || slices.ContainsFunc(run.Targets, catalog.NamesTests)
	if mayTest && !run.namesEveryTask() {
		maps.Copy(s.all, run.inScope)
		s.countless, s.origin = s.countless || len(run.Scope) == 0, run.Origin
	}
}

// Shortfall is a number of packages that have tests, and the smaller number of names under which they can have run.
type Shortfall struct {
	Packages, Names int
	Origin          evidence.Origin
}

// Shortfalls counts, for each language, the packages of unknown status whose manifests were not read.
func (c *Change) Shortfalls(doubtful []*tool.Package) []Shortfall {
	var found []Shortfall
	for _, language := range catalog.Packaged {
		nameless := list.Filter(doubtful, func(p *tool.Package) bool {
			return p.Language == language && p.Name == "" && p.Tests == tool.HasTests && len(p.TestedBy) == 0 && c.unreadBrowserTests(p) == ""
		})
		if len(nameless) == 0 || language.Packaging.Anonymous || c.UnreadTests(language) != "" {
			continue
		}
		s := c.strangers(language)
		if len(s.all) < len(nameless) && !s.countless && !slices.ContainsFunc(c.Records().placedRuns, func(f PlacedRun) bool { return c.mayCoverSeveral(f, nameless) }) {
			found = append(found, Shortfall{Packages: len(nameless), Names: len(s.all), Origin: s.origin})
		}
	}
	return found
}

// mayCoverSeveral reports whether an execution may have run some of the packages without a name for each.
func (c *Change) mayCoverSeveral(f PlacedRun, packages []*tool.Package) bool {
	language := packages[0].Language
	oneNameEach := f.Owner() != "" && f.Owner() != evidence.RootPackage && !f.namesVaguely() && (!f.placed() || f.runner.Unit != tool.ByFile)
	if len(f.Shares) > 0 {
		oneNameEach = f.sharesAll && f.runner.Unit != tool.ByProgram
	}
	if !f.Ran() || oneNameEach || c.isAtHome(f, language) {
		return false
	}
	return slices.ContainsFunc(packages, func(p *tool.Package) bool { return f.reaches(p, c.Workspace) == mayHaveCollected })
}
