package inspect

import (
	"path"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// settleFolders finds the packages of one folder whose test files have all been read,
// and hold only benchmarks and helpers.
func (r *sourceReader) settleFolders(paths []string) {
	mayTest := map[string]bool{}
	for _, file := range paths {
		if catalog.LanguageOf(file).ByFolder() && catalog.IsTestFile(file) {
			source := r.facts.Sources[file]
			mayTest[path.Dir(file)] = mayTest[path.Dir(file)] || source == nil || !source.Read || len(source.Tests) > 0
		}
	}
	for p := range r.packages {
		if p.Language.ByFolder() && !mayTest[p.Dir] && !r.facts.Workspace.Incomplete {
			p.Tests = tool.HasNoTests
		}
	}
}

// findIdleWorkflows reads the changed workflows.
func (r *sourceReader) findIdleWorkflows() {
	for _, file := range r.files {
		if !workflow.IsFile(file.Path) {
			continue
		}
		if before, after, ok := r.versions(file); ok && isIdle(file.PathBefore(), before) && isIdle(file.Path, after) {
			r.facts.IdleWorkflows = append(r.facts.IdleWorkflows, file.Path)
		}
	}
}

// isIdle reports whether a version of a workflow is absent or has nothing to do with tests.
func isIdle(name string, data []byte) bool {
	if len(data) == 0 {
		return true
	}
	file, err := workflow.Parse(data, func(string) []byte { return nil })
	if err != nil {
		return false
	}
	return file.RunsNoTests() || !file.Has(purpose.Tests) && purpose.NamesChore(path.Base(name))
}
