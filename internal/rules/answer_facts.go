package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// AnswerFacts is what the repository's files say about the template's answers.
type AnswerFacts struct {
	// Oracles holds what the oracle test path names.
	Oracles []Oracle
	// Pin is nil when the description gives no hash.
	Pin *Pin

	// judged is made from the description and the evidence on first use.
	judged []judgedClaim
}

// Presence is whether something that an answer names is at the head commit.
type Presence uint8

// The values of Presence.
const (
	// Undecided means that the files could not all be listed or read.
	Undecided Presence = iota
	Absent
	Present
)

// Oracle is one file, folder or test that is said to prove the change.
type Oracle struct {
	// Written is how the description names it.
	Written  string
	Presence Presence
	// Path is the file or folder in the repository. An Absent oracle has one
	// when only the test is missing from it.
	Path   string
	Folder bool
	// Named is set when the oracle is some of the file's tests and not all of them.
	Named bool
	// Tests are the tests in the source that it stands for, as far as they could be read.
	Tests []testsource.Test
	// Case is one parameter set or subtest, as its runner names it.
	Case string
	// CaseInSource is set when the file spells out the name of that subtest.
	CaseInSource bool
	// UnknownTitle is a title that the answer quotes beside the file, and that the file lacks.
	UnknownTitle string
	// TestsInFile counts all of the file's tests.
	TestsInFile int
	// Namesakes are the other files with the same base name.
	Namesakes []string
	// Nearest is the path or test that an Absent oracle may have meant.
	Nearest string
}

// Pin is the failing command hash and the script that it stands for.
type Pin struct {
	Hash     string
	Presence Presence
	// Script is the file that has this hash or, failing that, the one that the answer names.
	Script string
	// Tried holds the files that have another hash.
	Tried []HashedFile
	// Earlier holds the script's hash at earlier commits, by SHA. It is "" where there was no such file.
	Earlier map[string]string
}

// HashedFile is a file with its SHA-256.
type HashedFile struct {
	Path, Hash string
	// OtherEndings is set when the pinned hash is this file's with other line endings.
	OtherEndings bool
}

// presentOracles returns the oracles that exist.
func (c *Case) presentOracles() []Oracle {
	return list.Filter(c.Oracles, func(o Oracle) bool { return o.Presence == Present })
}

func describeAnswers(c *Case, r *report.Report) {
	for _, judged := range c.judgeClaims() {
		r.Claims = append(r.Claims, judged.row())
	}
	form := c.Form()
	filled := func(role prtemplate.Role) prtemplate.Answer {
		answer, _ := form.Filled(role)
		return answer
	}
	answers := report.Answers{
		Invariant:  filled(prtemplate.Invariant).Text(),
		Oracle:     filled(prtemplate.OraclePath).Text(),
		Proof:      c.proofPhrase(),
		Pin:        c.pinPhrase(filled(prtemplate.CommandHash)),
		Reproduced: c.reproducedPhrase(filled(prtemplate.ReproducedOn)),
		Owner:      filled(prtemplate.ShipCheck).Owner(),
	}
	if answers != (report.Answers{}) {
		r.Answers = &answers
	}
}

func (c *Case) proofPhrase() string {
	var phrases []string
	for _, oracle := range c.Oracles {
		phrase := c.oraclePhrase(oracle)
		if len(c.Oracles) > 1 {
			phrase = report.Code(oracle.Written) + " " + phrase
		}
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, "; ")
}

func (c *Case) oraclePhrase(oracle Oracle) string {
	switch {
	case oracle.Presence == Absent:
		return "does not exist at this commit"
	case oracle.Presence == Undecided:
		return "could not be looked up"
	case c.Pending:
		return "waits for CI"
	}
	run := c.oracleRun(oracle)
	phrase := run.phrase()
	if run.fate == fatePassed {
		phrase += " on this commit"
	}
	if red, ok := c.redProof(oracle); ok {
		return phrase + ", and " + red.phrase
	}
	if run.fate == fatePassed {
		return phrase + ", but was never seen to fail"
	}
	return phrase
}

func (c *Case) pinPhrase(answer prtemplate.Answer) string {
	switch pin := c.Pin; {
	case answer.NoHashReason() != "":
		return "none: " + report.Code(answer.NoHashReason())
	case pin == nil:
		return ""
	case pin.Presence == Absent:
		return "no script has this hash"
	case pin.Presence == Undecided:
		return "the hash could not be checked"
	case c.Pending:
		return report.Code(pin.Script) + " has this hash"
	default:
		return fmt.Sprintf("%s has this hash, and %s", report.Code(pin.Script), scriptRunIn(c.Evidence, pin.Script).fate)
	}
}

// reproducedPhrase never says more than "reproduced": where a failure was seen says nothing about shipping.
func (c *Case) reproducedPhrase(answer prtemplate.Answer) string {
	var places []string
	sandbox, ci := answer.Places()
	if sandbox {
		places = append(places, "in a sandbox")
	}
	if _, seen := c.redOnCI(); ci && seen {
		places = append(places, "on CI")
	} else if ci {
		places = append(places, "on CI (unverified)")
	}
	if len(places) == 0 {
		return ""
	}
	return "reproduced " + joinAnd(places)
}
