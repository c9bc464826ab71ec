package tool

import (
	"go/build/constraint"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Selection reads which tests a program is told to run. What it does not understand leaves no test out.
type Selection struct {
	// Args reads a command line, and also the value of Variable, which the program adds to every one.
	Args     func(Args) []Filter
	Variable string
	// Settings reads a file whose name Files matches.
	Files    Pattern
	Settings func(name string, src []byte) []Filter
	// Defaults returns what the program leaves out by itself, unless its command line or the settings' filters say otherwise.
	Defaults func(args Args, settings []Filter) []Filter
	// Settles reports whether a command line lets the tests behind a switch run, where it alone decides that.
	Settles func(Args, testsource.Condition) (runs, decided bool)
	// Switches is set with Settles, and spells out the flags that it goes by.
	Switches func(Args) string
}

// Filter is one way in which tests are left out.
type Filter struct {
	// Text is the flag or the setting with its value.
	Text string
	// File or Test, whichever is set, holds for what it lets run.
	File func(file string) bool
	Test func(file string, test testsource.Test) bool
	// Topic is set when a filter of the same topic on the command line replaces it.
	Topic string
	// Partial is set when it leaves out only some cases of the tests that it names.
	Partial bool
}

// Paths is the Topic of the files and folders in which a runner looks for tests.
const Paths = "paths"

// Admits reports whether the filter lets a test run.
func (f Filter) Admits(file string, test testsource.Test) bool {
	if f.File != nil {
		return f.File(file)
	}
	return f.Test(file, test)
}

// Not returns the filter that lets run what this one leaves out.
func (f Filter) Not() Filter {
	opposite := Filter{Text: f.Text, Test: func(file string, test testsource.Test) bool { return !f.Admits(file, test) }}
	if f.File != nil {
		opposite.File = func(file string) bool { return !f.File(file) }
	}
	return opposite
}

// IsPlain reports whether values were given, and none of them is filled in later.
func IsPlain(values ...string) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return value == "" || filledIn.MatchString(value) })
}

var (
	filledIn     = lazyre.New("\\$[\\w{(@*]|`|\\{posargs|\\{\\{")
	extendedGlob = lazyre.New(`[?@+*]?\([^()]*\)`)
)

// Covers reports whether a path or a glob names a file or a folder above it.
// It is not known which folder it starts from, so it may start from any.
func Covers(glob, file string) bool {
	glob = extendedGlob.ReplaceAllStringFunc(glob, func(group string) string {
		marker, choices, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
		if marker == "?" || marker == "*" {
			choices += "|"
		}
		return "{" + strings.ReplaceAll(choices, "|", ",") + "}"
	})
	glob = strings.TrimLeft(strings.ReplaceAll(path.Clean("./"+glob), "../", ""), "/")
	return glob == "." || glob == ".." || doublestar.MatchUnvalidated("**/"+glob, file) || doublestar.MatchUnvalidated("**/"+glob+"/**", file)
}

// Only lets the files run that one of the globs covers. There is no such filter unless they are plain.
func Only(name string, globs []string) []Filter {
	if !IsPlain(globs...) {
		return nil
	}
	return []Filter{{Text: strings.TrimSpace(name + " " + strings.Join(globs, " ")), Topic: Paths, File: func(file string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return Covers(glob, file) })
	}}}
}

// Except returns a filter for each glob, which leaves out what it covers.
func Except(name string, globs []string) (filters []Filter) {
	for _, glob := range globs {
		filters = append(filters, Opposite(Only(name, []string{glob}))...)
	}
	return filters
}

// Opposite turns each filter round.
func Opposite(filters []Filter) []Filter {
	for i, filter := range filters {
		filters[i] = filter.Not()
	}
	return filters
}

