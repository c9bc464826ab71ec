package testdiff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// The shares of a test's substance that other code must hold.
const (
	// alike is enough to take that code for the test in a new form.
	alike = 0.6
	// akin is enough to doubt that the test is lost.
	akin = 0.35
)

// maxPairs bounds the tests that are held against each other one by one.
const maxPairs = 250_000

// traits are the names and values in some code, without what any test has.
type traits map[string]bool

var (
	scaffolding = lazyre.New(`^(?:assert|Assert|expect|should|to[A-Z]|is[A-Z]\w+To$|Errorf?$|Fatalf?$|Fail|(?:not|deep|strict|Not|Deep)*[eE]qual)`)
	commonplace = words.List("def fn fun func function void public private static async await return const let var val new if else for in range " +
		"it test Test testing T t self this describe Run require mark err error nil not is and or with as do end mut throws Exception " +
		"got want expected actual result Fact")
)

func traitsOf(c testsource.Code) traits {
	found := traits{}
	for i, token := range c {
		callee := c.At(i - 2).Text
		isMessage := token.Kind == testsource.String && (callee == "todo" || testsource.TesterMethod.MatchString(callee) && strings.ContainsAny(callee[:1], "EF"))
		switch {
		case token.Kind == testsource.Punct || isMessage:
		case token.Kind != testsource.Word:
			found[`"`+token.Value()] = true
		case !commonplace.Has(token.Text) && !scaffolding.MatchString(token.Text):
			// A port to another runner or language respells names.
			found[strings.ToLower(strings.ReplaceAll(token.Text, "_", ""))] = true
		}
	}
	return found
}

func (s Site) traits() traits {
	return traitsOf(slices.DeleteFunc(slices.Clone(s.Code()), func(token testsource.Piece) bool {
		return token.Value() == s.Name || strings.ReplaceAll(token.Value(), " ", "_") == s.Name
	}))
}

// substance weighs a test's traits. Those that set it apart from the neighbours that stay count most.
type substance map[string]float64

// scales weighs the tests that are gone.
type scales struct {
	gone map[*Version][]Site
	// staying and going count, for each file, the tests that have a trait.
	staying, going map[*Version]map[string]float64
}

func newScales(gone []Site) scales {
	w := scales{map[*Version][]Site{}, map[*Version]map[string]float64{}, map[*Version]map[string]float64{}}
	for _, s := range gone {
		w.gone[s.In] = append(w.gone[s.In], s)
	}
	return w
}

func (w scales) count(file *Version) {
	w.staying[file], w.going[file] = map[string]float64{}, map[string]float64{}
	for _, s := range sitesOf(file) {
		counts := w.staying[file]
		// A subtest's code is also its parent's.
		if slices.ContainsFunc(w.gone[file], func(gone Site) bool { return s.Span.Contains(gone.Span.Start) }) {
			counts = w.going[file]
		}
		for trait := range s.traits() {
			counts[trait]++
		}
	}
}

func (w scales) weigh(s Site) substance {
	if w.going[s.In] == nil {
		w.count(s.In)
	}
	weights, own := substance{}, 0.0
	for trait := range s.traits() {
		shared := 1 + w.staying[s.In][trait]
		weights[trait] = rarityOf(trait) / max(1, w.going[s.In][trait]) / (shared * shared)
		own += rarityOf(trait) / (shared * shared)
	}
	// Any new neighbour is like a test that has little of its own, so only a like name can tell.
	weights[unmatched] = max(0, enoughOfItsOwn-own)
	return weights
}

const (
	unmatched      = ""
	enoughOfItsOwn = 1.5
)

// rarityOf is least for a value of one character, which tests share by chance.
func rarityOf(trait string) float64 {
	switch value, isValue := strings.CutPrefix(trait, `"`); {
	case !isValue:
		return 1
	case len(value) > 1:
		return 2
	default:
		return 0.5
	}
}

// shareIn is how much of the substance lies among the traits, from 0 to 1.
func (s substance) shareIn(other traits) float64 {
	var held, all float64
	for _, trait := range slices.Sorted(maps.Keys(s)) {
		if all += s[trait]; other[trait] {
			held += s[trait]
		}
	}
	if all == 0 {
		return 0
	}
	return held / all
}

func nameWords(name string) []string {
	const filler words.List = "test tests should it a an the is when then with for to of and"
	found := slices.DeleteFunc(words.Split(name), filler.Has)
	for i, word := range found {
		found[i] = strings.TrimSuffix(word, "s")
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// overlap is the share of two names' words that both have.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

// likeness lets a like name make up for some lost substance, but never for all of it.
func likeness(share, names float64) float64 {
	if share == 0 {
		return 0
	}
	return max(share, (share+2*names*names)/2.5)
}

// pairAlike joins the tests that were both renamed and edited, the likest first.
func (p *pairing) pairAlike() {
	if len(p.gone)*len(p.come) > maxPairs {
		pairBy(p, func(s Site) string { return s.Name })
		return
	}
	type match struct {
		gone, come int
		score      float64
	}
	var matches []match
	weights, held, names := newScales(p.gone), make([]traits, len(p.come)), make([][]string, len(p.come))
	for i, old := range p.gone {
		own, name := weights.weigh(old), nameWords(old.Name)
		for j, now := range p.come {
			if i == 0 {
				held[j], names[j] = now.traits(), nameWords(now.Name)
			}
			share, alikeNames := own.shareIn(held[j]), overlap(name, names[j])
			if score := likeness(share, alikeNames); score >= alike {
				matches = append(matches, match{i, j, share + alikeNames})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	for _, m := range matches {
		if p.gone[m.gone].In != nil && p.come[m.come].In != nil {
			p.join(m.gone, m.come)
		}
	}
	p.dropJoined()
}
