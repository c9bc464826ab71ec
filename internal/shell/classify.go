package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
)

// always, in testTools, marks a program that runs tests whatever its arguments.
const always = "*"

// testTools maps a program to the subcommands with which it runs tests.
var testTools = map[string]string{
	"pytest": always, "py.test": always, "unittest": always, "nose2": always, "tox": always, "nox": always,
	"vitest": always, "jest": always, "mocha": always, "_mocha": always, "ava": always, "tap": always, "jasmine": always,
	"gotestsum": always, "ginkgo": always, "ctest": always, "rspec": always, "phpunit": always, "pest": always, "bats": always,
	"go": "test", "cargo": "test t nextest llvm-cov tarpaulin", "manage.py": "test", "django-admin": "test", "django": "test",
	"playwright": "test", "cypress": "run", "karma": "start", "ng": "test e2e", "react-scripts": "test",
	"deno": "test", "dotnet": "test", "swift": "test", "mix": "test", "flutter": "test", "dart": "test", "zig": "test",
	"bazel": "test coverage", "bazelisk": "test coverage", "sbt": "test", "rails": "test", "xcodebuild": "test",
	"mvn": "test verify install package", "mvnw": "test verify install package",
	"gradle": "test check build", "gradlew": "test check build",
	"turbo": byTarget, "nx": byTarget, "lerna": byTarget, "make": byTarget, "just": byTarget, "task": byTarget,
	"rake": byTarget, "hatch": byTarget, "composer": byTarget, "mise": byTarget, "pixi": byTarget,
}

// byTarget, in testTools, marks a program that runs the targets it is given.
const byTarget = "?"

var (
	testWords = setOf("test tests spec specs e2e unit integration pytest vitest jest mocha unittest cypress playwright")
	// otherWords name work that merely concerns tests: "test:lint", "build-tests".
	otherWords = setOf("lint build compile typecheck types format fmt install setup prepare clean " +
		"generate codegen seed report upload merge deps up down")
	askingFlags = setOf("--version --help -h --dry --dry-run --list --no-run --listTests --clearCache --showConfig " +
		"--notest --list-sessions --list-tests")
)

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsTestName reports whether a script, task or step with this name runs tests:
// "test", "test:unit" and "e2e" do; "build" and "test:lint" do not.
func IsTestName(name string) bool {
	words := wordsOf(name)
	if !slices.ContainsFunc(words, func(word string) bool { return testWords[word] }) {
		return false
	}
	return slices.Contains(words, "and") || !slices.ContainsFunc(words, func(word string) bool { return otherWords[word] })
}

// RunsTests reports whether the command plainly runs tests.
func (c Command) RunsTests() bool {
	program := c.Program()
	if len(program) == 0 || onlyPrepares(program) || slices.ContainsFunc(program, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return askingFlags[flag]
	}) {
		return false
	}
	if call, ok := parsePackageCall(program); ok {
		return IsTestName(call.script)
	}
	name, args := programName(program[0]), program[1:]
	switch subcommands := testTools[name]; subcommands {
	case always:
		return true
	case byTarget:
		return slices.ContainsFunc(targets(args), IsTestName)
	case "":
		return c.Runner() != "" || isTestScript(program)
	default:
		words := operands(args, setOf("-C"))
		if name == "go" || name == "cargo" {
			words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "+") })
			words = words[:min(1, len(words))]
		}
		return slices.ContainsFunc(words, func(word string) bool { return setOf(subcommands)[path.Base(strings.ReplaceAll(word, ":", "/"))] })
	}
}

// IsTestTool reports whether the program is a known test runner or build tool,
// rather than a script of the repository's.
func (c Command) IsTestTool() bool {
	program := c.Program()
	return c.Runner() != "" || len(program) > 0 && testTools[programName(program[0])] != ""
}

// targets returns the task names among a task runner's arguments.
func targets(args []string) []string {
	var names []string
	for _, arg := range args {
		if list, ok := strings.CutPrefix(strings.Replace(arg, "--targets=", "--target=", 1), "--target="); ok {
			names = append(names, strings.Split(list, ",")...)
		}
	}
	for _, word := range operands(args, setOf("--filter -F -C -f --scope --concurrency --cache-dir")) {
		if !strings.Contains(word, "=") {
			names = append(names, strings.Split(word, ",")...)
		}
	}
	return names
}

// isTestScript reports whether the program is a file such as scripts/run-tests.sh.
func isTestScript(program []string) bool { return IsTestName(scriptFile(program)) }

// isChoreScript reports whether the program is a file such as scripts/deploy-preview.sh.
// A build.sh is not: such a script often runs everything.
func isChoreScript(program []string) bool {
	words := wordsOf(scriptFile(program))
	return slices.ContainsFunc(words, func(word string) bool { return setOf("deploy preview lint format fmt docs")[word] }) &&
		!slices.ContainsFunc(slices.Concat(words, wordsOf(strings.Join(program[1:], " "))), func(word string) bool {
			return testWords[word] || word == "and" || word == "check" || word == "verify"
		})
}

