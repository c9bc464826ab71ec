package testdiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// gain is the test code that the change writes in one file.
type gain struct {
	path   string
	traits traits
	// titles are those of its new tests, and the texts among its new code, which may name a table's rows.
	titles [][]string
}

func (e explainer) heirOf(old Site) (file string, score float64) {
	own, name := e.weights.weigh(old), nameWords(old.Name)
	for _, g := range e.gains {
		names := 0.0
		for _, title := range g.titles {
			names = max(names, overlap(name, title))
		}
		if s := likeness(own.shareIn(g.traits), names); s > score {
			file, score = g.path, s
		}
	}
	return file, score
}

func gainsOf(edits []Edit, tests, support []Revision) (gains []gain) {
	uses, written := usesIn(slices.Concat(tests, support)), map[*Version][]Edit{}
	for _, edit := range list.Filter(edits, Edit.IsWritten) {
		written[edit.After.In] = append(written[edit.After.In], edit)
	}
	isImported := func(rev Revision) bool {
		name := slash.Stem(rev.After.Path)
		return slices.ContainsFunc(tests, func(test Revision) bool {
			return slices.ContainsFunc(test.After.Imports, func(imported string) bool { return strings.Contains(imported, name) })
		}) || len(rev.After.Tests) == 0
	}
	for _, rev := range slices.Concat(tests, list.Filter(support, isImported)) {
		g := gain{path: rev.After.Path, traits: traits{}}
		g.add(traitsOf(rev.After.liveCode(uses, slices.Contains(tests, rev))), traitsOf(rev.Before.outsideTests()))
		for _, edit := range written[rev.After] {
			now, before := edit.After.traits(), traits{}
			if edit.Kind == Edited {
				before = edit.Before.traits()
			} else {
				g.titles = append(g.titles, nameWords(edit.After.Name))
			}
			g.add(now, before)
		}
		if len(g.traits) > 0 {
			gains = append(gains, g)
		}
	}
	return gains
}

// add takes in code that has something which it lacked before.
func (g *gain) add(now, before traits) {
	for trait := range now {
		if !before[trait] {
			maps.Copy(g.traits, now)
			break
		}
	}
	for trait := range now {
		if title := nameWords(trait); !before[trait] && strings.HasPrefix(trait, `"`) && len(title) > 1 {
			g.titles = append(g.titles, title)
		}
	}
}

// uses counts how often each name occurs after the change, and knows the types that others extend.
type uses struct {
	counts   map[string]int
	extended map[string]bool
}

func usesIn(revisions []Revision) uses {
	u := uses{map[string]int{}, map[string]bool{}}
	for _, rev := range revisions {
		for _, token := range rev.After.Code {
			u.counts[token.Text]++
		}
		for _, d := range rev.After.declared() {
			u.counts[d.Name]--
			for _, base := range d.Bases {
				u.extended[base.Text] = true
			}
		}
	}
	return u
}

// liveCode is the tables and helpers of a file. A function that nothing calls is none, whatever it once was.
func (v *Version) liveCode(u uses, hasOwnTests bool) testsource.Code {
	var dead []testsource.Span
	for _, d := range v.declared() {
		isUnused := u.counts[d.Name] <= 0 && !u.extended[d.Owner]
		if span := d.Code.Span(); d.IsFunction && isUnused && !v.HoldsTestIn(span) {
			dead = append(dead, span)
		}
	}
	if hasOwnTests {
		return without(v.outsideTests(), dead)
	}
	return without(v.Code, dead)
}
