package distinct

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
)

const (
	// telltaleSize is the size from which two results of one size in one job are no coincidence.
	telltaleSize = 20
	// legPercent is how large the smallest leg of a matrix is, at least, beside the largest.
	legPercent = 90
)

// sized is an execution of which only the numbers can be compared.
type sized struct {
	counts evidence.Counts
	size   int
	part   selection
	source evidence.Origin
	// command is the step's script without its digits, in which the legs of a matrix differ.
	command string
}

// bySize takes two executions of one selection for the same tests if they have
// one size, or nearly so and come from the same command.
func bySize(steps *analysis.Steps, runs []*evidence.Execution) evidence.Counts {
	all := make([]sized, len(runs))
	for i, e := range runs {
		all[i] = sized{
			counts: e.Counts, size: e.Counts.Total(), part: selectionOf(steps, e), source: sourceOf(e),
			command: strings.Join(strings.FieldsFunc(steps.StepAt(e.Origin).Step.Script, unicode.IsDigit), ""),
		}
	}
	slices.SortStableFunc(all, func(a, b sized) int { return cmp.Compare(b.size, a.size) })
	all = collapse(all, func(s sized) likeness { return likeness{part: s.part, size: s.size} })
	largest := map[likeness]int{}
	all = collapse(all, func(s sized) likeness {
		like := likeness{part: s.part, command: s.command}
		if s.command == "" || 100*s.size < legPercent*largest[like] || largest[like] == 0 {
			largest[like] = s.size
		}
		like.size = largest[like]
		return like
	})
	sums := parts{}
	for _, s := range all {
		sums[s.part] = sums[s.part].Plus(s.counts)
	}
	return sums.total()
}

// sourceOf tells apart the places that each hold one whole round of the tests.
func sourceOf(e *evidence.Execution) evidence.Origin {
	return evidence.Origin{Job: e.Origin.Job, File: e.Origin.File + e.Variant}
}

type likeness struct {
	part    selection
	command string
	size    int
}

// collapse joins the executions that are alike. Those of one source are different
// suites, unless they have the same telltale size.
func collapse(all []sized, likenessOf func(sized) likeness) []sized {
	type place struct {
		likeness
		source evidence.Origin
	}
	type identity struct {
		likeness
		nth int
	}
	var kept []sized
	position, seen, lastSize := map[identity]int{}, map[place]int{}, map[place]int{}
	for _, s := range all {
		at := place{likenessOf(s), s.source}
		if repeated := s.size >= telltaleSize && lastSize[at] == s.size; !repeated {
			seen[at]++
		}
		lastSize[at] = s.size
		id := identity{at.likeness, seen[at]}
		if i, found := position[id]; found {
			kept[i].counts = overlay(kept[i].counts, s.counts)
		} else {
			position[id], kept = len(kept), append(kept, s)
		}
	}
	return kept
}
