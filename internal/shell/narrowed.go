package shell

import (
	"slices"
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
