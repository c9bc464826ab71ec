package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// wordsOfLoss are the openings of a finding's message, with "%s" for the number of tests, and its remedies.
type wordsOfLoss struct{ sure, doubted, fix, check string }

// givenUpFindings makes one finding of the sure entries and one of the doubted ones, so that one word from a person settles each.
func givenUpFindings(c *Case, rule string, entries []ledger.Entry, say wordsOfLoss) (findings []report.Finding) {
	for _, doubted := range []bool{false, true} {
		alike := list.Filter(entries, func(e ledger.Entry) bool { return e.Doubted == doubted })
		if len(alike) == 0 {
			continue
		}
		first, opening := alike[0], say.sure
		finding := report.Finding{Subject: cmp.Or(first.Path, first.Group), Fix: say.fix, Path: first.Cause.Path, Line: first.Cause.Line, About: aboutEntries(alike)}
		if doubted {
			opening, finding.Fix = say.doubted, say.check
			if _, set := c.LevelOf(rule); !set {
				finding.Level = report.Warn
			}
		}
		if finding.Path == "" {
			finding.Line = 0
		}
		finding.Message = fmt.Sprintf(opening, countEntries(alike)) + ": " + report.CodeList(list.Map(alike, ledger.Entry.Label), maxTestsInSentence) + "."
		sameWhy := list.All(alike, func(e ledger.Entry) bool { return e.Why == first.Why })
		if sameWhy {
			finding.Message += " " + sentenceOf(first.Why, len(alike) > 1 || first.Count > 1) + first.Ended
		}
		if !sameWhy || len(alike) > maxTestsInSentence {
			finding.Items = list.Map(alike, itemOf)
		}
		findings = append(findings, at(first.Origin, finding))
	}
	return findings
}

const maxTestsInSentence = 3

// aboutEntries names each test, so that a finding gets a new id when it takes in one more.
func aboutEntries(entries []ledger.Entry) []string {
	return list.Map(entries, func(e ledger.Entry) string { return fmt.Sprint(e.Label(), " ", e.Count, " ", e.Doubted) })
}

func countEntries(entries []ledger.Entry) string {
	n := 0
	for _, e := range entries {
		if n += e.Count; e.Count == 0 {
			return "tests"
		}
	}
	return words.Count(n, "test")
}

// sentenceOf makes a sentence of a clause about one test.
func sentenceOf(why string, ofSeveral bool) string {
	if ofSeveral {
		return "For each, " + why + "."
	}
	return strings.ToUpper(why[:1]) + why[1:] + "."
}

func itemOf(e ledger.Entry) string {
	label := e.Label()
	if e.Count > 1 {
		label += " (" + words.Count(e.Count, "test") + ")"
	}
	return label + ": " + strings.ReplaceAll(e.Why, "`", "")
}
