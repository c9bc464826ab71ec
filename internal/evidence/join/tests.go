package join

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

const (
	noTwin = -1
	// maxNamesakes bounds the search among tests of one name.
	maxNamesakes = 32
)

// mergeTests lists each test once. The longer list is the frame; of the other
// list's tests that are not in it, the failures are added.
func mergeTests(own, report evidence.Execution) []evidence.Test {
	if len(own.Tests) == 0 {
		return report.Tests
	}
	frame, rest := own.Tests, report.Tests
	reportIsFrame := !own.AllTests && len(report.Tests) > len(own.Tests)
	if reportIsFrame {
		frame, rest = rest, frame
	}
	tests := slices.Clone(frame)
	hasTwin := make([]bool, len(tests))
	var strays []evidence.Test
	for i, twin := range findTwins(frame, rest) {
		switch {
		case twin == noTwin && rest[i].Outcome.Bad():
			strays = append(strays, rest[i])
		case twin == noTwin:
		case reportIsFrame:
			tests[twin], hasTwin[twin] = mergeTest(rest[i], frame[twin]), true
		default:
			tests[twin], hasTwin[twin] = mergeTest(frame[twin], rest[i]), true
		}
	}
	// Every form has its own name for a file that failed to load, or a failed hook.
	renamed := map[string]bool{}
	for i, test := range tests {
		if test.File != "" && test.Outcome.Bad() && !hasTwin[i] {
			renamed[test.File] = renamed[test.File] || test.Outcome == evidence.Errored
		}
	}
	return append(tests, slices.DeleteFunc(strays, func(stray evidence.Test) bool {
		errored, failed := renamed[stray.File]
		return errored || failed && stray.Outcome == evidence.Errored
	})...)
}

// mergeTest takes the runner's name and outcome, and the report's message,
// which is not cut to the width of a terminal.
func mergeTest(own, report evidence.Test) evidence.Test {
	if report.Outcome.Bad() && !own.Outcome.Bad() {
		own.Outcome, own.Message = report.Outcome, ""
	}
	if report.Outcome.Bad() == own.Outcome.Bad() {
		own.Message = cmp.Or(report.Message, own.Message)
	}
	own.File, own.Line = cmp.Or(own.File, report.File), cmp.Or(own.Line, report.Line)
	own.Flaky = (own.Flaky || report.Flaky) && own.Outcome == evidence.Passed
	return own
}

// findTwins returns, for each of others, the index of the same test in known, or noTwin.
func findTwins(known, others []evidence.Test) []int {
	type key struct {
		file, name string
		bad        bool
	}
	twins := slices.Repeat([]int{noTwin}, len(others))
	taken := make([]bool, len(known))
	left := min(len(known), len(others))
	search := func(keyOf func(evidence.Test) key, same func(a, b evidence.Test) bool) {
		if left == 0 {
			return
		}
		namesakes := map[key][]int{}
		for i, test := range others {
			if twins[i] == noTwin {
				k := keyOf(test)
				namesakes[k] = append(namesakes[k], i)
			}
		}
		for i, test := range known {
			if taken[i] {
				continue
			}
			k := keyOf(test)
			queue := namesakes[k]
			if at := slices.IndexFunc(queue[:min(len(queue), maxNamesakes)], func(j int) bool { return same(test, others[j]) }); at >= 0 {
				twins[queue[at]], taken[i] = i, true
				copy(queue[1:], queue[:at])
				namesakes[k] = queue[1:]
				left--
			}
		}
	}
	inOneFile := func(a, b evidence.Test) bool {
		return a.File == "" || b.File == "" || evidence.SameFile(a.File, b.File)
	}
	search(func(t evidence.Test) key { return key{t.File, flatName(t), t.Outcome.Bad()} }, inOneFile)
	search(func(t evidence.Test) key { return key{name: flatName(t)} }, inOneFile)
	search(func(t evidence.Test) key { return key{name: t.Name} }, func(a, b evidence.Test) bool { return Key(evidence.Execution{}, a).Same(Key(evidence.Execution{}, b)) })
	return twins
}

// flatName is a test's full name whatever joins its parts: a report may put a
// blank where a log has an arrow.
func flatName(test evidence.Test) string {
	return strings.TrimSpace(nameJoints.Replace(test.FullName()))
}

var nameJoints = strings.NewReplacer(" > ", " ", " › ", " ", "::", " ", ".", " ", "/", " ")
