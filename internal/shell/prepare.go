package shell

import (
	"slices"
	"strings"
)

// otherEnvironments name tox environments and nox sessions that hold no tests.
var otherEnvironments = setOf("lint linting docs doc type types typing typecheck mypy pyright flake8 ruff black style " +
	"format fmt pre commit spelling linkcheck")

// onlyPrepares reports whether a test tool was asked for other work than tests:
// to compile or list them, to build without them, or to run a linter.
func onlyPrepares(program []string) bool {
	args := program[1:]
	has := func(words string) bool {
		wanted := setOf(words)
		return slices.ContainsFunc(args, func(arg string) bool { return wanted[arg] })
	}
	switch programName(program[0]) {
	case "go":
		return has("test") && has("-c -list")
	case "cargo":
		return has("nextest") && has("list archive") || has("llvm-cov") && has("report clean show-env")
	case "mvn", "mvnw":
		return has("-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true")
	case "gradle", "gradlew":
		return slices.Contains(flagValues(args, "-x --exclude-task"), "test") &&
			!slices.ContainsFunc(operands(args, setOf("-x --exclude-task")), func(task string) bool { return strings.Contains(strings.ToLower(task), "test") })
	case "tox", "nox":
		words := wordsOf(strings.Join(flagValues(args, "-e -s --session --sessions"), " "))
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !otherEnvironments[word] })
	default:
		return false
	}
}

// flagValues returns what is given to any of the flags, after '=' or as the words up to the next flag.
func flagValues(args []string, flags string) []string {
	var values []string
	wanted, open := setOf(flags), false
	for _, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case joined && wanted[flag]:
			values, open = append(values, value), false
		case strings.HasPrefix(arg, "-"):
			open = wanted[arg]
		case open:
			values = append(values, arg)
		}
	}
	return values
}
