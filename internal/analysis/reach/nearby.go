package reach

import (
	"iter"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// nearby finds the executions and skips that may concern a package or a file, so that a
// repository of a thousand packages does not hold each against all. It holds their positions.
type nearby struct {
	byPackage map[*tool.Package][]int
	// byName holds executions by each package name that they print, and byDir by the folder that they collect.
	byName, byDir, byFile map[string][]int
	// open holds those that may concern any package, and strange some of those that name a package which none is known by.
	open    []int
	strange map[*tool.Language][]int
	// known holds the names of the packages.
	known map[packageName]bool

	skipsByOwner map[*tool.Package][]int
	skipsByFile  map[string][]int
	skipsByRun   map[runPart][]int
	// unplacedSkips have no package by their file, and filelessSkips no file at all.
	unplacedSkips, filelessSkips map[*evidence.Execution][]int

	// taskLanguages holds the languages of the results that each task printed.
	taskLanguages map[string]map[*tool.Language]bool
	strangers     map[*tool.Language]*strangers
}

type packageName struct {
	name     string
	language *tool.Language
}

// maxStrange is how many executions of unknown packages are held against each package whose
// name is not known. Any one of them leaves it in doubt, and more would tell nothing else.
const maxStrange = 32

// runPart is one package's part of an execution that ran several, or else all of it.
type runPart struct {
	execution *evidence.Execution
	owner     *tool.Package
}

func (r *Records) indexNearby(w workspace.Workspace, skips []analysis.Skip) {
	r.nearby = nearby{
		byPackage: map[*tool.Package][]int{}, byName: map[string][]int{}, byDir: map[string][]int{}, byFile: map[string][]int{},
		skipsByOwner: map[*tool.Package][]int{}, skipsByFile: map[string][]int{}, skipsByRun: map[runPart][]int{},
		unplacedSkips: map[*evidence.Execution][]int{}, filelessSkips: map[*evidence.Execution][]int{},
		taskLanguages: map[string]map[*tool.Language]bool{}, strangers: map[*tool.Language]*strangers{},
	}
	r.strange, r.known = map[*tool.Language][]int{}, map[packageName]bool{}
	for _, p := range w.Packages {
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			r.known[packageName{name, p.Language}] = !p.Language.Packaging.Anonymous
		}
	}
	for i, f := range r.placedRuns {
		r.addRun(i, f, w)
		if r.taskLanguages[f.Task] == nil {
			r.taskLanguages[f.Task] = map[*tool.Language]bool{}
		}
		r.taskLanguages[f.Task][f.language] = true
	}
	delete(r.byName, "")
	for i, skip := range skips {
		file := sourceFileOf(skip.Execution, skip.File)
		part := runPart{skip.Execution, r.placedRunOf[skip.Execution].soleOr(w.Owner(skip.Execution.Path(skip.File)))}
		r.skipsByRun[part] = append(r.skipsByRun[part], i)
		if file == "" {
			r.filelessSkips[skip.Execution] = append(r.filelessSkips[skip.Execution], i)
		} else {
			r.skipsByFile[file] = append(r.skipsByFile[file], i)
		}
		if owner := w.Owner(file); file != "" && owner != nil && r.placedRunOf[skip.Execution].placed() {
			r.skipsByOwner[owner] = append(r.skipsByOwner[owner], i)
		} else {
			r.unplacedSkips[skip.Execution] = append(r.unplacedSkips[skip.Execution], i)
		}
	}
}

// addRun follows the cases of PlacedRun.reaches, and errs towards keeping an execution.
func (n *nearby) addRun(i int, f PlacedRun, w workspace.Workspace) {
	for p := range f.packages {
		n.byPackage[p] = append(n.byPackage[p], i)
	}
	for file := range f.files {
		n.byFile[file] = append(n.byFile[file], i)
	}
	n.byName[f.taskOf], n.byName[f.Owner()] = append(n.byName[f.taskOf], i), append(n.byName[f.Owner()], i)
	switch {
	case f.runner.CountsPrograms || len(f.Shares) > 0:
		n.open = append(n.open, i)
	case f.listsEveryFile():
	case f.placed() && f.runner.Unit == tool.ByFile:
		n.byDir[f.Dir] = append(n.byDir[f.Dir], i)
		for _, language := range catalog.Packaged {
			if home := w.Around(f.Dir, language); home != nil {
				n.byPackage[home] = append(n.byPackage[home], i)
			}
		}
	case f.Owner() != "" && !f.namesVaguely():
		for _, p := range w.At(f.Dir) {
			n.byPackage[p] = append(n.byPackage[p], i)
		}
		// Room is kept for executions that ran a test, and that their files do not place.
		held := len(n.strange[f.language])
		hasRoom := held < maxStrange/2 || held < maxStrange && f.Ran() && len(f.packages) == 0
		if hasRoom && !n.known[packageName{f.Owner(), f.language}] {
			n.strange[f.language] = append(n.strange[f.language], i)
		}
	default:
		n.open = append(n.open, i)
	}
}

func (n *nearby) near(p *tool.Package) []int {
	found := slices.Concat(n.open, n.byPackage[p])
	for _, dir := range slash.Ancestry(p.Dir) {
		found = append(found, n.byDir[dir]...)
	}
	// A folder may be named relative to its module.
	for ending, more := p.Name, true; more; _, ending, more = strings.Cut(ending, "/") {
		found = append(found, n.byName[ending]...)
	}
	for _, alias := range p.Aliases {
		found = append(found, n.byName[alias]...)
	}
	if p.Name == "" || p.Language.Packaging.Anonymous {
		found = slices.Concat(found, n.strange[p.Language], n.strange[tool.Unknown])
	}
	return found
}

// runsNear yields, in their order, at least the executions that may have collected the package's tests.
func (r *Records) runsNear(p *tool.Package) iter.Seq[PlacedRun] { return r.runsAt(r.near(p)) }

// runsNearFile does so for a file, whose owner may be nil.
func (r *Records) runsNearFile(file string, owner *tool.Package) iter.Seq[PlacedRun] {
	if owner == nil {
		return slices.Values(r.placedRuns)
	}
	return r.runsAt(append(r.near(owner), r.byFile[file]...))
}

func (r *Records) runsAt(positions []int) iter.Seq[PlacedRun] {
	slices.Sort(positions)
	positions = slices.Compact(positions)
	return func(yield func(PlacedRun) bool) {
		for _, i := range positions {
			if !yield(r.placedRuns[i]) {
				return
			}
		}
	}
}

// skipsNear returns the positions of the skips in a file, and of its collectors' skips that name no file.
func (n *nearby) skipsNear(file *TestFile) []int {
	found := slices.Clone(n.skipsByFile[file.Path])
	for _, f := range file.Collectors {
		found = append(found, n.filelessSkips[f.Execution]...)
	}
	slices.Sort(found)
	return found
}
