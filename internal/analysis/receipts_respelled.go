package analysis

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// repairedBy says whether a later run of another command line makes up for a failed try in a working tree.
// People seldom type a command the same way twice, and a first try often fails for its set-up alone.
func (s *sortedReceipts) repairedBy(t try, others []try) bool {
	failing, sole := t.soleTest()
	if t.passed() || t.Proof != nil || !sole {
		return false
	}
	for _, later := range others {
		passing, sole := later.soleTest()
		follows := sole && later.Dir == t.Dir && later.Started.After(t.Started) && later.Proof == nil && !later.Forgotten
		if !follows || !later.passed() || !later.RanTests || !later.makesUpFor(t, passing, failing) {
			continue
		}
		s.noteRetry(t, later)
		return true
	}
	return false
}

// soleTest returns the test command of a try that does no other work.
func (t try) soleTest() (purpose.Command, bool) {
	script := purpose.FromArgv(t.Argv)
	work := list.Filter(script.Commands, func(c purpose.Command) bool { return !c.OnlyPrints() || c.Name() == "cd" || c.Name() == "export" })
	if script.Opaque || len(work) != 1 || !work[0].RunsTests() {
		return purpose.Command{}, false
	}
	return work[0], true
}

func (t try) makesUpFor(earlier try, passing, failing purpose.Command) bool {
	broken := list.Filter(earlier.executions, func(e evidence.Execution) bool { return !e.Clean() })
	sameRunner := passing.Runner() != "" && passing.Runner() == failing.Runner()
	keepsVariables := list.All(failing.Env, func(entry string) bool { return slices.Contains(passing.Env, entry) })
	switch {
	case !earlier.RanTests && list.SomeAndAll(broken, t.loadsFilesOf):
		return true
	case !earlier.RanTests && len(broken) == 0 && len(earlier.executions) > 0:
		// A mistyped path or filter selected nothing.
		return sameRunner
	case !keepsVariables || t.evades(earlier):
		return false
	case slices.Equal(manner(passing), manner(failing)):
		return true
	}
	ranWhole := sameRunner && !passing.Filtered() && slices.Equal(modes(passing), modes(failing))
	return ranWhole && list.SomeAndAll(broken, func(e evidence.Execution) bool {
		return slices.ContainsFunc(t.executions, func(again evidence.Execution) bool {
			return sameSuite(again, e) && again.Ran() && (!e.Ran() || again.Counts.Skipped == 0 || passesFailures(again, e))
		})
	})
}

// loadsFilesOf reports whether t ran tests of each file that failed to load in e.
func (t try) loadsFilesOf(e evidence.Execution) bool {
	unloaded := list.Filter(e.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.Errored })
	return list.SomeAndAll(unloaded, func(test evidence.Test) bool {
		return slices.ContainsFunc(t.executions, func(again evidence.Execution) bool {
			ranIn := func(file string) bool { return file != "" && again.Path(file) == e.Path(test.File) }
			return slices.ContainsFunc(again.Files, func(file evidence.TestFile) bool { return ranIn(file.Path) && file.Counts.Executed() > 0 }) ||
				slices.ContainsFunc(again.Tests, func(passed evidence.Test) bool { return ranIn(passed.File) && passed.Outcome == evidence.Passed })
		})
	})
}

// changesOnlyOutput matches the flags that bear on what a run prints, and when it gives up.
var changesOnlyOutput = lazyre.New(`^(?:-[qvxs]+|-count=1|--|--(?:quiet|verbose|silent|no-header|(?:no-)?colou?r|tb|reporter|junit-?xml|durations)(?:=.*)?)$`)

// manner is a command without those flags.
func manner(command purpose.Command) []string {
	return list.Filter(append([]string{command.Name()}, command.Program[1:]...), func(arg string) bool { return !changesOnlyOutput.MatchString(arg) })
}

// modes returns the flags that change how tests run, without choosing them.
func modes(command purpose.Command) []string {
	var flags []string
	args := manner(command)
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") || (tool.Args{arg}).HasFlag(catalog.AnyFlags().Selecting) {
			continue
		}
		flags = append(flags, arg)
		// The next word may be its value.
		if !strings.Contains(arg, "=") && i+1 < len(args) && !strings.ContainsAny(args[i+1], "./") {
			flags = append(flags, args[i+1])
		}
	}
	return flags
}
