package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// The methods of RSpec, Minitest and Rails. An "x" before a group or an example skips it, and an "f" focuses it.
const (
	groups   words.List = "describe context feature example_group"
	shared   words.List = "shared_examples shared_examples_for shared_context"
	examples words.List = "it specify example scenario its test should"
	hooks    words.List = "before around setup"
)

type rubyParser struct {
	testsource.File
	testsource.Definitions
}

// place is a scope, with the words that RSpec puts before an example's own.
type place struct {
	testsource.Scope
	prefix string
	depth  int
}

func parseSource(_ string, src []byte) testsource.File {
	p := rubyParser{Definitions: idioms.Define()}
	p.block(statements(syntax.Code(src)), place{})
	return p.File
}

func (p *rubyParser) block(block []statement, at place) {
	if at.depth++; at.depth > testsource.MaxNesting {
		return
	}
	for _, s := range block {
		if name := s.head.At(0).Text; s.head.Is(1, "=") && name == strings.ToUpper(name) {
			p.Of[name] = s.head[2:]
		}
		if method, _ := s.call(); hooks.Has(method) || s.head.Is(0, "def", "setup") {
			at.Scope = at.With(p.runtimeSkips(s.body, 0)...)
		}
	}
	for _, s := range block {
		p.statement(s, at)
	}
}

func (p *rubyParser) statement(s statement, at place) {
	method, arguments := s.call()
	plain := method
	if rest := strings.TrimLeft(method[:min(1, len(method))], "xf") + method[min(1, len(method)):]; (groups + " " + examples).Has(rest) {
		plain = rest
	}
	unwritten := (method == "skip" || method == "pending") && len(arguments) > 0 && at.prefix != ""
	if unwritten || plain != method && method[0] == 'x' {
		at.Scope = at.With(testsource.Always(s.head[0].Line))
	}
	switch {
	case method == "require" || method == "require_relative":
		p.readImport(method, arguments)
	case method == "class" || method == "module":
		p.suite(s, strings.ReplaceAll(s.head.Cut(1, s.head.Find(1, func(i int) bool { return s.head.Is(i, "<") || s.head.Is(i, ";") })).String(), " ", ""), at)
	case method == "def":
		if name := s.head.At(1).Text; strings.HasPrefix(name, "test_") && len(at.Suites) > 0 {
			p.Tests = append(p.Tests, at.WithBody(p.runtimeSkips(s.body, 0)).Test(name, s.whole, 1))
		}
	case shared.Has(method):
		// Its examples run under the name of whichever group includes them.
		p.Exports, at.prefix, at.Parametrized = true, "%s", true
		p.block(statements(s.body), at)
	case groups.Has(plain) && s.hasBlock():
		name := title(arguments)
		at.Scope, at.prefix = at.With(p.metadataSkips(arguments)...).Tagged(tagsOf(arguments)...), joinTitles(at.prefix, name)
		p.suite(s, name, at)
	case hooks.Has(method), method == "let", method == "subject":
	case unwritten || examples.Has(plain) && (len(arguments) > 0 || s.hasBlock()):
		p.example(s, plain, arguments, at)
	default:
		p.controlFlow(s, at)
	}
}

func (p *rubyParser) readImport(method string, arguments []testsource.Code) {
	if len(arguments) != 1 {
		return
	}
	if name, ok := arguments[0].Literal(); ok {
		if method == "require_relative" && !strings.HasPrefix(name, ".") {
			name = "./" + name
		}
		p.Imports = append(p.Imports, name)
	}
}

func (p *rubyParser) suite(s statement, name string, at place) {
	tests, suites := len(p.Tests), len(p.Suites)
	at.Scope = at.Enter(name)
	p.block(statements(s.body), at)
	if len(p.Tests) > tests || at.prefix != "" {
		p.Suites = slices.Insert(p.Suites, suites, testsource.Suite{Name: name, Span: s.whole.Span(), Skips: at.Skips})
	}
}

