package rulings

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// inFullRun says so when each package and file that the claim's command selects ran as part of a wider run.
func (rs *Rulings) inFullRun(claim claims.Claim, commands []purpose.Command) string {
	widens := func(word string) bool { return !tool.Args{word}.HasFlag(catalog.AnyFlags().Selecting) }
	if len(commands) != 1 || slices.ContainsFunc(ownSwitches(claim, rs.Evidence.Steps), widens) {
		return ""
	}
	selected := claimTopics(claims.Claim{}, commands)
	if len(selected) == 0 {
		selected = claim.Topics
	}
	anyFailed := slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool { return !e.Clean() })
	if len(selected) == 0 || anyFailed || slices.ContainsFunc(selected, func(name string) bool { return !rs.ranInFull(name, commands[0]) }) {
		return ""
	}
	return rs.recorder() + " ran " + report.CodeList(selected, 3) + " in a wider run"
}

// ranInFull reports whether the tests of the package or file with this name ran.
func (rs *Rulings) ranInFull(name string, command purpose.Command) bool {
	name = strings.Trim(name, "{}")
	named := func(p *tool.Package) bool { return p.Name == name || p.Dir == name || path.Base(p.Name) == name }
	if packages := list.Filter(rs.Workspace.Packages, named); len(packages) == 1 {
		return rs.reach.ResultOf(packages[0]).Row.Status == report.PackageRan
	}
	return slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool {
		isPackage := e.Owner() == name || strings.HasSuffix(e.Owner(), "/"+name) || evidence.RepoPath(e.Dir) == name
		hasFile := slices.ContainsFunc(e.Files, func(file evidence.TestFile) bool {
			onlySkipped := file.Counts.Skipped > 0 && file.Counts.Executed() == 0
			return evidence.SameFile(e.Path(file.Path), name) && !onlySkipped
		})
		return e.Ran() && !e.Filtered && mayStart(command, e) && (isPackage || hasFile)
	})
}
