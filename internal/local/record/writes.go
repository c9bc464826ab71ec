package record

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	known = catalog.All.Files
	// outputFolder holds what tools make, even where it looks like source code.
	outputFolder = ("coverage|dist|" + known.Built + "|" + tool.Pattern((known.Installed + " " + known.Private).Pattern())).Whole()
)

// writes says what each file that changed during the run means for its result.
func writes(changed []string, before, after *git.Snapshot, reports []string) []receipt.Write {
	var all []receipt.Write
	for _, file := range changed {
		_, existed := before.Files[file]
		tracked := before.Tracked(file) || after.Tracked(file)
		source := catalog.IsSource(file)
		write := receipt.Write{Path: file}
		switch {
		case slices.Contains(reports, file), !tracked && (!source || inOutputFolder(file)):
			write.Effect = receipt.ByProduct
		case !source:
			write.Effect = receipt.Updated
		case existed:
			write.Effect = receipt.Rewritten
		default:
			write.Effect = receipt.Generated
		}
		all = append(all, write)
	}
	return all
}

func inOutputFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), outputFolder.MatchString)
}
