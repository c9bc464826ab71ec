package evidence

import (
	"iter"
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// checkoutRoot matches where GitHub's runners put a checkout: hosted Linux and
// macOS, hosted Windows, job containers, self-hosted, and container actions.
var checkoutRoot = lazyre.New(
	`^(?:(?:/(?:home|Users)/runner/work|/?[A-Za-z]:/a|/__w|.*?/_work)/[^/]+/[^/]+|/github/workspace)(?:/|$)`)

// RepoPath makes a path that a runner printed relative to the repository's
// root, where it lies in a known checkout folder. The root itself is ".".
func RepoPath(printed string) string {
	if printed == "" {
		return ""
	}
	name := slash.Printed(printed)
	if IsAbs(name) {
		name = name[len(checkoutRoot.FindString(name)):]
	}
	return path.Clean(name)
}

// IsAbs reports whether a slash-separated path is absolute on any system.
func IsAbs(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1] == ':' && name[2] == '/'
}

// Path returns the best guess at where one of the execution's files lies in
// the repository. When the folder is unknown, that is the name as printed.
func (e Execution) Path(file string) string { return pathIn(RepoPath(e.Dir), file) }

// FilesByPath yields the execution's files, each with its Path.
func (e Execution) FilesByPath() iter.Seq2[string, TestFile] {
	return func(yield func(string, TestFile) bool) {
		dir := RepoPath(e.Dir)
		for _, file := range e.Files {
			if !yield(pathIn(dir, file.Path), file) {
				return
			}
		}
	}
}

func pathIn(dir, file string) string {
	if file == "" {
		return ""
	}
	if file = slash.Printed(file); !IsAbs(file) && !IsAbs(dir) {
		return path.Join(dir, file)
	}
	return RepoPath(file)
}
