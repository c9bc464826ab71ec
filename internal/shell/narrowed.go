package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

var (
	// selectingFlags choose a subset in any runner that has them.
	selectingFlags = setOf("-k -m --deselect --ignore --ignore-glob --lf --last-failed --splits " +
		"-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --onlyChanged --changed " +
		"--changedSince --findRelatedTests --shard --project --selectProjects --exclude -g --grep --fgrep " +
		"--test-name-pattern --test-skip-pattern --test-only --test-shard -run -skip -short " +
		"--filter -F --affected --scope --since --tag --exclude-tag --package --lib --bins --doc")
	// runnerValueFlags take the next word, which is therefore no path.
	runnerValueFlags = setOf("-n -c -p -o -W -r -j --config --reporter --reporters --outputFile --junitxml --junit-xml " +
		"--maxfail --tb --cov --cov-report --cov-config --cov-fail-under --durations --timeout --dist --color --rootdir " +
		"--maxWorkers --pool --environment --retry --reruns --require --import --test-reporter --test-reporter-destination " +
		"-timeout -count -tags -parallel -coverprofile -covermode -coverpkg --format --junitfile --jsonfile " +
		"--features --target --profile --manifest-path --settings --verbosity --parallel --concurrency --log-order --output-logs")
	// wholeSuite are the operands that select everything.
	wholeSuite = setOf("run test nextest discover . ./ ./... ... tests tests/ test/ ./tests ./test")
)

// Narrowed reports whether the command selects a subset of the tests, by a
// filter, a path or a package.
func (c Command) Narrowed() bool {
	program := c.Program()
	if len(program) == 0 {
		return false
	}
	args := program[1:]
	if call, ok := parsePackageCall(program); ok {
		if slices.ContainsFunc(call.selectors, func(flag string) bool { return strings.Contains(flag, "=") }) {
			return true
		}
		args = call.args
	}
	cargo := c.Runner() == evidence.Cargo
	for _, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if selectingFlags[flag] || arg == "affected" || cargo && (flag == "-p" || flag == "--test") {
			return true
		}
	}
	if testTools[programName(program[0])] == byTarget {
		return false
	}
	return slices.ContainsFunc(operands(args, runnerValueFlags), func(word string) bool {
		return !wholeSuite[word] && !strings.HasPrefix(word, "+") && strings.Trim(word, "0123456789") != ""
	})
}

// AffectedOnly reports whether the command leaves it to its tool to work out
// which tests a change can reach.
func (c Command) AffectedOnly() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return setOf("affected --affected --since --changed --changedSince --onlyChanged")[flag]
	}) || slices.ContainsFunc(flagValues(c.Args, "--filter -F"), func(filter string) bool { return strings.Contains(filter, "[") })
}

// Shard returns the part of the suite that the command is given, as in
// --shard=2/3. It returns zeros when there is none, or a variable holds it.
func (c Command) Shard() (index, total int) {
	values := flagValues(c.Args, "--shard --test-shard --partition")
	if group, splits := flagValues(c.Args, "--group"), flagValues(c.Args, "--splits"); len(group) > 0 && len(splits) > 0 {
		values = []string{group[len(group)-1] + "/" + splits[0]}
	}
	if len(values) == 0 {
		return 0, 0
	}
	// nextest puts its method first: "count:2/3".
	part, parts, _ := strings.Cut(values[0][strings.IndexByte(values[0], ':')+1:], "/")
	index, _ = strconv.Atoi(part)
	total, _ = strconv.Atoi(parts)
	if index < 1 || index > total {
		return 0, 0
	}
	return index, total
}

// selectsNoTest holds the usual ways to write a -run pattern that nothing matches.
var selectsNoTest = setOf("^$ $^ - none xxx nothing ^# ^benchmark benchmark")

// OnlyBenchmarks reports whether the command is a go test that runs benchmarks
// and no test. It prints the same "ok" as one that ran them all.
func (c Command) OnlyBenchmarks() bool {
	words := c.canonical()
	run := slices.Index(words, "-run")
	return c.Runner() == evidence.GoTest && slices.Contains(words, "-bench") &&
		run >= 0 && run+1 < len(words) && selectsNoTest[strings.ToLower(words[run+1])]
}
