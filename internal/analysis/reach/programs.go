package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// reachByTargets is for runners that name each program by the folder that declares it.
// A program elsewhere may test the package too.
func (f PlacedRun) reachByTargets(p *tool.Package, w workspace.Workspace) certainty {
	if slices.ContainsFunc(f.Shares, func(share evidence.Share) bool {
		return share.Counts.Executed() > 0 && slices.Contains(w.Holders(share.Package), p)
	}) {
		return collected
	}
	return mayHaveCollected
}

// mayWrap reports whether one of the programs that it ran may start the tests of a package
// in another language: one that is named after the package, the language or a runner of it.
func (f PlacedRun) mayWrap(p *tool.Package) bool {
	if len(f.Tests) < f.Counts.Executed() {
		return true
	}
	signs := slices.Concat(words.Of(path.Base(p.Dir)), p.Language.Interpreters.Fields(), words.Of(strings.ReplaceAll(string(p.Language.Extensions), ".", " ")))
	for _, runner := range catalog.All.Runners {
		if runner.Language == p.Language {
			signs = append(signs, words.Of(string(runner.Name))[0])
		}
	}
	return slices.ContainsFunc(f.Tests, func(test evidence.Test) bool {
		return slices.ContainsFunc(words.Of(test.FullName()), func(word string) bool { return slices.Contains(signs, word) })
	})
}
