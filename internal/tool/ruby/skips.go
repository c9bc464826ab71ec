package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var idioms = &testsource.Idioms{
	Environments: "ENV", Lookups: "ENV.fetch", Platforms: "RUBY_PLATFORM RUBY_ENGINE",
	Call: func(name string, _ testsource.Code) (testsource.Clause, bool) {
		return testsource.Is("the platform", "Windows"), name == "Gem.win_platform?"
	},
}

// metadataSkips reads `skip: "why"`, `:skip`, `if: ready` and `unless: broken`.
func (p *rubyParser) metadataSkips(arguments []testsource.Code) (skips []testsource.Condition) {
	for _, argument := range arguments {
		key, value := argument.At(0).Text, argument.From(2)
		if argument.Is(0, ":") {
			key, value = argument.At(1).Text, argument.From(3)
		} else if !argument.Is(1, ":") {
			continue
		}
		switch line := argument[0].Line; {
		case key == "skip" && len(value) == 0:
			skips = append(skips, testsource.Always(line))
		case key == "skip" || key == "unless":
			skips = append(skips, p.condition(value, false, line)...)
		case key == "if":
			skips = append(skips, p.condition(value, true, line)...)
		}
	}
	return skips
}

// runtimeSkips finds the calls of "skip" in the body of a test or a hook.
func (p *rubyParser) runtimeSkips(body testsource.Code, depth int) (skips []testsource.Condition) {
	if depth > testsource.MaxNesting || !slices.ContainsFunc(body, func(p testsource.Piece) bool { return p.Text == "skip" || p.Text == "pending" }) {
		return nil
	}
	for _, s := range branches(body) {
		line := s.head[0].Line
		if method, _ := s.call(); method == "pending" && !s.head.Is(1, "=") && !s.head.Is(1, ".") {
			skips = append(skips, testsource.ExpectedToFail(line))
		} else if method == "skip" {
			if at := s.head.Index("if", "unless"); at > 0 {
				skips = append(skips, p.guard(s.head[at:], false)...)
			} else {
				skips = append(skips, testsource.Always(line))
			}
			continue
		}
		for _, inner := range p.runtimeSkips(s.body, depth+1) {
			guard := p.guard(s.head, false)
			switch {
			case !inner.Always:
				skips = append(skips, inner)
			case len(guard) > 0 && s.body.Index("else", "elsif") < 0:
				skips = append(skips, guard...)
			default:
				skips = append(skips, testsource.Sometimes(inner.Line))
			}
		}
	}
	return skips
}

// branches returns the statements of a body. What follows a clause such as "rescue" is that clause's body.
func branches(body testsource.Code) []statement {
	var all []statement
	for len(body) > 0 {
		end := body.Find(1, func(i int) bool { return body[i].Column < body[0].Column && body[i].Line > body[i-1].EndLine() })
		all, body = append(all, statements(body[:end])...), body[end:]
	}
	return all
}

// guard reads the "if" or "unless" before a skip or, with defines, before the definition of tests.
func (p *rubyParser) guard(head testsource.Code, defines bool) []testsource.Condition {
	if !head.Is(0, "if") && !head.Is(0, "unless") {
		return nil
	}
	return p.condition(head[1:], head.Is(0, "unless") != defines, head[0].Line)
}

// condition puts a skip into words. With negated, the test is skipped when expr is false.
func (p *rubyParser) condition(expr testsource.Code, negated bool, line int) []testsource.Condition {
	plain := syntax.Code([]byte(variableTest.ReplaceAllStringFunc(expr.String(), asLookup)))
	if negated {
		return p.SkipUnless(plain, line)
	}
	return p.SkipIf(plain, line)
}

var variableTest = lazyre.New(`ENV(?:\.(?:has_key|key|include)\?\([^()]*\)|\[[^\]]*\]\.(?:nil|blank|present)\?)`)

// asLookup rewrites a question about a variable as the plain reading of it.
func asLookup(test string) string {
	name := test[strings.IndexAny(test, "([")+1 : strings.LastIndexAny(test, ")]")]
	if strings.HasSuffix(test, "nil?") || strings.HasSuffix(test, "blank?") {
		return "!ENV[" + name + "]"
	}
	return "ENV[" + name + "]"
}
