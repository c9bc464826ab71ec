package proof

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// PassedUnchanged reports whether the change leaves the oracle alone, and it passed on the base commit.
func (pf *Proof) PassedUnchanged(o Oracle) bool {
	if pf.Base == nil || pf.Change == nil || pf.Change.Truncated {
		return false
	}
	return !slices.ContainsFunc(pf.Change.Files, func(file change.File) bool { return pf.edits(file, o) }) && o.RunIn(pf.Base.Evidence).Outcome == Passed
}

func (pf *Proof) edits(file change.File, o Oracle) bool {
	if o.Folder {
		return catalog.IsTestFile(file.Path) && (o.Path == "." || strings.HasPrefix(file.Path, o.Path+"/"))
	}
	source := pf.Sources[o.Path]
	if file.Path == o.Path && o.Named && source != nil && source.Read && len(o.Tests) > 0 {
		return slices.ContainsFunc(o.Tests, source.IsWritten)
	}
	return file.Path == o.Path
}
