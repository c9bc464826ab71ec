package php

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	phpunitList  = lazyre.New(`^There (?:was|were) (\d+) ((?:PHPUnit |skipped |incomplete |risky |retried )[a-z ]+?|error|failure|warning)s?:$`)
	phpunitEntry = lazyre.New(`^\d+\) ([\w\\]+|\S+\.phpt)(?:::(.+))?$`)
	phpunitPlace = lazyre.New(`^(\S+Test\.php):(\d+)$`)
)

var (
	listOutcomes = map[string]evidence.Outcome{
		"error": evidence.Failed, "failure": evidence.Failed, "skipped test": evidence.Skipped,
		"skipped test suite": evidence.Skipped, "incomplete test": evidence.Todo,
	}
	doxOutcomes = map[string]evidence.Outcome{"✔": evidence.Passed, "✘": evidence.Failed, "↩": evidence.Skipped, "∅": evidence.Todo}
)

// lists reads the numbered lists before the totals, and the listing of --testdox.
type lists struct {
	// kind is what the current list is of: "failure".
	kind string
	// entryAt is the line that named the run's last test, or 0 if that is not the current entry.
	entryAt int
	// emptyClasses counts the classes without tests, each of which PHPUnit 9 counts as a test.
	emptyClasses, retried int

	// dox holds the tests of --testdox that did not pass. It prints sentences in place
	// of names, so they serve only where no list names the tests.
	dox               *console.Run
	heading           []byte
	inDoxEntry, recap bool
}

func (s *lists) readList(r *console.Run, l *console.Line) bool {
	switch {
	case l.Starts("There w") && l.Ends(":"):
		match := phpunitList.FindStringSubmatch(l.String())
		if match == nil {
			return false
		}
		if s.kind, s.entryAt = match[2], 0; s.kind == "retried test" {
			s.retried = console.LeadingNumber(match[1])
		}
	case s.kind == "":
		return false
	case console.IsDigit(l.Text[0]) && l.Ends(":") && l.Has(" triggered "):
		s.kind, s.entryAt = "", 0
	case console.IsDigit(l.Text[0]) && l.Gap > 0 && l.Has(") "):
		s.readEntry(r, l)
	case s.entryAt > 0 && l.Seq == s.entryAt+1 && l.Gap == 0:
		r.Tests[len(r.Tests)-1].Message = console.Keep(l.String())
	case s.kind == "warning" && l.Starts("No tests found in class "):
		s.emptyClasses++
	case s.entryAt > 0 && l.Has("Test.php:"):
		test := &r.Tests[len(r.Tests)-1]
		class := test.Suite[strings.LastIndexByte(test.Suite, '\\')+1:]
		if match := phpunitPlace.FindStringSubmatch(l.String()); match != nil && test.Name != "" && strings.HasSuffix(match[1], class+".php") {
			test.File, test.Line = console.Keep(match[1]), int32(console.LeadingNumber(match[2]))
		}
	default:
		return false
	}
	return true
}

func (s *lists) readEntry(r *console.Run, l *console.Line) {
	s.entryAt = 0
	match, outcome := phpunitEntry.FindStringSubmatch(l.String()), listOutcomes[s.kind]
	if match == nil || outcome == evidence.NotRun {
		return
	}
	test := evidence.Test{Suite: match[1], Name: withoutArguments(match[2]), Outcome: outcome}
	switch {
	case strings.HasSuffix(test.Suite, ".phpt"):
		test.File, test.Suite, test.Name = test.Suite, "", test.Suite
	case test.Name == "" && outcome.Bad():
		test.Outcome = evidence.Errored
	}
	if r.AddTest(test) {
		s.entryAt = l.Seq
	}
}

var dataSet = lazyre.New(`^(\w+)(?: with data set (#\d+|".*?")(?: \(.*)?|(#\d+|@.*?) with data \(.*)$`)

// withoutArguments spells a data set as the JUnit report does, without its values.
func withoutArguments(name string) string {
	match := dataSet.FindStringSubmatch(name)
	if match == nil {
		return name
	}
	if key, named := strings.CutPrefix(match[3], "@"); named {
		match[3] = `"` + key + `"`
	}
	return match[1] + " with data set " + match[2] + match[3]
}

// readDox takes a line of --testdox.
func (s *lists) readDox(r *console.Run, l *console.Line) bool {
	const symbolSize = len("✔")
	switch {
	case l.Is("Summary of non-successful tests:"), l.Is("Summary of tests with errors, failures, or issues:"):
		s.recap, s.inDoxEntry = true, false
		return true
	case l.Text[0] < 0x80 || len(l.Text) <= symbolSize:
		if l.Indent == 0 && l.Gap > 0 {
			s.heading = append(s.heading[:0], l.Text[:min(len(l.Text), console.MaxText)]...)
		}
		return l.Is("│")
	case l.Starts("│"):
		if s.inDoxEntry {
			s.dox.Tests[len(s.dox.Tests)-1].Message, s.inDoxEntry = console.Keep(l.After("│")), false
		}
		return true
	}
	outcome, isTest := doxOutcomes[string(l.Text[:symbolSize])]
	if s.inDoxEntry = false; !isTest || l.Indent != 1 {
		return false
	}
	if outcome != evidence.Passed && !s.recap {
		if s.dox == nil {
			s.dox = r.Scratch()
		}
		s.inDoxEntry = s.dox.AddTest(evidence.Test{Suite: string(s.heading), Name: l.After("✔"), Outcome: outcome})
	}
	return true
}

// addUnlisted adds the tests of --testdox whose outcome has no list.
func (s *lists) addUnlisted(r *console.Run) {
	if s.dox == nil {
		return
	}
	listed := map[evidence.Outcome]bool{}
	for _, test := range r.Tests {
		listed[test.Outcome] = true
	}
	for _, test := range s.dox.Tests {
		if !listed[test.Outcome] && (!test.Outcome.Bad() || r.Failed()) {
			r.Tests = append(r.Tests, test)
		}
	}
}
