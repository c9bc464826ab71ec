package prove

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	absentCode   = lazyre.New(string(known.AbsentCode))
	crashes      = lazyre.New(string(known.Crashes))
	missingNames = lazyre.New(string(known.MissingNames))
	missingFiles = lazyre.New(`(?i)no such file|directory not found|cannot open|can't open`)
	quotedSource = lazyre.New(`^[\s>]*\d+ ?\|`)
	pathLike     = lazyre.New(`[\w@+-]*(?:[./][\w@+-]+)+`)
)

// errorKind is what a line of output says of a failure.
type errorKind uint8

const (
	noError errorKind = iota
	// unloaded says that the code did not build or load.
	unloaded
	// lacking says that a test asked for something that only the change brings.
	// Any test of new code fails so, however little it checks.
	lacking
	// crash reads like one of those, but is a fault of the code under test.
	crash
	// cutShort is any of them.
	cutShort
)

// maxDetail is how many lines may lie between a failed test's name and its error.
const maxDetail = 200

// errorTally counts the errors in a command's output.
type errorTally struct {
	// isNew reports whether the tests ask for a name that only the change brings.
	isNew                       func(missingName) bool
	absences, crashes, cutShort int
	firstAbsence                string
	// failed names the tests that failed, and lacked those under whose name something was lacking.
	failed, lacked []string
	recent         []string
}

func tallyOf(output iter.Seq[string], executions []evidence.Execution, isNew func(missingName) bool) errorTally {
	t := errorTally{isNew: isNew}
	for _, e := range executions {
		for _, test := range e.Tests {
			if test.Outcome == evidence.Failed && test.Name != "" {
				t.failed = append(t.failed, test.Name)
			}
		}
	}
	// One name may be part of another.
	slices.SortFunc(t.failed, func(a, b string) int { return len(b) - len(a) })
	for line := range output {
		t.add(line)
	}
	return t
}

func (t *errorTally) add(line string) {
	// The source around one failure may show the next test's name.
	if !quotedSource.MatchString(line) {
		t.recent = append(t.recent[max(0, len(t.recent)-maxDetail):], line)
	}
	kind := t.kindOf(line)
	switch kind {
	case unloaded, lacking:
		// A "[build failed]" is on another stream than its cause, and may come first.
		if t.absences++; t.firstAbsence == "" || strings.HasSuffix(t.firstAbsence, " failed]") {
			t.firstAbsence = strings.Join(strings.Fields(line[:min(len(line), 200)]), " ")
		}
	case crash:
		t.crashes++
	case cutShort:
		t.cutShort++
	case noError:
	}
	if kind == lacking {
		t.lacked = append(t.lacked, t.lastNamed())
	}
}

// lastNamed returns the failed test that the output named last, or "". Runners print an error below its test's name.
func (t *errorTally) lastNamed() string {
	for _, line := range slices.Backward(t.recent) {
		if i := slices.IndexFunc(t.failed, func(name string) bool { return strings.Contains(line, name) }); i >= 0 {
			return t.failed[i]
		}
	}
	return ""
}

func (t *errorTally) kindOf(line string) errorKind {
	switch {
	case crashes.MatchString(line):
		return crash
	case absentCode.MatchString(line):
		return unloaded
	case missingFiles.MatchString(line) && slices.ContainsFunc(pathLike.FindAllString(line, -1), t.isNewFile):
		return lacking
	}
	groups := missingNames.Groups([]byte(line))
	if groups == nil {
		return noError
	}
	for _, role := range []nameRole{bare, member, ofUndefined} {
		switch word := groups[string(role)]; {
		case word == "":
		case t.isNew(missingName{word, role}):
			return lacking
		default:
			return crash
		}
	}
	return cutShort
}

func (t *errorTally) isNewFile(file string) bool {
	return t.isNew(missingName{path.Base(file), fileName})
}

// clears reports whether the output as a whole shows that one of so many failures was no absence.
func (t *errorTally) clears(failures int) bool {
	return t.absences < failures && (t.cutShort < failures || t.crashes > 0)
}
