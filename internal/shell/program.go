package shell

import (
	"slices"
	"strings"
)

// wrapper is a program that starts the rest of its command line.
type wrapper struct {
	// words start the wrapper: "uv run".
	words string
	// valueFlags are its flags that take the next word.
	valueFlags string
	// operands counts the words between its flags and the command.
	operands int
}

const dockerValueFlags = "-e --env --env-file -v --volume -w --workdir -u --user -p --name --network --platform --entrypoint --mount"

var wrappers = []wrapper{
	{words: "env", valueFlags: "-u -C"},
	{words: "cross-env"},
	{words: "dotenv", valueFlags: "-e -v -c"},
	{words: "time"},
	{words: "exec"},
	{words: "nohup"},
	{words: "nice", valueFlags: "-n"},
	{words: "sudo", valueFlags: "-u -g"},
	{words: "timeout", valueFlags: "-k -s", operands: 1},
	{words: "xvfb-run", valueFlags: "-s -n -e --server-args"},
	{words: "corepack"},
	{words: "npx", valueFlags: "-p --package"},
	{words: "bunx"},
	{words: "npm exec", valueFlags: "-p --package -w --workspace"},
	{words: "pnpm exec"},
	{words: "pnpm dlx"},
	{words: "yarn exec"},
	{words: "yarn dlx"},
	{words: "nyc", valueFlags: "-r --reporter"},
	{words: "c8", valueFlags: "-r --reporter"},
	{words: "uv run", valueFlags: "-p --python --with --group --extra --package --project --directory --env-file"},
	{words: "uvx", valueFlags: "-p --python --with --from"},
	{words: "poetry run"},
	{words: "pipenv run"},
	{words: "pdm run"},
	{words: "pipx run"},
	{words: "conda run", valueFlags: "-n -p"},
	{words: "micromamba run", valueFlags: "-n -p"},
	{words: "bundle exec"},
	{words: "coverage run", valueFlags: "--source --rcfile --omit --include --data-file"},
	{words: "go tool"},
	{words: "docker run", valueFlags: dockerValueFlags, operands: 1},
	{words: "docker exec", valueFlags: dockerValueFlags, operands: 1},
	{words: "docker compose run", valueFlags: dockerValueFlags, operands: 1},
	{words: "docker compose exec", valueFlags: dockerValueFlags, operands: 1},
	{words: "docker-compose run", valueFlags: dockerValueFlags, operands: 1},
	{words: "docker-compose exec", valueFlags: dockerValueFlags, operands: 1},
	{words: "greenproof run", valueFlags: "--evidence"},
}

// Program returns the arguments without the wrappers in front, such as npx,
// "uv run" and "python -m".
func (c Command) Program() []string {
	args := c.Args
	for {
		inner := unwrap(args)
		if len(inner) == 0 {
			return args
		}
		args = inner
	}
}

// unwrap returns the command that args starts, or nothing when it is no wrapper.
func unwrap(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	name := programName(args[0])
	if name == "python" {
		return skipFlags(args[1:], setOf("-W -X -c"))
	}
	if call, ok := parsePackageCall(args); ok && name != "npm" && testTools[call.script] != "" {
		// pnpm, yarn and bun start an installed program by its bare name.
		return append([]string{call.script}, call.args...)
	}
	for _, w := range wrappers {
		if !strings.HasPrefix(w.words, name) {
			continue
		}
		words := strings.Fields(w.words)
		if name != words[0] || len(args) < len(words) || !slices.Equal(args[1:len(words)], words[1:]) {
			continue
		}
		rest := skipFlags(args[len(words):], setOf(w.valueFlags))
		rest = rest[min(w.operands, len(rest)):]
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
		return rest
	}
	return nil
}

// skipFlags returns args from its first operand on.
func skipFlags(args []string, valueFlags set) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if args[0] == "--" {
			return args[1:]
		}
		if valueFlags[args[0]] && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// operands returns the arguments that are neither flags nor their values.
func operands(args []string, valueFlags set) []string {
	var found []string
	for args = skipFlags(args, valueFlags); len(args) > 0; args = skipFlags(args[1:], valueFlags) {
		found = append(found, args[0])
	}
	return found
}

