package prove

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// missingName is a name that an error says is not there.
type missingName struct {
	word string
	role nameRole
}

// nameRole says where a name was looked for. The first three are the groups of tool.Sandbox.MissingNames.
type nameRole string

const (
	bare        nameRole = "bare"
	member      nameRole = "member"
	ofUndefined nameRole = "ofUndefined"
	fileName    nameRole = "file"
)

// novelty returns a test of whether the tests ask for a name that only the change brings.
// If not, the code under test asked for it, and so crashed by itself.
func (p *prover) novelty(ctx context.Context, output iter.Seq[string]) func(missingName) bool {
	cited, answers := sync.OnceValue(func() []citedLine { return p.citedLines(output) }), map[missingName]bool{}
	return func(name missingName) bool {
		if _, known := answers[name]; !known {
			answers[name] = p.isNew(ctx, name, cited)
		}
		return answers[name]
	}
}

// isNew goes by the lines that the stack traces point at, and without one by what the change defines.
func (f *files) isNew(ctx context.Context, name missingName, cited func() []citedLine) bool {
	if name.role == fileName && !f.adds(name.word) || !f.testsMention(ctx, name.word) {
		return false
	}
	word := regexp.MustCompile(`(?:^|[^\w$])` + regexp.QuoteMeta(name.word) + `(?:$|[^\w$])`)
	askers := list.Filter(cited(), func(line citedLine) bool { return word.MatchString(line.text) })
	switch {
	case slices.ContainsFunc(askers, func(line citedLine) bool { return !f.isTest(line.file) }):
		return false
	case name.role == ofUndefined:
		return slices.ContainsFunc(owners(askers, name.word), func(owner string) bool { return f.defines(owner) && len(f.users(ctx, owner)) == 0 })
	case len(askers) > 0 || name.role == fileName:
		return true
	}
	users := f.users(ctx, name.word)
	if name.role == bare {
		// The fix of such a crash defines the name too, but beside code that already used it.
		return !slices.ContainsFunc(f.code(), func(file change.File) bool { return slices.Contains(users, file.PathBefore()) })
	}
	return len(users) == 0 || f.defines(name.word)
}

// owners returns the names that stand before a dot and the word.
func owners(lines []citedLine, word string) (names []string) {
	access := regexp.MustCompile(`([\w$]+)!?\.` + regexp.QuoteMeta(word) + `\b`)
	for _, line := range lines {
		for _, match := range access.FindAllStringSubmatch(line.text, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// adds reports whether only the green half gets a new file of this name, or one in a folder of this name.
func (f *files) adds(name string) bool {
	return slices.ContainsFunc(f.code(), func(file change.File) bool {
		_, old := f.base.Files[file.Path]
		return !old && slices.Contains(strings.Split(file.Path, "/"), name)
	})
}

func (f *files) testsMention(ctx context.Context, word string) bool {
	return strings.Contains(f.commandLine, word) || slices.ContainsFunc(f.repo.Mentioning(ctx, f.work, word), f.isTest)
}

func (f *files) isTest(path string) bool {
	return servesTests(path) || slices.Contains(f.carried, path)
}

// users returns the base's source files that hold the word.
func (f *files) users(ctx context.Context, word string) []string {
	return list.Filter(f.repo.Mentioning(ctx, f.base, word), func(path string) bool { return catalog.IsSource(path) && !f.isTest(path) })
}

// defines reports whether the change's code gains a place where the word stands as in
// a definition: after no dot, unless it is assigned to, and not in a comment.
func (f *files) defines(word string) bool {
	word = regexp.QuoteMeta(word)
	definition := regexp.MustCompile(`(?:^|[^\w.$])` + word + `[?!]?\s*(?:$|[(=:<,;{}]|extends )|\.` + word + `\s*(?::[^=]*)?=[^=]`)
	gained := 0
	for _, file := range f.code() {
		for _, line := range file.Lines(change.Addition, change.Deletion) {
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