// controlFlow reads the tests that a loop or a condition defines.
func (p *rubyParser) controlFlow(s statement, at place) {
	switch {
	case s.head.Index("each", "each_with_index", "each_pair", "each_key", "times", "for") >= 0:
		at.Parametrized = true
	case s.body.Index("else", "elsif") < 0 && slices.ContainsFunc(s.head, isConstant):
		// A condition on local variables only picks among the rows of a table.
		at.Scope = at.With(p.guard(s.head, true)...)
	}
	p.block(branches(s.body), at)
}

func isConstant(p testsource.Piece) bool {
	return p.Kind == testsource.Word && className.MatchString(p.Text)
}

var interpolation = lazyre.New(`#\{[^}]*\}`)

func (p *rubyParser) example(s statement, method string, arguments []testsource.Code, at place) {
	own := at.With(p.metadataSkips(arguments)...).Tagged(tagsOf(arguments)...).WithBody(p.runtimeSkips(s.body, 0))
	if !s.hasBlock() && len(own.Skips) == 0 && method != "should" {
		own = own.With(testsource.Always(s.head[0].Line))
	}
	name := title(arguments[:min(1, len(arguments))])
	printed, nameAt := name, slices.IndexFunc(s.whole, func(p testsource.Piece) bool { return p.Kind == testsource.String })
	if name == "" || method == "its" {
		// The runner makes a name of the matcher.
		name, printed, nameAt = strings.TrimSpace(name+" "+s.body.Brief()), "%s", -1
	}
	test := own.Test(name, s.whole, nameAt)
	test.Parametrized = test.Parametrized || strings.Contains(at.prefix+name, "#{")
	for _, title := range printedTitles(method, at.prefix, printed) {
		test.Titles = append(test.Titles, interpolation.ReplaceAllLiteralString(title, "%s"))
	}
	p.Tests = append(p.Tests, test)
}

// tagsOf reads the metadata after a title: ":slow" or "slow: true".
func tagsOf(arguments []testsource.Code) (tags []string) {
	for _, argument := range arguments[min(1, len(arguments)):] {
		if argument.Is(0, ":") {
			tags = append(tags, argument.At(1).Text)
		} else if argument.Is(1, ":", "true") {
			tags = append(tags, argument[0].Text)
		}
	}
	return tags
}

// printedTitles are the names that the runners give an example.
func printedTitles(method, prefix, name string) []string {
	switch {
	case method == "test":
		return []string{"test_" + strings.Join(strings.Fields(name), "_")}
	case method == "should":
		return []string{"test%s should " + name + "."}
	case name == "%s":
		return []string{joinTitles(prefix, "is expected %s"), joinTitles(prefix, "should %s")}
	default:
		return []string{joinTitles(prefix, name), "test_%s_" + name}
	}
}

// joinTitles puts no space between a class and "#method".
func joinTitles(outer, inner string) string {
	namesMethod := strings.HasPrefix(inner, "#") && !strings.HasPrefix(inner, "#{") || strings.HasPrefix(inner, ".") || strings.HasPrefix(inner, "::")
	if outer == "" || namesMethod && className.MatchString(outer) {
		return outer + inner
	}
	return outer + " " + inner
}

var className = lazyre.New(`^[A-Z][\w:]*$`)

// title reads the description among a call's arguments: a class, a text, or both.
func title(arguments []testsource.Code) (text string) {
	for i, argument := range arguments[:min(2, len(arguments))] {
		switch {
		case argument.At(0).Kind == testsource.String:
			var part strings.Builder
			for _, piece := range argument {
				if piece.Kind == testsource.String {
					part.WriteString(piece.Value())
				}
			}
			text = joinTitles(text, part.String())
		case i > 0 || argument.Is(1, ":") && len(argument) > 2:
		case className.MatchString(strings.TrimPrefix(argument.String(), "::")) || argument.Is(0, ":"):
			text = strings.TrimLeft(argument.String(), ":")
		default:
			text = "#{" + strings.ReplaceAll(argument.Brief(), "}", "") + "}"
		}
	}
	return text
}