// packageCall is a package manager's call of a script.
type packageCall struct {
	manager, script string
	// selectors are the flags that choose other packages than the current one.
	selectors []string
	args      []string
}

var (
	packageManagers = setOf("npm pnpm yarn bun")
	managerValues   = setOf("--filter -F -C --dir --prefix --cwd --workspace --include --exclude --from -j --jobs --reporter --workspace-concurrency")
	selectorFlags   = setOf("--filter -F -C --dir --prefix --cwd --workspace --workspaces -ws -r --recursive")
	managerCommands = setOf("install i ci add remove update up exec dlx x publish pack audit config cache store link " +
		"version view info list ls init create fetch dedupe outdated rebuild set why prune")
)

func parsePackageCall(args []string) (packageCall, bool) {
	call := packageCall{manager: programName(args[0])}
	if !packageManagers[call.manager] {
		return call, false
	}
	explicit := false
	for i := 1; i < len(args); i++ {
		arg := args[i]
		flag, _, _ := strings.Cut(arg, "=")
		npmWorkspace := call.manager == "npm" && flag == "-w"
		yarnWorkspace := call.manager == "yarn" && call.script == "" && strings.HasPrefix(arg, "workspace")
		ownFlag := strings.HasPrefix(arg, "-") && arg != "--" && (call.script == "" || call.manager == "npm")
		switch {
		case arg == "--":
			call.args = append(call.args, args[i+1:]...)
			i = len(args)
		case ownFlag || yarnWorkspace:
			if (managerValues[arg] || npmWorkspace && arg == flag || yarnWorkspace) && i+1 < len(args) {
				i++
				arg += "=" + args[i]
			}
			if selectorFlags[flag] || npmWorkspace || yarnWorkspace {
				call.selectors = append(call.selectors, arg)
			}
		case call.script != "":
			call.args = append(call.args, arg)
		case !explicit && (arg == "run" || arg == "run-script"):
			explicit = true
		default:
			call.script = arg
		}
	}
	return call.resolved(explicit)
}

// resolved tells a script from the manager's own commands.
func (call packageCall) resolved(explicit bool) (packageCall, bool) {
	if explicit {
		return call, call.script != ""
	}
	if call.script == "exec" && len(call.args) > 0 && testTools[call.args[0]] != "" {
		call.script, call.args = call.args[0], call.args[1:]
	}
	if call.script == "t" {
		call.script = "test"
	}
	return call, call.script != "" && !managerCommands[call.script]
}

// PackageScript returns the package.json script that the command starts.
func (c Command) PackageScript() (name string, ok bool) {
	if program := c.Program(); len(program) > 0 {
		call, ok := parsePackageCall(program)
		return call.script, ok
	}
	return "", false
}

// InOtherPackage reports whether a package manager was told to run the script
// of other packages than the one in the working directory.
func (c Command) InOtherPackage() bool {
	for args := c.Args; len(args) > 0; args = unwrap(args) {
		if call, ok := parsePackageCall(args); ok && len(call.selectors) > 0 {
			return true
		}
	}
	return false
}

// Covers reports whether the command is the required one, perhaps spelled
// another way ("pnpm run test" for "pnpm test") or with further arguments.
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
	return !slices.ContainsFunc(required.Env, func(entry string) bool { return !slices.Contains(given, entry) })
}

// canonical is the program's identity followed by its arguments, with
// "--flag=value" split in two.
func (c Command) canonical() []string {
	program := c.Program()
	if len(program) > 1 && slices.Contains([]string{"sh", "bash"}, programName(program[0])) {
		program = skipFlags(program[1:], setOf("-o"))
	}
	if len(program) == 0 {
		return nil
	}
	words, args := []string{programName(program[0])}, program[1:]
	if call, ok := parsePackageCall(program); ok {
		words, args = []string{call.manager + " " + call.script}, slices.Concat(call.selectors, call.args)
	} else if words[0] == "turbo" && len(args) > 0 && args[0] == "run" {
		args = args[1:]
	}
	for _, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "-") {
			words = append(words, flag, value)
		} else {
			words = append(words, arg)
		}
	}
	return words
}
