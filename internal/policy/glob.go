package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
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

// PathGlobs matches paths in the repository, with "**" for any number of folders.
type PathGlobs []string

// Matches reports whether any glob matches the path.
func (gs PathGlobs) Matches(file string) bool {
	return slices.ContainsFunc(gs, func(g string) bool { return doublestar.MatchUnvalidated(g, file) })
}
