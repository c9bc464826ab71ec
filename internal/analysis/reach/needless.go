package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// TouchesNoTestedPackage reports whether the change is known to lie outside
// every package that has tests.
func (c *Change) TouchesNoTestedPackage() bool {
	if !c.KnowsChange() || c.Change.Truncated || len(c.Change.Files) == 0 {
		return false
	}
	weighed, choosers := c.toolWeighedChange(), c.languagesWithNoTaskChosen()
	// A path filter is the team's word on which files need its tests.
	filtered := len(c.AbsentWith(analysis.LeftOutByPaths)) > 0
	return list.All(c.Change.Files, func(file change.File) bool {
		onlyBumps := slices.ContainsFunc(choosers, func(language *tool.Language) bool { return c.bumpsDependencies(file, language) })
		return onlyBumps || list.All([]string{file.Path, file.PathBefore()}, func(name string) bool {
			shared := c.Workspace.IsSharedSetting(name) || c.Workspace.LockedBy(name) != nil && path.Dir(name) != "."
			excused := weighed && shared || filtered && c.Workspace.IsAside(name)
			return excused || c.Policy.Exempt.Matches(name) || slices.Contains(c.IdleWorkflows, name) || !c.Workspace.MayAffectTests(name)
		})
	})
}

// toolWeighedChange reports whether a tool has worked out for itself which tests the change reaches.
func (c *Change) toolWeighedChange() bool {
	return slices.ContainsFunc(c.Evidence.Steps, func(step evidence.Step) bool {
		return !step.Failed &&
			slices.ContainsFunc(c.CommandsOf(step), func(command analysis.RanCommand) bool { return command.RunsTests() && command.AffectedOnly() })
	})
}

// languagesWithNoTaskChosen returns the languages of the task runners that found no task, after a choice
// of packages that the step does not spell out: one made in a script, a variable or an earlier step.
// A filter that is written out would match as little on any commit, and so would a run of every package.
func (c *Change) languagesWithNoTaskChosen() []*tool.Language {
	var languages []*tool.Language
	for _, run := range c.Evidence.TaskRuns {
		step, language := c.StepAt(run.Origin).Step, catalog.LanguageTestedBy(run.Runner)
		foundNothing := run.Complete() && run.Total == 0 && c.AskedForTests(run) && !step.Failed
		if !foundNothing || slices.ContainsFunc(c.CommandsOf(step), hasFixedFilter) {
			continue
		}
		members := list.Filter(c.Workspace.Packages, func(p *tool.Package) bool { return p.Language == language && !p.Loose && !p.Excluded })
		if len(run.Scope) < len(members) {
			languages = append(languages, language)
		}
	}
	return languages
}

func hasFixedFilter(command analysis.RanCommand) bool {
	return command.RunsTests() && command.Filtered() && !command.AffectedOnly() && !strings.Contains(command.String(), "$")
}

// bumpsDependencies reports whether the file is a workspace's lock file, or its manifest with only
// versions changed. Neither can be what keeps the task runner from finding tasks.
func (c *Change) bumpsDependencies(file change.File, language *tool.Language) bool {
	if file.Status != change.Modified || language == tool.Unknown {
		return false
	}
	if !language.Packaging.IsManifest(path.Base(file.Path)) {
		return c.Workspace.LockedBy(file.Path) == language
	}
	return c.Workspace.IsWorkspaceRoot(path.Dir(file.Path), language) && file.OnlyBumpsVersions()
}
