package inspect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// maxSettingsReads is how many workflows, scripts and settings are fetched besides the test files.
const maxSettingsReads = 20

// readSettings finds the tests that the change's settings leave out, and reads the other settings where a test's fate rests on them.
func (r *sourceReader) readSettings() {
	settings := &r.facts.Settings
	settings.Texts = map[string]string{}
	r.spare = maxSettingsReads
	for _, file := range r.files {
		if !selection.IsSettings(file.Path) && !selection.HoldsCommands(file.Path) || file.OnlyBumpsVersions() {
			continue
		}
		if before, after, ok := r.versions(file); ok {
			settings.Changed.Before = append(settings.Changed.Before, r.selectorsIn(file.PathBefore(), before)...)
			settings.Changed.After = append(settings.Changed.After, r.selectorsIn(file.Path, after)...)
			settings.Texts[file.Path] = string(after)
		}
	}
	settings.Selectors = slices.Clone(settings.Changed.After)
	r.readLeftOut()
	r.readStandingSettings()
}

func (r *sourceReader) selectorsIn(file string, src []byte) []selection.Selector {
	var scripts map[string]string
	for _, p := range r.facts.Workspace.At(".") {
		if selection.IsWorkflow(file) && p.Scripts != nil {
			scripts = p.Scripts
		}
	}
	return selection.Read(file, src, scripts)
}

// readLeftOut reads the test files that a new filter leaves out, or in which it may leave out some tests.
func (r *sourceReader) readLeftOut() {
	changed := r.facts.Settings.Changed
	filters, resets := changed.NewFilters(), changed.ResetsSwitches()
	if len(changed.After) == 0 {
		return
	}
	isLeftOut := func(file string) bool {
		_, narrowed := changed.Narrowing(file, nil)
		return narrowed
	}
	byName := list.Filter(filters, func(f selection.Refusal) bool { return f.File == nil })
	candidates := list.Filter(r.unchangedTests(), func(file string) bool {
		mayHoldSwitch := resets && slices.ContainsFunc(changed.After, func(s selection.Selector) bool { return s.BearsOn(file) })
		return isLeftOut(file) || mayHoldSwitch || slices.ContainsFunc(byName, func(f selection.Refusal) bool { return f.BearsOn(file) })
	})
	for _, file := range r.likeliestFirst(candidates, func(file string) bool {
		return isLeftOut(file) || slices.ContainsFunc(byName, func(f selection.Refusal) bool { return strings.Contains(f.Text, slash.Stem(file)) })
	}) {
		r.readUnchanged(file, maxSourceReads)
	}
}

// readStandingSettings spends requests only on the few changes whose tests may be left out by settings that it leaves alone.
func (r *sourceReader) readStandingSettings() {
	folders, needsCommands := map[string]bool{}, r.facts.Settings.Changed.ResetsSwitches()
	for file, source := range r.facts.Sources {
		switched, tagged := restsOnSettings(source)
		unplaced := source.Status != "" && source.Status != change.Modified && !r.named[file] && !catalog.LanguageOf(file).ByFolder()
		if needsCommands = needsCommands || switched || tagged; switched || tagged || unplaced && len(source.Tests) > 0 && r.ranNameless(file) {
			for _, dir := range slash.Ancestry(path.Dir(file)) {
				folders[dir] = true
			}
		}
	}
	settings := &r.facts.Settings
	settings.Whole = needsCommands && !r.facts.Workspace.Incomplete
	for _, file := range r.paths {
		isNear := folders[path.Dir(file)] && !catalog.IsSource(file) || folders[path.Dir(file)] && needsCommands
		wanted := isNear && selection.IsSettings(file) || needsCommands && (isNear && selection.HoldsCommands(file) || selection.IsWorkflow(file))
		if _, known := settings.Texts[file]; known || !wanted {
			continue
		}
		src, ok := r.fetch(treeFile{path: file}, maxSourceReads+r.spare)
		settings.Whole = settings.Whole && ok
		settings.Texts[file], settings.Selectors = string(src), append(settings.Selectors, r.selectorsIn(file, src)...)
	}
}

// ranNameless reports whether a runner that may have collected the file does not name the files that it ran.
func (r *sourceReader) ranNameless(file string) bool {
	return slices.ContainsFunc(r.facts.Evidence.Executions, func(e evidence.Execution) bool {
		return len(e.Files) == 0 && !e.AllTests && catalog.LanguageTestedBy(e.Runner) == catalog.LanguageOf(file)
	})
}

// restsOnSettings reports whether the change writes a test behind a build's switch or puts a condition on an old one,
// and whether it writes or tags a test that has tags.
func restsOnSettings(source *analysis.TestSource) (switched, tagged bool) {
	for _, edit := range source.Edits {
		isBuilt := func(c testsource.Condition) bool { return c.Constraint != "" && !c.IsOfPlatform() }
		isOpen := func(c testsource.Condition) bool { return !c.Always && !c.IsOfPlatform() }
		switched = switched || edit.IsWritten() && slices.ContainsFunc(edit.After.Skips, isBuilt) || slices.ContainsFunc(edit.NewSwitches(), isOpen)
		tagged = tagged || len(edit.After.Tags) > 0 && (edit.IsWritten() || !slices.Equal(edit.Before.Tags, edit.After.Tags))
	}
	return switched, tagged
}

// namedFiles returns the source files that the runs of either commit name.
func namedFiles(facts *analysis.Facts) map[string]bool {
	named := map[string]bool{}
	if facts.Base != nil {
		named = namedFiles(&analysis.Facts{Evidence: facts.Base.Evidence})
	}
	for _, e := range facts.Evidence.Executions {
		own := map[string]bool{}
		for _, file := range e.Files {
			own[file.Path] = true
		}
		for _, test := range e.Tests {
			own[test.File] = true
		}
		for file := range maps.Keys(own) {
			named[e.Path(file)] = true
		}
	}
	return named
}
