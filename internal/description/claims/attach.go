package claims

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

func markOf(text string) mark {
	switch {
	case strings.ContainsAny(text, "❌✗✘🔴"):
		return markedBad
	case warnMark.MatchString(text):
		return markedWarning
	case goodMark.MatchString(text):
		return markedGood
	default:
		return unmarked
	}
}

// add gives a phrase to the draft, or starts a new draft with it.
func (s *sentence) add(p phrase) {
	d := &s.draft
	if s.owns && d.result.green && except.MatchString(p.text) && !p.result.any() {
		d.result.fails, d.result.excepts = true, true
		return
	}
	if p.joint == ";" {
		s.label = nil
	}
	switch {
	case len(p.commands) > 0:
		s.addCommands(p)
	case p.other, s.countsChecks && p.result.any(), s.owns && p.lists() && !p.subject.named && !p.result.any() && s.startsWithCommand(p):
		s.addOther(p)
		return
	case s.tellsOfTheBug(p):
		return
	case p.subject.named:
		s.addSubject(p)
	case p.bare && (p.result.stated() || p.result.any()):
		s.addResult(p)
	default:
		s.addAside(p)
		return
	}
	d.take(p.result)
	if d.result.green && except.MatchString(p.text) {
		d.result.fails, d.result.excepts = true, true
	}
	d.mark = max(d.mark, markOf(p.text), s.mark)
	if s.ticked() {
		d.mark = max(d.mark, tickedBox)
	}
	d.say(s.said)
	s.owns = true
}

// startsWithCommand reports whether the phrase starts with a command line that is not known to run tests.
func (s *sentence) startsWithCommand(p phrase) bool {
	first, _ := utf8.DecodeRuneInString(p.text)
	return kindOf(first) == otherCode && strings.Contains(s.spans.text(first), " ")
}

// tellsOfTheBug reports whether the phrase is like "3 tests failed on Windows", outside any report of a run.
func (s *sentence) tellsOfTheBug(p phrase) bool {
	return s.section == plain && !s.draft.aboutTests() && p.subject.named && p.result.passed == nil &&
		p.result.bad() && strings.Contains(p.text, " failed ")
}

func (s *sentence) addCommands(p phrase) {
	d := &s.draft
	// "`pytest` and `npm test` pass"
	shares := s.owns && !d.other && p.lists() && !d.result.stated() && d.mark == s.mark
	// "Unit tests pass (`make test`)"
	ownItem := p.lists() && p.result.stated() && d.result.stated()
	names := s.owns && !d.other && len(d.commands) == 0 && !d.subject.written && !ownItem
	belongs := slices.Equal(d.commands, p.commands) || names || shares
	if !belongs || !d.accepts(p.result) {
		s.flush()
	}
	if !slices.Equal(d.commands, p.commands) {
		d.commands = append(d.commands, p.commands...)
	}
	d.open = p.bare
	reported, ticked := s.alone && s.section != instructions, s.ticked() && imperative.MatchString(p.text)
	d.listed = d.listed || s.didRun || reported || ticked
	if p.subject.named {
		d.subject = p.subject
	}
}

func (s *sentence) addOther(p phrase) {
	d := &s.draft
	if s.owns && len(d.commands) > 0 && !p.lists() && buildSucceeded.MatchString(p.text) {
		d.take(result{green: true})
		return
	}
	if s.owns && d.aboutTests() && !d.result.stated() && p.lists() && d.open {
		// "Tests and lint pass" speaks of both, but "ran the tests and lint passes" does not.
		ofBoth := !s.didRun || strings.Contains(p.text, "all ") || strings.Contains(p.text, "both ")
		if ofBoth && success.MatchString(p.text) && !denial.MatchString(p.text) {
			d.take(result{green: true})
		}
		d.mark = max(d.mark, markOf(p.text))
		return
	}
	explainsDraft := p.joint == "(" || d.result.notRun || d.result.fails
	if s.owns && d.aboutTests() && explainsDraft {
		return
	}
	s.flush()
	d.other, s.owns = true, true
}

func (s *sentence) addSubject(p phrase) {
	d := &s.draft
	detail := s.isDetail(p)
	idle := !s.owns && len(d.commands) == 0 && !d.result.stated()
	belongs := detail || s.namesSameTests(p) && s.addsToDraft(p)
	if d.other || idle || !belongs {
		s.flush()
	}
	if !d.subject.named && (!detail || len(d.commands) == 0 && !d.result.stated()) {
		d.subject = p.subject
		if !p.subject.subset && p.result.any() {
			s.useLabel()
		}
	}
	d.open = p.bare
}

// isDetail reports whether the phrase only says more about the draft, as "(452 tests)" does.
// After "adds 6 tests", a number is that of the whole suite and no detail.
func (s *sentence) isDetail(p phrase) bool {
	d := &s.draft
	aboutNewTests := d.subject.written || p.subject.written && d.result.stated()
	trails := p.joint == "(" || d.result.notRun || d.result.stated() && !p.lists()
	return s.owns && !p.result.stated() && !aboutNewTests && trails
}

