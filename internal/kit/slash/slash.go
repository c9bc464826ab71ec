// Package slash works on the slash-separated paths of a repository, whose root is ".".
package slash

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// Within reports whether a path is the folder dir or lies inside it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Ancestry returns a folder and those above it, nearest first.
func Ancestry(dir string) []string {
	folders := []string{dir}
	for parent := path.Dir(dir); parent != dir; dir, parent = parent, path.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// Under reports whether a folder above the file has one of these names.
func Under(file string, folders words.List) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folders.Has(folder) {
			return true
		}
	}
	return false
}

// WithoutExt returns a path without its extension.
func WithoutExt(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// Stem is a file's name without its folder and extension.
func Stem(file string) string { return WithoutExt(path.Base(file)) }

// From turns the backslashes of a Windows path round.
func From(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// Printed is From for a path that a tool may have printed as a file URL.
func Printed(name string) string { return strings.TrimPrefix(From(name), "file://") }