// scriptFile returns the name of the file that the program is or interprets, or "".
func scriptFile(program []string) string {
	if setOf("sh bash zsh node tsx pwsh ruby")[programName(program[0])] {
		program = skipFlags(program[1:], setOf("-o"))
	}
	if len(program) == 0 || !strings.ContainsAny(program[0], "/.") || program[0] == "/usr/bin/test" {
		return ""
	}
	return path.Base(program[0])
}

// Runner returns the runner that the command starts directly, or "".
func (c Command) Runner() evidence.Runner {
	program := c.Program()
	if len(program) == 0 {
		return ""
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(program[1:], func(arg string) bool { return slices.Contains(words, arg) })
	}
	switch name := programName(program[0]); {
	case name == "pytest" || name == "py.test":
		return evidence.Pytest
	case name == "unittest" || setOf("manage.py django-admin django")[name] && has("test"):
		return evidence.Unittest
	case name == "vitest" || name == "vitest.mjs":
		return evidence.Vitest
	case name == "jest" || name == "jest.js" || name == "react-scripts" && has("test"):
		return evidence.Jest
	case name == "mocha" || name == "_mocha":
		return evidence.Mocha
	case (name == "node" || name == "tsx") && has("--test"):
		return evidence.NodeTest
	case name == "gotestsum" || name == "go" && has("test"):
		return evidence.GoTest
	case name == "cargo" && has("test", "t", "nextest", "llvm-cov"):
		return evidence.Cargo
	default:
		return ""
	}
}

var (
	utilities = setOf("echo printf cat type tail head grep egrep sed awk cut sort uniq tr wc tee jq yq true false : test [ exit " +
		"set unset export cd pushd popd pwd ls mkdir rm cp mv ln chmod chown touch sleep date which tar zip unzip gzip " +
		"curl wget git gh Write-Host Write-Output Get-Content")
	otherTools = setOf("apt apt-get apk brew choco pip pip3 rustup eslint prettier biome oxlint tsc stylelint markdownlint " +
		"markdownlint-cli2 commitlint cspell codespell typos ruff black isort flake8 mypy pyright pylint pre-commit " +
		"golangci-lint gofmt staticcheck govulncheck actionlint zizmor shellcheck hadolint yamllint rubocop " +
		"pip-audit safety bandit pyupgrade pydocstyle darglint vulture deptry twine cibuildwheel ty basedpyright knip publint attw " +
		"size-limit depcheck typedoc lychee vale gosec goimports gofumpt goreleaser buf trivy snyk semgrep gitleaks osv-scanner " +
		"tflint semantic-release changeset coveralls surge gh-pages " +
		"vercel netlify wrangler flyctl firebase aws gcloud az kubectl mkdocs sphinx-build hugo codecov")
	// choreWords name subcommands, scripts and targets that are not about tests.
	choreWords = setOf("lint build typecheck format fmt prettier eslint tsc docs deploy preview install sync audit " +
		"vet mod clippy doc fetch download login push enable")
	// choreCommands are subcommands that are chores only in their own program.
	choreCommands = map[string]set{
		"cargo": setOf("check deny machete udeps outdated semver-checks clean"), "go": setOf("version env generate get"),
		"terraform": setOf("init fmt validate plan apply"), "helm": setOf("lint template upgrade install repo"),
		"docker": setOf("login push pull tag"),
	}
)

// OnlyPrints reports whether the command is a plain utility such as echo or
// cat, so that any test summary from it is mere text.
func (c Command) OnlyPrints() bool {
	program := c.Program()
	return len(program) > 0 && utilities[programName(program[0])]
}

// PlainlyNoTests reports whether the command is a utility, an install, a
// linter, a build or a deployment. A command that is not known is not plain.
func (c Command) PlainlyNoTests() bool {
	program := c.Program()
	if len(program) == 0 || c.RunsTests() {
		return false
	}
	name := programName(program[0])
	if utilities[name] || otherTools[name] || onlyPrepares(program) || isChoreScript(program) {
		return true
	}
	if packageManagers[name] {
		call, isScript := parsePackageCall(program)
		return isScript && isChore(call.script) || !isScript && !setOf("exec dlx x publish")[call.script]
	}
	names := slices.DeleteFunc(targets(program[1:]), func(word string) bool { return word == "run" })
	if testTools[name] == byTarget {
		return len(names) > 0 && !slices.ContainsFunc(names, func(target string) bool { return !isChore(target) })
	}
	return len(names) > 0 && (choreCommands[name][names[0]] || setOf("go cargo uv poetry bundle next vite")[name] && choreWords[names[0]])
}

func isChore(target string) bool {
	return slices.ContainsFunc(wordsOf(target), func(word string) bool { return choreWords[word] })
}
