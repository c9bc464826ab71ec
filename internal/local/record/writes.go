package record

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
)

var (
	sourceExtensions = strings.Fields(`.py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .go .rs
		.c .h .cc .cpp .hpp .m .swift .java .kt .scala .cs .fs .rb .php .ex .exs .erl .hs .lua .dart .zig .sh .sql .proto`)
	// outputFolders hold what tools make, even where it looks like source code.
	outputFolders = strings.Fields("node_modules coverage htmlcov lcov-report dist target .venv .tox")
)

// IsSource reports whether a file is named like source code.
func IsSource(file string) bool { return slices.Contains(sourceExtensions, path.Ext(file)) }

// writes says what each file that changed during the run means for its result.
func writes(changed []string, before, after *git.Snapshot, reports []string) []receipt.Write {
	var all []receipt.Write
	for _, file := range changed {
		_, existed := before.Files[file]
		tracked := before.Tracked(file) || after.Tracked(file)
		source := IsSource(file)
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
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(outputFolders, folder)
	})
}
