package workspace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// How many changed packages have their manifests read.
const (
	// Up to fewManifests are read without asking whether that is needed.
	fewManifests = 30
	// Up to mostManifests are read of the packages that were not seen to run.
	mostManifests = 110
	// Of more than that, reading cannot settle all, and only the sampledManifests likeliest to be untested are read.
	sampledManifests = 40
)

// Sighting is what the evidence shows of one package. Its Name or its Dir may be empty.
type Sighting struct {
	Name, Dir string
	Language  *tool.Language
	// Ran is set when tests executed.
	Ran bool
}

// place is a folder or a name, within one language.
type place struct {
	at       string
	language *tool.Language
}

type sightings struct {
	// names holds the name of each folder that was seen with one and no other.
	names        map[place]string
	ranIn, ranAs map[place]bool
}

func newSightings(seen []Sighting) sightings {
	s := sightings{names: map[place]string{}, ranIn: map[place]bool{}, ranAs: map[place]bool{}}
	disputed := map[place]bool{}
	for _, one := range seen {
		dir := place{one.Dir, one.Language}
		if one.Name != "" && one.Dir != "" {
			disputed[dir] = disputed[dir] || cmp.Or(s.names[dir], one.Name) != one.Name
			s.names[dir] = one.Name
		}
		if one.Ran {
			s.ranIn[dir], s.ranAs[place{one.Name, one.Language}] = one.Dir != "", one.Name != ""
		}
	}
	maps.DeleteFunc(s.names, func(dir place, _ string) bool { return disputed[dir] })
	return s
}

// sawRun reports whether tests ran under one of the package's names.
func (s sightings) sawRun(p *tool.Package) bool {
	return slices.ContainsFunc(append([]string{p.Name}, p.Aliases...), func(name string) bool { return s.ranAs[place{name, p.Language}] })
}

// ration narrows the wanted folders of a change to many packages down to those whose manifests may decide something.
func (l *loader) ration() {
	leaves := l.changedLeaves()
	if len(leaves) <= fewManifests {
		clear(l.names)
		return
	}
	// The tests of an anonymous package are found by its folder, whatever its manifest says.
	isUnplaced := func(dir place) bool {
		return !dir.language.Packaging.Anonymous && !l.ranIn[dir] && !l.ranAs[place{l.names[dir], dir.language}]
	}
	unplaced := list.Filter(leaves, isUnplaced)
	if len(unplaced) > fewManifests {
		l.readNames(unplaced)
		unplaced = list.Filter(unplaced, isUnplaced)
	}
	if len(unplaced) > mostManifests {
		unplaced = l.leastLikeAnyName(unplaced)[:sampledManifests]
	}
	for _, dir := range leaves {
		delete(l.wanted, dir.at)
	}
	for _, dir := range unplaced {
		l.wanted[dir.at] = true
	}
}

// changedLeaves returns the wanted folders that have a manifest and are not the root of a workspace.
func (l *loader) changedLeaves() []place {
	var all []place
	inside, listed := map[place]int{}, map[place]bool{}
	for _, file := range l.own {
		dir := place{path.Dir(file), manifestLanguage(file)}
		if dir.language == nil || listed[dir] || !IsManifest(file) {
			continue
		}
		all, listed[dir] = append(all, dir), true
		for _, folder := range slash.Ancestry(dir.at)[1:] {
			inside[place{folder, dir.language}]++
		}
	}
	return list.Filter(all, func(dir place) bool { return l.wanted[dir.at] && dir.at != "." && inside[dir] < 2 })
}

// readNames asks the language of each folder for a list of all its packages' names.
func (l *loader) readNames(dirs []place) {
	asked := map[*tool.Language]bool{}
	for _, dir := range dirs {
		if names := dir.language.Packaging.Names; names != nil && !asked[dir.language] {
			asked[dir.language] = true
			for folder, name := range names(repository{l, dir.language}) {
				l.names[place{folder, dir.language}] = name
			}
		}
	}
}

var namePart = lazyre.New(`[a-z]+|[1-9]\d*|0\b`)

// leastLikeAnyName puts first the folders whose packages are likeliest to be untested: those
// whose name is known, and then those with the most words that no package that ran has in its name.
func (l *loader) leastLikeAnyName(dirs []place) []place {
	parts := func(name string) []string { return namePart.FindAllString(strings.ToLower(name), -1) }
	ran, ranParts := map[string]bool{}, map[string]bool{}
	for name := range l.ranAs {
		ran[strings.Join(parts(path.Base(name.at)), "-")] = true
		for _, part := range parts(name.at) {
			ranParts[part] = true
		}
	}
	const namedAndAbsent = 1 << 10
	doubt := map[place]int{}
	for _, dir := range dirs {
		switch own := parts(path.Base(dir.at)); {
		case l.names[dir] != "":
			doubt[dir] = namedAndAbsent
		case !ran[strings.Join(own, "-")]:
			doubt[dir] = 1 + len(list.Filter(own, func(part string) bool { return !ranParts[part] }))
		}
	}
	return slices.SortedStableFunc(slices.Values(dirs), func(a, b place) int { return cmp.Compare(doubt[b], doubt[a]) })
}
