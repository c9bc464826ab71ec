package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// sightings returns what the evidence says of the packages before any manifest is read.
func (l layout) sightings(set evidence.Set) []workspace.Sighting {
	var seen []workspace.Sighting
	for _, run := range set.TaskRuns {
		for _, task := range run.Tasks {
			seen = append(seen, workspace.Sighting{Name: task.Package(), Dir: task.Dir, Language: catalog.LanguageTestedBy(run.Runner)})
		}
	}
	for _, e := range set.Executions {
		sighting := workspace.Sighting{Name: e.Owner(), Language: catalog.LanguageTestedBy(e.Runner), Ran: e.Ran()}
		if catalog.Runner(e.Runner).Unit == tool.ByFile {
			// Without a name, the folder is never guessed from it.
			e.Task, e.Package = "", ""
			sighting.Dir = l.chooseDir(e, []string{l.printedDir(e.Dir)})
		}
		seen = append(seen, sighting)
		for _, share := range e.Shares {
			seen = append(seen, workspace.Sighting{Name: share.Package, Language: sighting.Language, Ran: share.Counts.Executed() > 0})
		}
	}
	return seen
}

// chooseDir takes the first hint that the files bear out. Failing that, it
// takes the one folder under which most of them exist, or else the first hint.
func (l layout) chooseDir(e evidence.Execution, hints []string) string {
	const sample = 200
	printed := printedFiles(e)
	files := list.Map(printed[:min(len(printed), sample)], cleanPath)
	isInCheckout := func(file string) bool { return evidence.IsAbs(file) && longestSuffix(file, l.files) != "" }
	if cmp.Or(hints...) == "" && slices.ContainsFunc(files, isInCheckout) {
		return "."
	}
	for _, hint := range hints {
		if hint != "" && slices.ContainsFunc(files, func(file string) bool { return l.holds(hint, file) }) {
			return hint
		}
	}
	// A list that was cut short may lack the folder that the runner was really in.
	if best := l.bestOf(l.poll(files), e.Owner()); len(best) == 1 && !l.Incomplete {
		return best[0]
	}
	return cmp.Or(hints...)
}

func (l layout) holds(dir, file string) bool {
	return l.files[strings.TrimPrefix(dir+"/"+file, "./")]
}

// poll holds the folders under which most of some files exist.
type poll struct {
	winners []string
	// byName holds them by their plainName.
	byName map[string][]string
}

// poll lets the rarer names propose the folders, since one that every package has tells none apart.
func (l layout) poll(files []string) poll {
	const rare = 20
	isRare := func(file string) bool { n := len(l.endingIn(file)); return n > 0 && n <= rare }
	key := strings.Join(files, "\n")
	result, known := l.polls[key]
	if known {
		return result
	}
	proposers, others := list.Filter(files, isRare), slices.DeleteFunc(slices.Clone(files), isRare)
	if len(proposers) == 0 {
		proposers, others = files, nil
	}
	votes := map[string]int{}
	for _, file := range proposers {
		for _, found := range l.endingIn(file) {
			votes[path.Clean("./"+strings.TrimSuffix(found, file))]++
		}
	}
	most := 0
	for dir, n := range votes {
		switch n += len(list.Filter(others, func(file string) bool { return l.holds(dir, file) })); {
		case n > most:
			most, result.winners = n, []string{dir}
		case n == most:
			result.winners = append(result.winners, dir)
		}
	}
	result.byName = map[string][]string{}
	for _, dir := range result.winners {
		result.byName[plainName(dir)] = append(result.byName[plainName(dir)], dir)
	}
	l.polls[key] = result
	return result
}

// bestOf breaks a tie in favour of a folder that is named like the package, where names follow folders.
func (l layout) bestOf(result poll, owner string) []string {
	alike := result.byName[plainName(owner)]
	if owner == "" || len(alike) != 1 || l.misleading {
		return result.winners
	}
	hasOtherName := func(p *tool.Package) bool {
		return p.Name != "" && !p.Language.Packaging.Anonymous && !p.IsCalled(owner)
	}
	if list.SomeAndAll(l.At(alike[0]), hasOtherName) {
		return result.winners
	}
	return alike
}

// plainName is what a package's name and its folder usually have in common.
func plainName(name string) string { return strings.ReplaceAll(path.Base(name), "_", "-") }
