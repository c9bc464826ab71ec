package inherited

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/purpose"
)

// pinnedAction is a line that names an action and its version. Its groups are the key and the action.
var pinnedAction = lazyre.New(`^(\s*(?:-\s+)?uses:\s*)["']?([\w.-]+/[\w./-]+)@[\w./+-]+["']?(?:\s+#.*)?$`)

// OnlyBumpsActions reports whether a workflow's patch changes nothing but comments and the versions
// of actions. A called workflow and greenproof itself are no such actions: they hold the tests and the verdict.
func OnlyBumpsActions(file change.File) bool {
	hunks, err := change.ParsePatch(file.Patch)
	if err != nil || len(hunks) == 0 || file.Status != change.Modified {
		return false
	}
	for _, hunk := range hunks {
		if !slices.Equal(versionless(hunk, change.Addition), versionless(hunk, change.Deletion)) {
			return false
		}
	}
	return true
}

// versionless returns the side of a hunk that lacks one kind of line, without comments and versions.
func versionless(hunk change.Hunk, without change.LineKind) []string {
	var lines []string
	for _, line := range hunk.Lines {
		text := strings.TrimRight(line.Text, " \t\r")
		if line.Kind == without || text == "" || strings.HasPrefix(strings.TrimSpace(text), "#") {
			continue
		}
		if found := pinnedAction.FindStringSubmatch(text); found != nil && isPlainAction(found[2]) {
			text = found[1] + found[2]
		}
		lines = append(lines, text)
	}
	return lines
}

func isPlainAction(name string) bool {
	return !strings.Contains(name, "/.github/workflows/") && !strings.Contains(strings.ToLower(name), purpose.GateName)
}