// Matching lets the tests run whose name, as nameOf gives it, one of the regular expressions matches.
// A test whose name is made up as it runs is never left out by its name.
func Matching(flag string, patterns []string, nameOf func(testsource.Test) string) []Filter {
	if len(patterns) == 0 {
		return nil
	}
	// The one look-ahead that people write is "^(?!.*slow)".
	if inner := notAhead.FindStringSubmatch(patterns[0]); inner != nil && len(patterns) == 1 {
		filters := Opposite(Matching(flag, inner[1:], nameOf))
		for i := range filters {
			filters[i].Text = flag + " " + patterns[0]
		}
		return filters
	}
	pattern, err := regexp.Compile(strings.Join(patterns, "|"))
	if err != nil || !IsPlain(patterns...) {
		return nil
	}
	return []Filter{{Text: flag + " " + strings.Join(patterns, " "), Test: func(_ string, test testsource.Test) bool {
		return pattern.MatchString(nameOf(test))
	}}}
}

var (
	notAhead = lazyre.New(`^\^\(?\(\?!(.*)\)(?:\.\)\*|\.[*+])?\$?$`)
	term     = lazyre.New(`[^\s()!&|]+|[&|]+`)
)

// Expression reads terms joined by "and", "or" and "not", or by "&", "|" and "!". It returns nil for anything else.
func Expression(text string) func(holds func(term string) bool) bool {
	operators := map[string]string{"and": "&&", "&": "&&", "&&": "&&", "or": "||", "|": "||", "||": "||", "not": "!"}
	var terms []string
	expr, err := constraint.Parse("//go:build " + term.ReplaceAllStringFunc(text, func(word string) string {
		if operator, ok := operators[word]; ok {
			return operator
		}
		terms = append(terms, word)
		return strconv.Itoa(len(terms) - 1)
	}))
	if err != nil || !IsPlain(text) {
		return nil
	}
	return func(holds func(string) bool) bool {
		return expr.Eval(func(number string) bool {
			i, _ := strconv.Atoi(number)
			return holds(terms[i])
		})
	}
}

// Tagged lets the tests run whose tags satisfy an expression.
func Tagged(flag, expression string) []Filter {
	satisfied := Expression(expression)
	if satisfied == nil {
		return nil
	}
	return []Filter{{Text: flag + " " + expression, Topic: flag, Test: func(_ string, test testsource.Test) bool {
		return satisfied(func(tag string) bool { return slices.Contains(test.Tags, tag) })
	}}}
}

// Given returns the one value that each use of the flags takes.
func (a Args) Given(flags words.List) (values []string) {
	for i, arg := range a {
		if flag, value, joined := strings.Cut(arg, "="); joined && flags.Has(flag) {
			values = append(values, value)
		} else if flags.Has(arg) && i+1 < len(a) {
			values = append(values, a[i+1])
		}
	}
	return values
}

// Last returns the value of the last use of the flags, or "".
func (a Args) Last(flags words.List) string {
	values := append([]string{""}, a.Given(flags)...)
	return values[len(values)-1]
}

var (
	namesTests = lazyre.New(`(?:^|[/._-])(?:tests?|specs?|__tests__)(?:$|[/._-])`)
	bareFlag   = lazyre.New(`^-(?:[qvx]+|-verbose|-quiet|race|short|json)$`)
)

// Places returns the operands that tell a runner where to look, or none if they may all be values of flags.
func (a Args) Places(valued, subcommands words.List) (places []string) {
	certain := false
	for i, arg := range a {
		previous := ""
		if i > 0 {
			previous = a[i-1]
		}
		if strings.HasPrefix(arg, "-") || valued.Has(previous) || subcommands.Has(arg) {
			continue
		}
		mayBeValue := strings.HasPrefix(previous, "-") && previous != "--" && !strings.Contains(previous, "=") && !bareFlag.MatchString(previous)
		isShortFlag := !strings.HasPrefix(previous, "--")
		certain = certain || !mayBeValue || strings.HasSuffix(arg, "/...") || namesTests.MatchString(arg) && (isShortFlag || path.Ext(arg) != ".xml" && path.Ext(arg) != ".json")
		places = append(places, arg)
	}
	if !certain {
		return nil
	}
	return places
}
