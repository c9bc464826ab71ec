package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Program is a command that may run tests, or that does other work for some arguments.
type Program struct {
	// Names are what a command line calls it, without a folder or a Windows suffix.
	Names words.List
	// Tests reports whether a call runs tests, which Runner then prints. Chore, which
	// is asked first, reports whether it plainly does other work.
	Tests, Chore func(Args) bool
	Runner       evidence.Runner
	// Targets is set instead for a program that runs the tasks that it is given. Their names tell.
	Targets func(Args) []string
	// Script is set instead for a package manager. It reports false for the manager's own commands.
	Script func(Args) (ScriptCall, bool)

	// Flags are the program's own. Without them, it may pass on those of any runner.
	Flags *Flags
	// Filtered, if it is set, decides in place of Flags whether a call leaves tests out.
	Filtered func(Args) bool
	// Selection, if it is set, tells which tests those are.
	Selection *Selection
	// Benchmarks reports whether a call runs only benchmarks, though it prints what tests would.
	Benchmarks func(Args) bool
	// Environments is set when one call runs the same tests under several interpreters.
	Environments bool
	// Optional is a first word that changes nothing, such as the "run" before a task's name.
	Optional string
	// Upload is advice on getting its results when the log shows none.
	Upload string
}

// Flags are the arguments by which a program is told which tests to run.
type Flags struct {
	// Selecting words choose a subset. Valued flags take the next word, which is therefore no path.
	Selecting, Valued words.List
	// Everything holds the operands that select all tests.
	Everything words.List
	// Affected words leave it to the tool which packages a change reaches, and Related which files.
	Affected, Related words.List
	// Filters take a pattern of packages, in which "[" starts a revision.
	Filters words.List
	// Shards find the part of the suite that a call is given, as "2/3", or "".
	Shards []func(Args) string
}

// ScriptCall is a package manager's call of a script.
type ScriptCall struct {
	Script string
	Args   Args
	// Selectors are the flags that choose other packages than the current one.
	Selectors []string
	// Program is the installed program that the manager starts in place of a script, if there is such a one.
	Program string
}

// Wrapper is a program that starts the rest of its command line.
type Wrapper struct {
	// Words start the wrapper, and Valued are its flags that take the next word.
	Words, Valued words.List
	// Operands counts the words between its flags and the command.
	Operands int
	// Starts, if it is set, tells the programs that it starts from the files that it merely interprets.
	Starts func(file string) bool
}

// Always holds for any arguments.
func Always(Args) bool { return true }

// Subcommand holds when the first operand is one of these.
func Subcommand(names words.List) func(Args) bool {
	return func(args Args) bool {
		operands := slices.DeleteFunc(args.Operands("-C"), func(word string) bool { return strings.HasPrefix(word, "+") })
		return len(operands) > 0 && names.Has(operands[0])
	}
}

// Goal holds when any operand is one of these, perhaps behind a module's path.
func Goal(names words.List) func(Args) bool {
	return func(args Args) bool {
		return slices.ContainsFunc(args.Operands("-C"), func(word string) bool {
			return names.Has(path.Base(strings.ReplaceAll(word, ":", "/")))
		})
	}
}

// UsualChores are the subcommands that are other work than tests in any program that has them.
const UsualChores words.List = "lint build typecheck format fmt docs deploy preview install sync audit doc fetch download login push enable"

// Targets returns the task names among a task runner's arguments.
func Targets(args Args) []string {
	lists := list.Filter(args.Operands("--filter -F -C -f --scope --concurrency --cache-dir"), func(word string) bool { return !strings.Contains(word, "=") })
	for _, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && words.List("--target --targets").Has(flag) {
			lists = append(lists, value)
		}
	}
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' })
}

// ShardFlag finds a shard in the value of one of these flags.
func ShardFlag(flags words.List) func(Args) string {
	return func(args Args) string { return cmp.Or(args.Values(flags)...) }
}

// Selects reports whether the arguments choose a subset of the tests, by a flag, a path or a package.
func (f *Flags) Selects(args Args) bool {
	const everything words.List = "run test . ./ tests tests/ test/ ./tests ./test"
	return args.HasFlag(f.Selecting) || slices.ContainsFunc(args.Operands(f.Valued), func(word string) bool {
		isNumber := strings.Trim(word, "0123456789") == ""
		return !everything.Has(word) && !f.Everything.Has(word) && !strings.HasPrefix(word, "+") && !isNumber
	})
}
