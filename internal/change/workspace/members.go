package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// members holds a workspace's globs, relative to its folder.
type members struct {
	dir              string
	include, exclude []string
}

// newMembers sorts globs into plain ones and those negated with '!'.
func newMembers(dir string, globs []string) members {
	m := members{dir: dir}
	for _, glob := range globs {
		if negated, ok := strings.CutPrefix(glob, "!"); ok {
			m.exclude = append(m.exclude, negated)
		} else {
			m.include = append(m.include, glob)
		}
	}
	return m
}

func (m members) matches(globs []string, dir string) bool {
	relative := strings.TrimPrefix(dir, m.dir+"/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := doublestar.Match(path.Clean(glob), relative) // a broken glob matches nothing
		return matched
	})
}

// innermost returns the nearest workspace above dir. Outer ones come first in the list.
func innermost(workspaces []members, dir string) (members, bool) {
	for _, m := range slices.Backward(workspaces) {
		if m.dir != dir && Within(dir, m.dir) {
			return m, true
		}
	}
	return members{}, false
}
