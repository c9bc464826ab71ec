package inspect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// choose narrows the candidates for a name by all else that is known of the report. It
// leaves more than one where nothing tells them apart.
func (f *fileFinder) choose(printed string, candidates []string) []string {
	name := cleanPath(printed)
	if f.ownDir != "" && !evidence.IsAbs(name) && !strings.HasPrefix(name, "../") && !catalog.LanguageOf(name).ByFolder() {
		// A table of one package says nothing of another's file, unless it spells out the whole path.
		candidates = list.Filter(candidates, func(file string) bool {
			return slash.Within(file, f.ownDir) || file == name || f.report.Floating && strings.Contains(name, "/")
		})
	}
	// The report's own roots already had their say.
	if len(f.existing(f.roots(), name)) > 1 {
		return candidates
	}
	startsFrom := func(dirs ...string) func(string) bool {
		return func(file string) bool {
			return slices.ContainsFunc(dirs, func(dir string) bool { return f.startsFrom(dir, name, file) })
		}
	}
	reportPath := cmp.Or(f.report.Path, f.report.Origin.File)
	for _, fits := range []func(file string) bool{
		startsFrom(f.ownDir),
		func(file string) bool { return !catalog.IsFixture(file) },
		func(file string) bool { return f.holdsMostNames(name, file, candidates) },
		startsFrom(f.reportDir("/" + reportPath)),
		func(file string) bool { return f.isPackageNamedIn(reportPath, file) },
		startsFrom(f.runDirs...),
		func(file string) bool { return !f.report.Floating || !catalog.IsSupport(file) },
		func(file string) bool { return file == name && !f.report.Floating && len(f.runDirs) <= 1 },
	} {
		if kept := list.Filter(candidates, fits); len(kept) > 0 && len(candidates) > 1 {
			candidates = kept
		}
	}
	return candidates
}

func (f *fileFinder) roots() []string {
	return slices.Compact(slices.Sorted(slices.Values(list.Map(f.report.Roots, f.printedDir))))
}

// startsFrom reports whether a tool that ran in dir would give the file this name.
func (f *fileFinder) startsFrom(dir, name, file string) bool {
	if dir == "" {
		return false
	}
	if f.report.Floating || catalog.LanguageOf(file).Naming.Classes {
		owner := f.Owner(file)
		return owner != nil && owner.Dir == dir
	}
	return path.Join(dir, name) == file
}

// holdsMostNames reports whether the folder from which the name leads to this file has all of the report's
// names that any rival's folder has. A report of several packages has names that only the rival holds.
func (f *fileFinder) holdsMostNames(name, file string, rivals []string) bool {
	own := f.namesUnder(strings.TrimSuffix(file, name))
	return list.All(rivals, func(rival string) bool {
		theirs := slices.Collect(maps.Keys(f.namesUnder(strings.TrimSuffix(rival, name))))
		return list.All(theirs, func(name string) bool { return own[name] })
	})
}

// namesUnder returns the report's names that exist after a prefix.
func (f *fileFinder) namesUnder(prefix string) map[string]bool {
	if f.held == nil {
		f.held = map[string]map[string]bool{}
	}
	if f.held[prefix] == nil {
		f.held[prefix] = map[string]bool{}
		for _, file := range f.report.Files {
			if name := cleanPath(file.Path); f.files[prefix+name] {
				f.held[prefix][name] = true
			}
		}
	}
	return f.held[prefix]
}

// isPackageNamedIn reports whether a report's artifact or folder carries the name of the folder of the file's package.
func (f *fileFinder) isPackageNamedIn(reportPath, file string) bool {
	owner := cmp.Or(f.Owner(file), &tool.Package{})
	spaced := func(name string) string { return " " + strings.Join(words.Of(name), " ") + " " }
	return owner.Dir != "" && owner.Dir != "." && strings.Contains(spaced(path.Dir(reportPath)), spaced(path.Base(owner.Dir)))
}
