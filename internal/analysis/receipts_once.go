package analysis

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// CountedOnce returns the executions to add up. In a working tree, people run the same
// tests again with other flags, or some of them, so each counts only what no larger one did.
func (rs *Results) CountedOnce() []evidence.Execution {
	if rs.Subject != WorkTree {
		return rs.Evidence.Executions
	}
	all := slices.Clone(rs.Evidence.Executions)
	slices.SortStableFunc(all, func(a, b evidence.Execution) int {
		return cmp.Or(cmp.Compare(b.Counts.Executed(), a.Counts.Executed()), cmp.Compare(b.Counts.Total(), a.Counts.Total()))
	})
	var counted []evidence.Execution
	for i, e := range all {
		larger := list.Filter(all[:i], func(other evidence.Execution) bool {
			return sameSuite(e, other) && !other.Origin.SameLog(e.Origin)
		})
		if rest, remains := rs.beyond(e, larger); remains {
			counted = append(counted, rest)
		}
	}
	return counted
}

// beyond returns e with only the counts that the larger executions lack. A failure always remains.
func (rs *Results) beyond(e evidence.Execution, larger []evidence.Execution) (rest evidence.Execution, remains bool) {
	if len(larger) == 0 {
		return e, true
	}
	fresh := unseenTests(e, larger)
	switch {
	case slices.ContainsFunc(larger, func(other evidence.Execution) bool { return rs.holdsAllOf(other, e) }):
		unnamed := e.Counts.Failed + e.Counts.Errors - len(failedTestLabels(e))
		e.Counts = evidence.Counts{Failed: min(e.Counts.Failed, fresh.Failed+max(0, unnamed)), Errors: fresh.Errors}
		return e, e.Counts.Total() > 0
	case e.AllTests && list.All(larger, func(other evidence.Execution) bool { return other.AllTests }):
		e.Counts = fresh
	case e.Clean() && e.AllFiles && list.SomeAndAll(e.Files, func(file evidence.TestFile) bool { return file.Counts.Total() > 0 }):
		files := e.Files
		e.Counts = evidence.Counts{}
		for _, file := range files {
			if !slices.ContainsFunc(larger, func(other evidence.Execution) bool { return ranFile(other, e.Path(file.Path), file.Counts) }) {
				e.Counts = e.Counts.Plus(file.Counts)
			}
		}
	}
	return e, true
}

// unseenTests counts the tests that e names, and that no other execution names with the same outcome.
func unseenTests(e evidence.Execution, others []evidence.Execution) (counts evidence.Counts) {
	type sighting struct {
		name    string
		outcome evidence.Outcome
	}
	seen := map[sighting][]join.TestKey{}
	for _, other := range others {
		for _, test := range other.Tests {
			key := join.Key(other, test)
			seen[sighting{key.Name, test.Outcome}] = append(seen[sighting{key.Name, test.Outcome}], key)
		}
	}
	for _, test := range e.Tests {
		if key := join.Key(e, test); !slices.ContainsFunc(seen[sighting{key.Name, test.Outcome}], key.Same) {
			counts.Record(test.Outcome)
		}
	}
	return counts
}

// ranFile reports whether e ran the whole file, and as much of it as these counts say.
func ranFile(e evidence.Execution, path string, counts evidence.Counts) bool {
	return !e.Filtered && slices.ContainsFunc(e.Files, func(file evidence.TestFile) bool {
		return e.Path(file.Path) == path && (file.Counts.Total() == 0 || file.Counts.Executed() >= counts.Executed())
	})
}

// holdsAllOf reports whether the larger execution ran each test of e. Where they
// do not both name their tests or files, their commands must tell.
func (rs *Results) holdsAllOf(larger, e evidence.Execution) bool {
	namesFiles := func(e evidence.Execution) bool { return e.AllFiles && len(e.Files) > 0 }
	switch {
	case larger.AllTests && e.AllTests:
		return unseenTests(e, []evidence.Execution{larger}).Total() == 0
	case namesFiles(larger) && namesFiles(e) && !larger.Filtered:
		return list.All(e.Files, func(file evidence.TestFile) bool { return ranFile(larger, e.Path(file.Path), file.Counts) })
	case evidence.RepoPath(larger.Dir) != evidence.RepoPath(e.Dir) && cmp.Or(larger.Dir, ".") != cmp.Or(e.Dir, "."):
		return false
	}
	wide, narrow := rs.testCommandAt(larger.Origin), rs.testCommandAt(e.Origin)
	sameChoice := slices.Equal(operands(wide), operands(narrow))
	if sameChoice && larger.Counts.Total() == e.Counts.Total() {
		return true
	}
	sameProgram := wide.Runner() != "" && wide.Runner() == narrow.Runner() || narrow.Covers(purpose.CommandOf(operands(wide)...))
	isWhole := !wide.Filtered() && !larger.Filtered
	return isWhole && (sameProgram || !narrow.Filtered() && larger.Counts == e.Counts) || sameChoice && e.Uncounted
}

// testCommandAt returns the command of a step that ran its tests, or its last one.
func (rs *Results) testCommandAt(origin evidence.Origin) purpose.Command {
	script := rs.Script(rs.StepAt(origin).Step)
	commands := slices.Concat(script.Commands, script.Tests())
	if len(commands) == 0 {
		return purpose.CommandOf()
	}
	return commands[len(commands)-1]
}

// operands returns a command's program and arguments, without its flags.
func operands(command purpose.Command) []string {
	return list.Filter(command.Program, func(arg string) bool { return arg != "" && arg[0] != '-' })
}
