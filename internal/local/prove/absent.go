package prove

import (
	"bufio"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	absentCode   = lazyre.New(string(known.AbsentCode))
	crashes      = lazyre.New(string(known.Crashes))
	missingNames = lazyre.New(string(known.MissingNames))
)

// errorKind is what a line of output says of a failure.
type errorKind uint8

const (
	noError errorKind = iota
	// absence only says that the base lacks something. Any test of new code gets one, however little it checks.
	absence
	// crash reads like an absence, but is a fault of the code under test.
	crash
	// cutShort is one or the other.
	cutShort
)

// missingName is a name that an error says is not there.
type missingName struct {
	word string
	// bare is set unless it was looked for in an object or a module.
	bare bool
}

// errorTally counts the errors in a command's output.
type errorTally struct {
	// isNew reports whether the tests ask for a name that only the change brings.
	isNew                       func(missingName) bool
	absences, crashes, cutShort int
	firstAbsence                string
}

func (t *errorTally) count(output io.Reader) {
	lines := bufio.NewReaderSize(output, maxLine)
	for line, _, err := lines.ReadLine(); err == nil; line, _, err = lines.ReadLine() {
		plain := string(text.StripEscapes(line))
		switch t.kindOf(plain) {
		case absence:
			// A "[build failed]" is on another stream than its cause, and may come first.
			if t.absences++; t.firstAbsence == "" || strings.HasSuffix(t.firstAbsence, " failed]") {
				t.firstAbsence = strings.Join(strings.Fields(plain[:min(len(plain), 200)]), " ")
			}
		case crash:
			t.crashes++
		case cutShort:
			t.cutShort++
		case noError:
		}
	}
}

func (t *errorTally) kindOf(line string) errorKind {
	if crashes.MatchString(line) {
		return crash
	}
	if absentCode.MatchString(line) {
		return absence
	}
	groups := missingNames.Groups([]byte(line))
	switch name := (missingName{word: groups["bare"] + groups["member"], bare: groups["bare"] != ""}); {
	case groups == nil:
		return noError
	case name.word == "":
		return cutShort
	case t.isNew(name):
		return absence
	default:
		return crash
	}
}

// clears reports whether the output as a whole shows that one of so many failures was no absence.
func (t *errorTally) clears(failures int) bool {
	return t.absences < failures && (t.cutShort < failures || t.crashes > 0)
}

// isNew reports whether the tests ask for a name that only the change brings.
// If not, the code under test asked for it, and so crashed by itself.
func (f *files) isNew(ctx context.Context, name missingName) bool {
	if _, known := f.novelty[name]; !known {
		f.novelty[name] = f.testsMention(ctx, name.word) && f.brings(ctx, name)
	}
	return f.novelty[name]
}

func (f *files) testsMention(ctx context.Context, word string) bool {
	return strings.Contains(f.commandLine, word) || slices.ContainsFunc(f.repo.Mentioning(ctx, f.work, word), f.isTest)
}

func (f *files) isTest(path string) bool {
	return servesTests(path) || slices.Contains(f.carried, path)
}

func (f *files) brings(ctx context.Context, name missingName) bool {
	users := list.Filter(f.repo.Mentioning(ctx, f.base, name.word), func(path string) bool { return catalog.IsSource(path) && !f.isTest(path) })
	if name.bare {
		// The fix of such a crash defines the name too, but beside code that already used it.
		return !slices.ContainsFunc(f.code(), func(file change.File) bool { return slices.Contains(users, file.PathBefore()) })
	}
	return len(users) == 0 || f.defines(name.word)
}

// defines reports whether the change's code gains a place where the word stands as in
// a definition: after no dot, unless it is assigned to, and not in a comment.
func (f *files) defines(word string) bool {
	word = regexp.QuoteMeta(word)
	definition := regexp.MustCompile(`(?:^|[^\w.$])` + word + `[?!]?\s*(?:$|[(=:<,;}])|\.` + word + `\s*(?::[^=]*)?=[^=]`)
	gained := 0
	for _, file := range f.code() {
		for _, line := range editedLines(file) {
			switch {
			case !catalog.IsSource(file.Path) || isComment(line) || !definition.MatchString(line.Text):
			case line.Kind == change.Addition:
				gained++
			default:
				gained--
			}
		}
	}
	return gained > 0
}

var commentLine = lazyre.New(`^\s*(?:$|#(?:\s|$)|//|/\*|\*(?:\s|/|$)|--\s)`)

// isComment also holds for a blank line.
func isComment(line change.Line) bool { return commentLine.MatchString(line.Text) }
