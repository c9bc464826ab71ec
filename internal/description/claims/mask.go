package claims

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// The grammar sees each command or piece of code as one private-use rune, so
// that the words and punctuation inside it are not taken for prose.
type spanKind rune

const (
	testCommand  spanKind = 0xF0000
	otherCommand spanKind = 0xF4000
	// testName is a test file, a folder of tests or one test.
	testName  spanKind = 0xF8000
	otherCode spanKind = 0xFC000
	maxSpans           = 0x3F00

	// The same kinds as character classes.
	aCommand = `[\x{F0000}-\x{F3FFF}]`
	aTool    = `[\x{F4000}-\x{F7FFF}]`
	aTest    = `[\x{F8000}-\x{FBFFF}]`
	anySpan  = `[\x{F0000}-\x{FFFFF}]`
)

// spans holds the text of each masked piece.
type spans []string

func (s *spans) add(kind spanKind, text string) string {
	if len(*s) == maxSpans {
		return "…"
	}
	*s = append(*s, text)
	return string(rune(kind) + rune(len(*s)-1))
}

func (s spans) text(r rune) string { return s[(r-rune(testCommand))%0x4000] }

func kindOf(r rune) spanKind {
	if r < rune(testCommand) {
		return 0
	}
	return spanKind(r &^ 0x3FFF)
}

// find returns the text of each span of this kind.
func (s spans) find(masked string, kind spanKind) []string {
	var found []string
	for _, r := range masked {
		if kindOf(r) == kind {
			found = append(found, s.text(r))
		}
	}
	return found
}

func (s spans) unmask(masked string) string {
	var out strings.Builder
	for _, r := range masked {
		if kindOf(r) == 0 {
			out.WriteRune(r)
		} else {
			out.WriteString(s.text(r))
		}
	}
	return out.String()
}

var (
	codeSpan = lazyre.New("`[^`]*`")
	quoted   = lazyre.New(`(?:^|[\s(])(?:"[^"]*"|“[^”]*”|'[^']* [^']*')(?:$|[\s.,;:)])`)
	url      = lazyre.New(`https?://[^\s)]+`)
	// bareCommand finds a test command that is not marked as code. It takes only
	// the following words that look like arguments.
	bareCommand = lazyre.New(`(?:^|[\s(])((?:[A-Z][A-Z\d_]*=\S* )*(?:cd \S+ && )?(?:[~.\w/-]*/\.?bin/)?` +
		`(?:(?:` + string(known.Launchers) + `) )?(?:` + string(known.Commands) + `|` +
		`(?:` + string(known.Tools) + `)(?: (?:--filter|-F|-C|workspace) \S+| -\S+| run| clean)* (?:test(?:[:_-][\w:-]*\w)?|verify))` +
		`(?: (?:-[kmptn]|-run|--filter|--project|-tags) (?:"[^"]*"|'[^']*'|[^\s,;)]*[\w*])| --?[A-Za-z](?:[^\s,;)]*\w)?| --|` +
		` \S*\.\.\.| [\w.@-]*[A-Za-z.][/_.][^\s,;()]*[\w/\]]| \w+/)*)(?:$|[\s,;:)!]|\.(?:\s|$))`)
	bareTestFile = lazyre.New(`[\w./-]*(?:\btest_\w+|_test\.\w+|\.(?:test|spec)\.\w+|\btests?/\w|\bTest[A-Z]\w+)(?:[\w./:-]*\w)?`)
	testIdent    = lazyre.New(`^(?:test_\w+|Test[A-Z_]\S*|\w+Tests?|\S+::\S+|(?:\S*/)?(?:tests?|__tests__|spec|e2e)/\S*)$`)
	testInFile   = lazyre.New(`^(\S+?)(?:::| [>›] )\S`)
	shellPrompt  = lazyre.New(`^(?:[$>❯%➜]|PS[^>]*>|\S+@\S+[$#]|\(\S+\) \$)\s+`)
)

// mask replaces commands and code with runes, and drops what is quoted.
func (s *spans) mask(text string) string {
	text = strings.Map(func(r rune) rune {
		if kindOf(r) != 0 {
			return -1
		}
		return r
	}, prose.Unlink(text))
	text = codeSpan.ReplaceAllStringFunc(text, func(span string) string {
		code := strings.TrimSpace(strings.Trim(span, "`"))
		if isSummary(code) {
			return code
		}
		code = shellPrompt.ReplaceAllString(code, "")
		return s.add(classify(code), code)
	})
	text = url.ReplaceAllStringFunc(text, func(link string) string { return s.add(otherCode, link) })
	text = bareCommand.ReplaceAllStringFunc(text, func(match string) string {
		command := bareCommand.FindStringSubmatch(match)[1]
		return strings.Replace(match, command, s.add(testCommand, command), 1)
	})
	text = bareTestFile.ReplaceAllStringFunc(text, func(name string) string { return s.add(testName, name) })
	return quoted.ReplaceAllStringFunc(text, func(match string) string {
		start, end := strings.IndexAny(match, `"“'`), len(strings.TrimRight(match, " \t.,;:)"))
		return match[:start] + s.add(otherCode, s.unmask(match[start:end])) + match[end:]
	})
}

func classify(code string) spanKind {
	oneWord := !strings.Contains(code, " ")
	isScript := strings.HasSuffix(code, ".sh") || strings.HasPrefix(code, "./") || strings.Contains(code, "bin/") ||
		strings.HasPrefix(code, "script")
	if oneWord && !isScript && (testIdent.MatchString(code) || catalog.IsTestFile(code)) {
		return testName
	}
	if file := testInFile.FindStringSubmatch(code); file != nil && catalog.IsSource(file[1]) {
		return testName
	}
	if oneWord && !isScript && strings.ContainsAny(code, "./") {
		return otherCode
	}
	commands := purpose.Parse(code, "").Commands
	switch {
	case slices.ContainsFunc(commands, purpose.Command.RunsTests):
		return testCommand
	case slices.ContainsFunc(commands, purpose.Command.IsChore), otherCheck.MatchString(code):
		return otherCommand
	default:
		return otherCode
	}
}

var (
	// tierScript matches a script or target for one tier or part: "test:unit", "test-api", "e2e".
	tierScript  = lazyre.New(`^(?:tests?[:_-](\w[\w:-]*)|(\w+)[:_-]tests?|:(\S+):test|(e2e|unit|integration))$`)
	wholeScript = lazyre.New(`^(?:all|ci|cov|coverage|run|once|full|race|verbose|watch|local|` + known.Versioned.Pattern() + `)$`)
)

// ScopeOf tells whether a command line runs all of a repository's tests.
func ScopeOf(line string) Scope {
	inFolder := false
	for _, command := range purpose.Parse(line, "").Commands {
		if len(command.Args) > 1 && command.Args[0] == "cd" {
			inFolder = !strings.HasPrefix(command.Args[1], "/") && !strings.HasPrefix(command.Args[1], ".")
		}
		if command.RunsTests() && !inFolder && !selects(command) {
			return Suite
		}
	}
	return Subset
}

func selects(command purpose.Command) bool {
	for _, word := range command.Program[1:] {
		if match := tierScript.FindStringSubmatch(word); match != nil && !wholeScript.MatchString(strings.Join(match[1:], "")) {
			return true
		}
	}
	return command.Filtered() || slices.ContainsFunc(command.Args, catalog.IsTestFile)
}
