// Package selection reads which tests the commands and the settings of a repository
// let run, and which of them a change to those newly leaves out.
package selection

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Selector is a command that starts a runner, or a runner's settings.
type Selector struct {
	// Path is the file that holds it, and is empty for a step's command. Dir holds the tests that it bears on.
	Path, Dir string
	// Script is the name of the script or target that holds a command, if it has one.
	Script string
	// Standing is set for settings, which hold for every command of the runner.
	Standing bool
	Program  *tool.Program
	Args     tool.Args
	Filters  []tool.Filter
}

// Refusal is a filter that leaves a test out, with the selector that it belongs to.
type Refusal struct {
	Selector
	tool.Filter
}

// Runner is the runner that it starts or sets up.
func (s Selector) Runner() evidence.Runner { return s.Program.Runner }

// BearsOn reports whether a file lies in its folder, and is in its runner's language.
func (s Selector) BearsOn(file string) bool {
	return slash.Within(file, s.Dir) && catalog.LanguageTestedBy(s.Runner()) == catalog.LanguageOf(file)
}

// Refusals returns its filters that leave a test out. Of a test that is nil, only the file is known.
func (s Selector) Refusals(file string, test *testsource.Test) (found []Refusal) {
	for _, filter := range s.Filters {
		if filter.File != nil && !filter.File(file) || filter.File == nil && test != nil && !filter.Test(file, *test) {
			found = append(found, Refusal{s, filter})
		}
	}
	return found
}

// WithDefaults adds what a command's program leaves out by itself under these settings.
func (s Selector) WithDefaults(settings []Selector) Selector {
	if s.Program.Selection == nil || s.Program.Selection.Defaults == nil {
		return s
	}
	set := slices.Concat(list.Map(settings, func(standing Selector) []tool.Filter { return standing.Filters })...)
	s.Filters = slices.Concat(s.Filters, s.Program.Selection.Defaults(s.Args, set))
	return s
}

// Replaces reports whether a command sets aside a filter of the runner's settings.
func (s Selector) Replaces(standing tool.Filter) bool {
	hasOwnSettings := s.Args.HasFlag("-c --config --config-file --configuration --override-ini")
	return hasOwnSettings || standing.Topic != "" && slices.ContainsFunc(s.Filters, func(own tool.Filter) bool { return own.Topic == standing.Topic })
}

// Revision holds the selectors of the files that a change edits.
type Revision struct{ Before, After []Selector }

// NewFilters returns the filters that the change brings.
func (r Revision) NewFilters() (found []Refusal) {
	for _, s := range r.After {
		for _, filter := range s.Filters {
			if countOf(r.After, filter) > countOf(r.Before, filter) {
				found = append(found, Refusal{s, filter})
			}
		}
	}
	return found
}

// Narrows reports whether a new filter lies in a runner's settings, or in a command that takes the place of another.
func (r Revision) Narrows(filter Refusal) bool {
	isCommand := func(s Selector) bool { return !s.Standing && s.Runner() == filter.Runner() }
	return filter.Standing || len(list.Filter(r.After, isCommand)) <= len(list.Filter(r.Before, isCommand))
}

func countOf(selectors []Selector, filter tool.Filter) int {
	return len(list.Filter(selectors, func(s Selector) bool {
		return slices.ContainsFunc(s.Filters, func(f tool.Filter) bool { return f.Text == filter.Text })
	}))
}

// Narrowing returns the filter by which the change leaves out a test that was let run before.
// To add a command, or to part one into several, leaves nothing out.
func (r Revision) Narrowing(file string, test *testsource.Test) (Refusal, bool) {
	before, after := verdictsOn(r.Before, file, test), verdictsOn(r.After, file, test)
	switch {
	case len(before.bySettings) > 0 || after.admitting > before.admitting:
		return Refusal{}, false
	case len(after.bySettings) > 0:
		return after.bySettings[0], true
	case after.admitting < before.admitting && after.refusing > before.refusing, before.admitting > 0 && after.admitting == 0 && after.refusing > 0:
		isNew := func(refusal Refusal) bool {
			return countOf(r.After, refusal.Filter) > countOf(r.Before, refusal.Filter)
		}
		return after.byCommands[max(0, slices.IndexFunc(after.byCommands, isNew))], true
	default:
		return Refusal{}, false
	}
}

// ResetsSwitches reports whether the change takes away a way of setting the flags that turn switches in the source on and off.
func (r Revision) ResetsSwitches() bool {
	flagsOf := func(selectors []Selector) []string {
		return list.Map(list.Filter(selectors, Selector.hasSwitches), func(s Selector) string {
			return s.Program.Selection.Switches(s.Args)
		})
	}
	now := flagsOf(r.After)
	return len(now) > 0 && slices.ContainsFunc(flagsOf(r.Before), func(flags string) bool { return !slices.Contains(now, flags) })
}

func (s Selector) hasSwitches() bool {
	return s.Program.Selection != nil && s.Program.Selection.Settles != nil
}

// TurnsOff reports whether an edited command let the tests behind a switch run, and none does any more.
func (r Revision) TurnsOff(file string, c testsource.Condition) bool {
	turnsOn := func(s Selector) bool {
		if !s.hasSwitches() || !s.BearsOn(file) || s.Standing || len(s.Refusals(file, nil)) > 0 {
			return false
		}
		runs, decided := s.Program.Selection.Settles(s.Args, c)
		return runs && decided
	}
	return slices.ContainsFunc(r.Before, turnsOn) && !slices.ContainsFunc(r.After, turnsOn)
}

// verdicts is what some selectors make of one test.
type verdicts struct {
	bySettings, byCommands []Refusal
	// admitting and refusing count commands.
	admitting, refusing int
}

func verdictsOn(selectors []Selector, file string, test *testsource.Test) (v verdicts) {
	for _, s := range selectors {
		if !s.BearsOn(file) {
			continue
		}
		switch refusals := s.Refusals(file, test); {
		case s.Standing:
			v.bySettings = append(v.bySettings, refusals...)
		case len(refusals) > 0:
			v.byCommands, v.refusing = append(v.byCommands, refusals...), v.refusing+1
		default:
			v.admitting++
		}
	}
	return v
}

// dirOf returns the folder whose tests a file's commands and settings bear on. Those in a hidden folder at the top bear on all.
func dirOf(file string) string {
	if holdsShell(file) || strings.HasPrefix(file, ".") {
		return "."
	}
	return path.Dir(file)
}
