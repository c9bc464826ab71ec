package js

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// vitestSummary is the block of totals that ends a run.
type vitestSummary struct {
	at console.Place
	// latest is the position of its newest line.
	latest int

	files, tests         console.Tally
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
func (s *vitestSummary) read(l *console.Line) bool {
	ok := true
	switch {
	case l.Starts("Test Files "):
		s.files, s.fileTotal, ok = parseVitestTotals(l.After("Test Files "))
	case l.Starts("Tests  "):
		tests, total, isTotals := parseVitestTotals(l.After("Tests  "))
		if ok = isTotals; ok {
			s.tests, s.testTotal, s.at = tests, total, l.Place
		}
	case l.Starts("Errors  "):
		s.errors = console.LeadingNumber(l.After("Errors  "))
	case l.Starts("Type Errors  "):
		s.typeErrors = console.LeadingNumber(l.After("Type Errors  "))
	case l.Starts("Duration "):
		s.timed, s.final = true, l.Starts("Duration  ")
	default:
		ok = l.Starts("Start at ")
	}
	if ok {
		s.latest = l.Seq
	}
	return ok
}

// parseVitestTotals reads "1 failed | 2 passed (33)", "(1)" and "no tests".
func parseVitestTotals(text string) (parts console.Tally, total int, ok bool) {
	if text == "no tests" {
		return console.Tally{}, 0, true
	}
	list, inside, _ := console.CutLast(text, "(")
	total, rest, ok := console.CutNumber(inside)
	if !ok || rest != ")" {
		return nil, 0, false
	}
	if strings.TrimSpace(list) == "" {
		return console.Tally{}, total, true
	}
	parts, ok = console.ParseTally(list, "|")
	return parts, total, ok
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
