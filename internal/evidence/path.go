package evidence

import (
	"path"
	"regexp"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/slash"
)

// checkoutRoot matches where GitHub's runners put a checkout: hosted Linux and
// macOS, hosted Windows, job containers, self-hosted, and container actions.
var checkoutRoot = regexp.MustCompile(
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
func (e Execution) Path(file string) string {
	if file == "" {
		return ""
	}
	file = slash.Printed(file)
	if dir := RepoPath(e.Dir); !IsAbs(file) && !IsAbs(dir) {
		return path.Join(dir, file)
	}
	return RepoPath(file)
}
