package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// NameGlob matches names without regard to case. Only '*' is special, and it
// also matches '/': job names and logins are full of slashes and brackets.
type NameGlob string

// Matches reports whether the glob matches any of the names that are not empty.
func (g NameGlob) Matches(names ...string) bool {
	parts := strings.Split(strings.ToLower(string(g)), "*")
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && matchParts(parts, strings.ToLower(name))
	})
}

func matchParts(parts []string, name string) bool {
	if len(parts) == 1 {
		return name == parts[0]
	}
	rest, ok := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if !ok {
			break
		}
		_, rest, ok = strings.Cut(rest, part)
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// NameGlobs matches when any of its globs does.
type NameGlobs []NameGlob

// Matches reports whether any glob matches any of the names.
func (gs NameGlobs) Matches(names ...string) bool {
	return slices.ContainsFunc(gs, func(g NameGlob) bool { return g.Matches(names...) })
}

// WorkflowNames returns what a policy may call a workflow: its path, its file
// name or its display name.
func WorkflowNames(file, display string) []string {
	return []string{file, path.Base(file), display}
}

// JobNames returns what a policy may call a job: its name, with or without the
// values of its matrix leg.
func JobNames(name string) []string {
	bare, _, _ := strings.Cut(name, " (")
	return []string{name, bare}
}

// PathGlobs matches paths in the repository, with "**" for any number of
// folders. A glob that starts with '!' takes back what earlier ones matched,
// as in a workflow's path filter.
type PathGlobs []string

// Matches reports whether the last glob that matches the path includes it.
func (gs PathGlobs) Matches(file string) bool {
	for _, g := range slices.Backward(gs) {
		pattern, negated := strings.CutPrefix(g, "!")
		if doublestar.MatchUnvalidated(pattern, file) {
			return !negated
		}
	}
	return false
}

// validate also refuses the globs that are well formed but would silently miss
// what their author meant.
func (gs PathGlobs) validate() error {
	for _, g := range gs {
		pattern := strings.TrimPrefix(g, "!")
		switch {
		case pattern == "" || !doublestar.ValidatePattern(pattern):
			return fmt.Errorf("%q is not a valid glob", g)
		case strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "./"):
			_, relative, _ := strings.Cut(pattern, "/")
			return fmt.Errorf("%q matches nothing, as paths start at the repository's root; write %q", g, relative)
		case strings.HasSuffix(pattern, "/"):
			return fmt.Errorf("%q matches no file; write %q for all that the folder holds", g, g+"**")
		case gluedStars.MatchString(pattern):
			return fmt.Errorf("%q has ** next to other characters; ** stands for whole folders, as in \"**/*.md\"", g)
		}
	}
	return nil
}

var gluedStars = lazyre.New(`[^/{,]\*\*|\*\*[^/},]`)
