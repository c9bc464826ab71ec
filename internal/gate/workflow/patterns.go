package workflow

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Patterns is a filter under "on". Of the patterns that match, the last one
// decides, and one that starts with "!" says no.
type Patterns []string

// UnmarshalYAML takes one pattern or a list of them.
func (p *Patterns) UnmarshalYAML(node *yaml.Node) error { return (*keys)(p).UnmarshalYAML(node) }

// Matcher compiles the patterns. One that GitHub would reject matches nothing.
func (p Patterns) Matcher() func(string) bool {
	compiled := list.Map(p, func(pattern string) *regexp.Regexp {
		matcher, _ := regexp.Compile("^" + patternToken.ReplaceAllStringFunc(strings.TrimPrefix(pattern, "!"), asRegexp) + "$")
		return matcher
	})
	return func(text string) bool {
		for i, matcher := range slices.Backward(compiled) {
			if matcher != nil && matcher.MatchString(text) {
				return !strings.HasPrefix(p[i], "!")
			}
		}
		return false
	}
}

var patternToken = lazyre.New(`(?s)\*\*/?|\\.|\[[\w-]+\]|.`)

// asRegexp differs from a glob in that "?" and "+" repeat what stands before them.
func asRegexp(token string) string {
	switch {
	case token == "**/":
		return `(?:.*/)?`
	case token == "**":
		return `(?:.*)`
	case token == "*":
		return `(?:[^/]*)`
	case token == "?", token == "+", len(token) > 1 && token[0] == '[':
		return token
	default:
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}
}
