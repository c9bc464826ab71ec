package console

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// vitestSummary is the block of totals that ends a run.
type vitestSummary struct {
	at place
	// latest is the position of its newest line.
	latest int

	files, tests         tally
	fileTotal, testTotal int
	errors, typeErrors   int

	// timed is set by the Duration line. The summaries that a terminal redraws
	// during the run have one too, but without the breakdown that makes it final.
	timed, final bool
	// quoted is set when it follows a test's output, and so may be part of it.
	quoted bool
	// noFiles is set when the run ended before it had anything to sum up.
	noFiles bool
}

// read reports whether the line belongs to the block.
func (s *vitestSummary) read(l *line) bool {
	ok := true
	switch {
	case l.starts("Test Files "):
		s.files, s.fileTotal, ok = parseVitestTotals(l.after("Test Files "))
	case l.starts("Tests  "):
		tests, total, isTotals := parseVitestTotals(l.after("Tests  "))
		if ok = isTotals; ok {
			s.tests, s.testTotal, s.at = tests, total, l.place
		}
	case l.starts("Errors  "):
		s.errors = leadingNumber(l.after("Errors  "))
	case l.starts("Type Errors  "):
		s.typeErrors = leadingNumber(l.after("Type Errors  "))
	case l.starts("Duration "):
		s.timed, s.final = true, l.starts("Duration  ")
	default:
		ok = l.starts("Start at ")
	}
	if ok {
		s.latest = l.seq
	}
	return ok
}

// parseVitestTotals reads "1 failed | 2 passed (33)", "(1)" and "no tests".
func parseVitestTotals(text string) (parts tally, total int, ok bool) {
	if text == "no tests" {
		return tally{}, 0, true
	}
	list, inside, _ := cutLast(text, "(")
	total, rest, ok := cutNumber(inside)
	if !ok || rest != ")" {
		return nil, 0, false
	}
	if strings.TrimSpace(list) == "" {
		return tally{}, total, true
	}
	parts, ok = parseTally(list, "|")
	return parts, total, ok
}

func (t tally) sum() int {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return sum
}

func (s *vitestSummary) red() bool {
	return s.tests["failed"]+s.files["failed"]+s.errors+s.typeErrors > 0
}

func (s *vitestSummary) counts() evidence.Counts {
	return evidence.Counts{
		Passed: s.tests["passed"], Failed: s.tests["failed"], Skipped: s.tests["skipped"],
		Todo: s.tests["todo"], XFailed: s.tests["expected fail"], Errors: s.errors,
	}
}
