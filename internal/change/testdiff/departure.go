package testdiff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/report"
)

// Departure is what is known of a test that has no later self.
type Departure struct {
	// Why is a clause that says how it went.
	Why string
	// Explained is set when it went for a reason, and Doubted when it may have.
	Explained, Doubted bool
	// Path is what its file is called after the change, if it is still there.
	Path string
}

// Surroundings is the rest of a change that removes tests.
type Surroundings struct {
	// Code holds the changed source files, and Support those that serve tests.
	Code, Support []Revision
	// RemovedFiles are of any kind.
	RemovedFiles []string
	// RemovedProject returns the folder around a test file that the change removes with all its code, or "".
	RemovedProject func(tests string) string
	// IsAbout reports whether a test file is about a source file.
	IsAbout func(tests *Version, source string) bool
	// Partial is set when some changed files could not be read.
	Partial bool
}

// Explain fills in the Departure of each removed test.
func Explain(edits []Edit, revisions []Revision, around Surroundings) {
	e := explainer{
		Surroundings: around, projects: map[*Version]string{}, weights: scales{}, successor: map[*Version]*Version{},
		retired: retiredCode(around.Code), gains: gainsOf(edits, revisions, around.Support),
	}
	for _, rev := range revisions {
		e.successor[rev.Before] = rev.After
	}
	for i, edit := range edits {
		if edit.Kind == Removed {
			edits[i].Departure = e.explain(edit.Before)
			edits[i].Departure.Path = e.successor[edit.Before.In].Path
		}
	}
}

type explainer struct {
	Surroundings
	successor map[*Version]*Version
	projects  map[*Version]string
	weights   scales
	retired   []retirement
	gains     []gain
}

func (e explainer) explain(old Site) Departure {
	after := e.successor[old.In]
	if slices.ContainsFunc(after.Tests, func(test testsource.Test) bool {
		return test.Digest == old.Digest && slices.Equal(test.Suites, old.Suites)
	}) {
		return Departure{Why: "another test has the same code", Explained: true}
	}
	if old.IsOff() {
		return Departure{Why: "it was switched off already", Explained: true}
	}
	if _, known := e.projects[old.In]; !known {
		e.projects[old.In] = e.RemovedProject(old.In.Path)
	}
	if code := cmp.Or(e.projects[old.In], e.retiredWith(old, after)); code != "" {
		return Departure{Why: "it went with " + report.Code(code), Explained: true}
	}
	heir, score := e.heirOf(old)
	if score >= alike {
		return Departure{Why: "tests in " + report.Code(heir) + " took its place", Explained: true}
	}
	gone := Departure{Why: howItWent(old, after), Doubted: true}
	switch i := slices.IndexFunc(e.retired, func(r retirement) bool { return r.whole && e.IsAbout(old.In, r.path) }); {
	case score >= akin:
		gone.Why += ", though new tests in " + report.Code(heir) + " resemble it"
	case i >= 0:
		gone.Why += ", though it may have tested " + report.Code(e.retired[i].name) + ", which is removed too"
	case e.Partial:
		gone.Why += ", though it may be in a file that could not be read"
	default:
		gone.Doubted = false
	}
	return gone
}

func howItWent(old Site, after *Version) string {
	switch {
	case after.Path == "":
		return "its file was deleted"
	case after.Path != old.In.Path && len(after.Tests) == 0:
		return "its file was renamed to " + report.Code(path.Base(after.Path)) + ", which is no test file's name"
	case stillHolds(after.Code, old):
		return "its code is still there, but no longer as a test"
	default:
		return "it was deleted or commented out"
	}
}

// stillHolds reports whether the code has the lines of a test, apart from its first two.
func stillHolds(c testsource.Code, old Site) bool {
	body := old.In.Code.Within(testsource.Span{Start: min(old.Span.Start+2, old.Span.End), End: old.Span.End}).Key()
	return strings.Count(c.Key(), body) >= strings.Count(old.In.Code.Key(), body)
}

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
		for _, d := range rev.After.Code.Declarations() {
			u.counts[d.Name]--
			for _, base := range d.Bases {
				u.extended[base.Text] = true
			}
		}
	}
	return u
}

func (v *Version) outsideTests() testsource.Code {
	return without(v.Code, list.Map(v.Tests, func(test testsource.Test) testsource.Span { return test.Span }))
}

// liveCode is the tables and helpers of a file. A function that nothing calls is none, whatever it once was.
func (v *Version) liveCode(u uses, hasOwnTests bool) testsource.Code {
	var dead []testsource.Span
	for _, d := range v.Code.Declarations() {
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

func without(c testsource.Code, spans []testsource.Span) testsource.Code {
	dropped := map[int]bool{}
	for _, span := range spans {
		for line := span.Start; line <= span.End; line++ {
			dropped[line] = true
		}
	}
	return list.Filter(c, func(token testsource.Piece) bool { return !dropped[token.Line] })
}
