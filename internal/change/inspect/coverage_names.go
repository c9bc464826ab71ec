package inspect

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// entry is a report's word on a changed file.
type entry struct {
	report *evidence.Coverage
	file   *evidence.CoveredFile
	// ambiguous is set when its name fits another file just as well.
	ambiguous bool
}

// coveredFiles is what the names in all reports mean.
type coveredFiles struct {
	// entries are by the paths of the changed files.
	entries map[string][]entry
	// kinds holds the folder and the extension of each file that some report measures.
	kinds map[[2]string]bool
}

func nameCoveredFiles(ctx context.Context, facts *analysis.Facts, head change.Tree) (coveredFiles, error) {
	found := coveredFiles{entries: map[string][]entry{}, kinds: map[[2]string]bool{}}
	if len(facts.Evidence.Coverage) == 0 {
		return found, nil
	}
	paths, _, err := head.Paths(ctx)
	if err != nil && !errors.Is(err, change.ErrNotRead) {
		return found, fmt.Errorf("listing the repository's files: %w", err)
	}
	changed := facts.CodePaths()
	l := newLayout(slices.Concat(paths, changed))
	l.learn(facts.Workspace)
	for i := range facts.Evidence.Coverage {
		report := &facts.Evidence.Coverage[i]
		finder := newFileFinder(l, report, facts.Evidence.Executions)
		for j := range report.Files {
			found.add(finder, &report.Files[j], changed)
		}
	}
	return found, nil
}

func (c coveredFiles) add(finder *fileFinder, file *evidence.CoveredFile, changed []string) {
	if file.Package {
		for _, source := range changed {
			if owner := finder.Owner(source); owner != nil && owner.IsCalled(file.Path) && owner.Dir == path.Dir(source) {
				c.entries[source] = append(c.entries[source], entry{report: finder.report, file: file})
			}
		}
		return
	}
	// Only a name that may mean a changed file is worth the choice among namesakes.
	candidates := finder.candidates(file.Path)
	if slices.ContainsFunc(candidates, func(name string) bool { return slices.Contains(changed, name) }) {
		candidates = finder.choose(file.Path, candidates)
		for _, name := range candidates {
			c.entries[name] = append(c.entries[name], entry{report: finder.report, file: file, ambiguous: len(candidates) > 1})
		}
	}
	if len(candidates) == 1 && !finder.report.OmitsExecuted {
		c.kinds[[2]string{path.Dir(candidates[0]), path.Ext(candidates[0])}] = true
	}
}

// isAmongMeasured leaves the root aside for files below it, since anything lies there.
func (c coveredFiles) isAmongMeasured(file string) bool {
	folders := slash.Ancestry(path.Dir(file))
	return slices.ContainsFunc(folders[:max(1, len(folders)-1)], func(dir string) bool { return c.kinds[[2]string{dir, path.Ext(file)}] })
}