func (s *sentence) namesSameTests(p phrase) bool {
	d := &s.draft
	whole := wholeSuite.MatchString(p.text)
	switch {
	case whole && len(d.commands) > 0 && ScopeOf(d.commands[0]) == Subset:
		return false
	case p.subject.subset:
		return len(d.commands) > 0 && !d.result.stated() || s.owns && slices.Equal(p.subject.topics, d.subject.topics)
	default:
		// A plain "tests" goes on with the tests that were named before.
		return !d.subject.written && (!d.subject.subset || !whole)
	}
}

// addsToDraft reports whether the phrase's result completes the draft's, and is not a second one.
func (s *sentence) addsToDraft(p phrase) bool {
	d := &s.draft
	if !d.accepts(p.result) || p.subject.written && !p.result.stated() {
		return false
	}
	givesNumbers := p.result.any() && (len(d.commands) > 0 || !d.result.any() && !d.subject.subset)
	return !d.result.stated() || s.owns || givesNumbers
}

var wholeSuite = lazyre.New(`\b(?:full|whole|entire|complete|rest|existing|other|overall)\b`)

func (s *sentence) addResult(p phrase) {
	d := &s.draft
	// A new sentence may repeat or explain a number, but it adds none to a count.
	if !s.owns && d.result.any() && d.accepts(p.result) && s.label == nil {
		return
	}
	nothingToLabel := !s.owns && len(d.commands) == 0
	newLabel, afterOther := s.label != nil && (d.result.stated() || nothingToLabel), d.other && !s.owns
	if !d.accepts(p.result) || afterOther || newLabel {
		subject, commands := d.subject, d.commands
		s.flush()
		if s.label == nil && p.result.passed != nil {
			d.subject, d.commands = subject, commands
		}
	}
	if !d.aboutTests() && !d.other {
		d.sure = d.sure || s.isOfTests(p)
		d.vague = d.vague || s.section == handReport || s.otherTopic && !p.lists()
		s.useLabel()
	}
}

// isOfTests reports whether a result that names no tests is about tests all the same.
func (s *sentence) isOfTests(p phrase) bool {
	inReport := s.section == testReport
	underTier := len(s.label) == 1 && tiers[s.label[0]]
	switch {
	case p.result.passed != nil && (inReport || underTier || runnerWords.MatchString(p.text)):
		return true
	case p.result.notRun:
		afterOtherCommand := len(s.label) == 1 && strings.Contains(s.label[0], " ")
		return inReport && !afterOtherCommand || toTest.MatchString(p.text)
	case p.result.green && everything.MatchString(p.text):
		return inReport || strings.Contains(p.text, "everything")
	default:
		return inReport && p.result.failed != nil
	}
}

var (
	toTest      = lazyre.New(`tested|\btest\b`)
	ofThisRun   = lazyre.New(`\b(?:test|ran|run|everything|result|output|got|fix|change|branch|commit|now|after)`)
	runnerWords = lazyre.New(`\d (?:pass(?:ed|ing)?|green)\b`)
	everything  = lazyre.New(`^(?:✅ )?(?:everything|all)(?: (?:is|are|still|now))* (?:pass|green)`)
)

// useLabel narrows the draft to what the words in front of the colon name.
func (s *sentence) useLabel() {
	if len(s.label) > 0 && len(s.draft.commands) == 0 {
		s.draft.subject.subset, s.draft.subject.topics = true, s.label
	}
	s.label = nil
}

// addAside notes a phrase that is neither a subject nor a result: a label, a mark or a remark.
func (s *sentence) addAside(p phrase) {
	d := &s.draft
	words := strings.Fields(p.text)
	if testingTitle.MatchString(p.text) && len(words) <= 3 && !s.owns {
		s.section = testReport
	}
	s.label, s.otherTopic = nil, len(words) > 3 && !ofThisRun.MatchString(p.text)
	d.vague = d.vague || !s.owns && len(words) == 1 && s.startsWithCommand(p)
	isName := len(words) <= 3 && !adverbial.MatchString(p.text) && !slices.ContainsFunc(words, func(word string) bool { return boundary[word] })
	startsItem := !s.owns || d.result.stated() && p.joint != "("
	if isName && startsItem && !p.result.stated() {
		for _, word := range words {
			if isTopic(word) && !neutral[word] {
				s.label = append(s.label, s.spans.unmask(word))
			}
		}
	}
	switch mark := markOf(p.text); {
	case s.owns:
		if !d.result.stated() {
			d.mark = max(d.mark, mark)
			// "I tried `pytest`, but it is not installed."
			d.result.notRun = tried.MatchString(strings.ToLower(s.said)) && environment.MatchString(p.text)
		}
	case mark != unmarked:
		s.mark = mark
	case d.result.notRun:
		// The cause often has a sentence of its own.
		if environment.MatchString(p.text) || cause.MatchString(p.text) {
			d.say(s.said)
		}
	case len(words) > 3 && len(d.commands) == 0:
		s.flush()
	}
}
