package js

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
)

// workspaceEntry matches how yarn 2 and later, and bun, resolve a member: "@demo/api@workspace:packages/api".
var workspaceEntry = lazyre.New(`(?:resolution: |\[)"(@?[^"@\s]+)@workspace:([^"]+)"`)

// lockedNames reads the workspace's members from the lock file in the root. Those of pnpm and of yarn 1 do not name them.
func lockedNames(repo tool.Repository) map[string]string {
	locks := []string{"package-lock.json", "yarn.lock", "bun.lock"}
	i := slices.IndexFunc(locks, repo.Has)
	if i < 0 {
		return nil
	}
	data, _ := repo.Read(locks[i])
	names := map[string]string{}
	for _, entry := range workspaceEntry.FindAllStringSubmatch(string(data), -1) {
		names[path.Clean(entry[2])] = entry[1]
	}
	var npm struct {
		Packages map[string]struct {
			Link     bool
			Resolved string
		}
	}
	_ = json.Unmarshal(data, &npm) // the other lock files have another form
	for installed, entry := range npm.Packages {
		// A member is linked under its own name. A deeper link may be an alias.
		if name, ok := strings.CutPrefix(installed, "node_modules/"); ok && entry.Link && !strings.Contains(name, "node_modules/") {
			names[path.Clean(entry.Resolved)] = name
		}
	}
	return names
}
