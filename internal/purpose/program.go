package purpose

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// unwrapAll returns the arguments without the wrappers in front.
func unwrapAll(args []string) []string {
	for inner := unwrap(args); len(inner) > 0; inner = unwrap(args) {
		args = inner
	}
	return args
}

// unwrap returns the command that args starts, or nothing when it is no wrapper.
func unwrap(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	name := shell.ProgramName(args[0])
	if call, ok := managerCall(args); ok && isTestTool(call.Program) {
		return append([]string{call.Program}, call.Args...)
	}
	for _, w := range catalog.All.Wrappers {
		first, more, _ := strings.Cut(string(w.Words), " ")
		if name != first && withoutVersion(name) != first {
			continue
		}
		subcommand := strings.Fields(more)
		if len(args) <= len(subcommand) || !slices.Equal(args[1:1+len(subcommand)], subcommand) {
			continue
		}
		rest := tool.Args(args[1+len(subcommand):]).AfterFlags(w.Valued)
		rest = rest[min(w.Operands, len(rest)):]
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
		if w.Starts != nil && len(rest) > 0 && !w.Starts(rest[0]) {
			continue
		}
		return rest
	}
	return nil
}

// withoutVersion drops the "3.12" by which installers tell an interpreter's versions apart.
func withoutVersion(name string) string { return strings.TrimRight(name, "0123456789.") }

// managerCall reports false when the program is no package manager, or is asked for its own work.
func managerCall(args []string) (tool.ScriptCall, bool) {
	program := catalog.Program(shell.ProgramName(args[0]))
	if program == nil || program.Script == nil {
		return tool.ScriptCall{}, false
	}
	call, isScript := program.Script(args[1:])
	return call, isScript || isTestTool(call.Program)
}

func scriptCall(program []string) *tool.ScriptCall {
	if call, ok := managerCall(program); ok {
		return &call
	}
	return nil
}

// InOtherPackage reports whether a package manager was told to run the script
// of other packages than the one in the working directory.
func (c Command) InOtherPackage() bool {
	for args := c.Args; len(args) > 0; args = unwrap(args) {
		if call, ok := managerCall(args); ok && len(call.Selectors) > 0 {
			return true
		}
	}
	return false
}

// Covers reports whether the command is the required one, perhaps spelled
// another way ("run test" for "test") or with further arguments.
func (c Command) Covers(required Command) bool {
	got, want := c.canonical(), required.canonical()
	if len(got) == 0 || len(want) == 0 || got[0] != want[0] || c.InOtherPackage() != required.InOtherPackage() {
		return false
	}
	for _, word := range want[1:] {
		i := slices.Index(got, word)
		if i < 0 {
			return false
		}
		got = slices.Delete(got, i, i+1)
	}
	given := slices.Concat(c.Env, c.Args)
	return list.All(required.Env, func(entry string) bool { return slices.Contains(given, entry) })
}

// canonical is the program's identity followed by its arguments, with
// "--flag=value" split in two.
func (c Command) canonical() []string {
	if len(c.Program) > 1 && words.List("sh bash").Has(c.Name()) {
		c = CommandOf(c.args().AfterFlags("-o")...)
	}
	if len(c.Program) == 0 {
		return nil
	}
	parts, args := []string{c.Name()}, c.args()
	if c.call != nil {
		parts, args = []string{c.Name() + " " + c.call.Script}, slices.Concat(c.call.Selectors, c.call.Args)
	} else if len(args) > 0 && args[0] == c.Known.Optional {
		args = args[1:]
	}
	for _, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "-") {
			parts = append(parts, flag, value)
		} else {
			parts = append(parts, arg)
		}
	}
	return parts
}
