package junit

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// testCase is an open <testcase>.
type testCase struct {
	evidence.Test
	// depth is the number of suites that were open when it began.
	depth int
	// reason is a skip's reason that was given as a property.
	reason string
	// untimed is set when its time is exactly 0.
	untimed bool
	// failures counts its failure elements, and attempts its failed tries beyond those.
	failures, attempts int
	// stillFailing is set when a retry is known not to have helped.
	stillFailing bool
	// excused is the outcome of a test that is allowed to fail, and NotRun for any other.
	excused evidence.Outcome
}

func (p *parser) startCase(t *Tag) {
	if p.suite().seen.cases == 0 {
		p.setAsideLint(t)
		p.noteFirstCase(t)
	}
	time := t.Raw("time")
	p.fineClock = p.fineClock || len(time) >= len("0.00012345")
	p.cases = append(p.cases, testCase{Test: p.identify(t), depth: len(p.suites), untimed: string(time) == "0"})
	p.cases[len(p.cases)-1].Outcome = statedOutcome(t)
}

// statedOutcome reads the attributes with which some writers give a case's result.
func statedOutcome(t *Tag) evidence.Outcome {
	outcome := evidence.Passed
	for i := range t.attributes {
		stated := evidence.Passed
		switch attr := &t.attributes[i]; string(attr.name) {
		case "status", "result":
			stated = statuses[strings.ToLower(string(attr.value))]
		case "ignored":
			if string(attr.value) == "true" {
				stated = evidence.Skipped
			}
		}
		if severity[stated] > severity[outcome] {
			outcome = stated
		}
	}
	return outcome
}

var statuses = map[string]evidence.Outcome{
	"fail": evidence.Failed, "failed": evidence.Failed, "failure": evidence.Failed,
	"error": evidence.Errored, "errored": evidence.Errored, "broken": evidence.Errored,
	"notrun": evidence.Skipped, "disabled": evidence.Skipped, "suppressed": evidence.Skipped,
	"skip": evidence.Skipped, "skipped": evidence.Skipped, "ignored": evidence.Skipped,
	"pending": evidence.Skipped, "untested": evidence.Skipped, "undefined": evidence.Skipped,
}

// severity decides between the results of a case that has several.
var severity = [evidence.Todo + 1]int{evidence.Skipped: 1, evidence.Todo: 2, evidence.XFailed: 2, evidence.Failed: 3, evidence.Errored: 4}

func (p *parser) startResult(t *Tag, outcome evidence.Outcome) role {
	p.result, p.inResult = Result{Outcome: outcome, Message: t.Get("message"), Type: t.Get("type")}, true
	p.scanner.text, p.scanner.keepText = p.scanner.text[:0], true
	return roleResult
}

func (p *parser) endResult() {
	p.inResult, p.scanner.keepText, p.result.text = false, false, p.scanner.text
	outcome, c := p.result.Outcome, p.testCase()
	var skip Skip
	switch {
	case c == nil:
		if outcome.Bad() {
			p.addSuiteError(p.message(skip))
		}
		return
	case outcome.Bad():
		harmless := p.writer.Harmless != nil && p.writer.Harmless(p.result)
		if c.failures++; harmless || c.excused != evidence.NotRun {
			return
		}
	default:
		skip = p.skipOf(p.result)
		if outcome = skip.Outcome; skip.MayFail {
			c.excused = outcome
		}
	}
	addsMessage := outcome == c.Outcome && c.Message == ""
	if severity[outcome] > severity[c.Outcome] || addsMessage {
		c.Outcome, c.Message = outcome, p.message(skip)
	}
	if c.Outcome == evidence.Skipped {
		c.Message = cmp.Or(c.Message, c.reason)
	}
}

// message is the first line of the latest result.
func (p *parser) message(skip Skip) string {
	r := p.result
	switch {
	case skip.HasReason:
		return tally.FirstLine(skip.Reason)
	case p.writer.Message != nil:
		return tally.FirstLine(p.writer.Message(r))
	}
	if line := tally.FirstLine(r.Message); line != "" {
		return line
	}
	if line := tally.FirstLine(r.Text()); line != "" || !r.Outcome.Bad() {
		return line
	}
	return tally.FirstLine(r.Type)
}

// noteAttempt notes a failed try of a test that was run again.
func (p *parser) noteAttempt(stillFailing bool) {
	if c := p.testCase(); c != nil {
		c.attempts++
		c.stillFailing = c.stillFailing || stillFailing
	}
}

// settle decides the outcome once every result has been seen.
func (c *testCase) settle() {
	switch {
	case c.excused != evidence.NotRun:
		c.Outcome = c.excused
	case c.stillFailing && !c.Outcome.Bad():
		c.Outcome = evidence.Failed
	case c.Outcome == evidence.Passed:
		c.Flaky = c.attempts > 0
	}
}

func (p *parser) endCase() {
	last := len(p.cases) - 1
	c, s := &p.cases[last], p.suite()
	p.cases = p.cases[:last]
	c.settle()
	if p.writer.Unnamed != "" && c.Outcome == evidence.Passed && c.Name == "" {
		s.tests.AddFault(evidence.Incomplete, p.writer.Unnamed)
		return
	}
	s.seen.record(c)
	if s.tests.Add(c.Test) && c.untimed && c.Outcome == evidence.Passed && p.writer.ListsUnrun {
		s.untimed = append(s.untimed, len(s.tests.Tests)-1)
	}
}
