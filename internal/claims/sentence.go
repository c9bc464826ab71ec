package claims

import (
	"regexp"
	"slices"
	"strings"
)

// reader turns statements into claims. It holds one draft at a time.
type reader struct {
	claims []Claim
	draft  draft
	// section is what the heading above says about the text.
	section section
}

func (r *reader) flush() {
	r.claims = append(r.claims, r.draft.claims()...)
	r.draft = draft{}
}

var (
	sentenceEnd   = regexp.MustCompile(`[.!?]+[)"]?\s+`)
	abbreviations = strings.NewReplacer("e.g. ", "e.g ", "i.e. ", "i.e ", "incl. ", "incl ", "approx. ", "approx ", "vs. ", "vs ")
)

// statement reads one list item, table row or line of a paragraph. It reports
// whether the statement ends in a past or unreal context, which then also
// holds for what it introduces.
func (r *reader) statement(text string, ticked bool) (void bool) {
	var s spans
	masked := abbreviations.Replace(s.mask(text))
	at := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(masked, -1), []int{len(masked), len(masked)}) {
		if words := strings.TrimSpace(masked[at:end[1]]); words != "" && !strings.HasSuffix(words, "?") {
			current := sentence{reader: r, spans: s, said: s.unmask(words), ticked: ticked}
			void = current.read(normalise(words))
		}
		at = end[1]
	}
	return void
}

// sentence is the reading of one sentence.
type sentence struct {
	*reader
	spans  spans
	said   string
	ticked bool
	// owns is set once the draft has something from this sentence.
	owns bool
	// label holds the words in front of a colon that may name the tests: "Backend: 12 passed".
	label []string
	// didRun is set after "ran" or "tested with".
	didRun bool
	// alone is set when the sentence has no words but its commands and their results.
	alone bool
	mark  mark
}

func (s *sentence) read(text string) (void bool) {
	phrases := split(text)
	for i := range phrases {
		phrases[i].read(s.spans)
	}
	phrases, void = s.real(phrases)
	if void && len(phrases) == 0 {
		s.flush()
	}
	for i, p := range phrases {
		s.didRun = s.didRun || ran.MatchString(p.text)
		s.alone = onlyCommands.MatchString(p.text) && (i == 0 || s.alone || !p.lists() && i == 1 && len(strings.Fields(phrases[0].text)) <= 3)
		s.add(p)
	}
	return void
}

var onlyCommands = regexp.MustCompile(`^(?:(?:` + anySpan + `|[^\pL\s]+)(?: |$))+(?:$|(?:in|from|with|on|under|for|locally|against)\b)`)

// real drops the phrases about the past and about what may be.
func (s *sentence) real(phrases []phrase) (kept []phrase, void bool) {
	inPast := false
	for i, p := range phrases {
		if at := unrealAt(p.text); at != nil && (!s.ticked || at[0] > 0) || !s.ticked && imperative.MatchString(p.text) {
			if at != nil {
				p = phrase{text: p.text[:at[0]], joint: p.joint}
				p.read(s.spans)
				if !inPast && (p.result.stated() || ran.MatchString(p.text)) && !strings.HasPrefix(phrases[i].text[at[0]:], " if") {
					kept = append(kept, p)
				}
			}
			rest := slices.IndexFunc(phrases[i+1:], func(next phrase) bool { return resumes(phrases[i], next) })
			if rest < 0 {
				return kept, true
			}
			more, void := s.real(phrases[i+1+rest:])
			return append(kept, more...), void
		}
		wasPast := inPast
		inPast = !present.MatchString(p.text) && (past.MatchString(p.text) || inPast && p.joint != ";" && !strings.HasSuffix(p.joint, "but"))
		if next := phrases[min(i+1, len(phrases)-1)]; next.joint == "and" && strings.HasPrefix(next.text, "after") && !next.result.stated() {
			inPast = wasPast
		}
		switch {
		case !inPast || p.result.notRun:
			kept = append(kept, p)
		case !wasPast:
			kept = withoutPast(kept, p)
			// Only a marker that leads, as in "Before: …", reaches the phrases after it.
			inPast = !p.result.stated() || past.FindStringIndex(p.text)[0] == 0
		case len(p.commands) > 0:
			kept = append(kept, phrase{text: "…", joint: p.joint, commands: p.commands})
		}
	}
	return kept, inPast
}

// unrealAt finds where a phrase leaves the facts. The "to run" of "unable to run" does not.
func unrealAt(text string) []int {
	at := unreal.FindStringIndex(text)
	if admission := notRun.FindStringIndex(text); at != nil && admission != nil && admission[0] < at[0] {
		return nil
	}
	return at
}

// resumes reports whether the facts go on at next, after an unreal phrase.
func resumes(unrealPhrase, next phrase) bool {
	return next.joint == ";" || strings.HasSuffix(next.joint, "but") || ran.MatchString(unrealPhrase.text) && next.result.stated()
}

// withoutPast removes the results that a trailing "on main" speaks of, and keeps the subject.
func withoutPast(kept []phrase, marker phrase) []phrase {
	trails := marker.lists() && marker.result.any() && marker.bare && !strings.Contains(marker.text, "same") &&
		!marker.result.clashes(lastResult(kept).numbers) || marker.joint == "(" && len(strings.Fields(marker.text)) <= 3 && !marker.result.stated() && !strings.ContainsAny(marker.text, "0123456789")
	for i := len(kept) - 1; trails && i >= 0 && kept[i].result.stated(); i-- {
		trails = kept[i].lists()
		kept[i].result, kept[i].bare, kept[i].text = result{}, false, "…"
	}
	if len(marker.commands) > 0 || marker.subject.named {
		marker.subject.written = false
		kept = append(kept, phrase{text: "…", joint: marker.joint, commands: marker.commands, subject: marker.subject})
	}
	return kept
}

func lastResult(phrases []phrase) result {
	if len(phrases) == 0 {
		return result{}
	}
	return phrases[len(phrases)-1].result
}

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
		d.result.fails = true
		return
	}
	switch {
	case len(p.commands) > 0:
		s.addCommands(p)
	case p.other:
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
	d.result.fails = d.result.fails || p.result.green && except.MatchString(p.text)
	d.mark = max(d.mark, markOf(p.text), s.mark)
	if s.ticked {
		d.mark = max(d.mark, tickedBox)
	}
	d.say(s.said)
	s.owns = true
}

// tellsOfTheBug reports whether the phrase is like "3 tests failed on Windows", outside any report of a run.
func (s *sentence) tellsOfTheBug(p phrase) bool {
	return s.section == plain && !s.draft.aboutTests() && p.subject.named && p.result.passed == nil &&
		p.result.bad() && strings.Contains(p.text, " failed ")
}

func (s *sentence) addCommands(p phrase) {
	d := &s.draft
	shares := s.owns && p.lists() && !d.result.stated() && d.mark == s.mark
	names := len(d.commands) == 0 && !d.other && !d.subject.written && d.accepts(p.result) && (s.owns && (!p.lists() || !p.result.stated()) || !d.result.stated() && s.owns)
	if !slices.Equal(d.commands, p.commands) && !names && (!shares || d.other) || !d.accepts(p.result) {
		s.flush()
	}
	if !slices.Equal(d.commands, p.commands) {
		d.commands = append(d.commands, p.commands...)
	}
	d.open = p.bare
	d.listed = d.listed || s.didRun || s.alone && s.section != instructions || s.ticked && imperative.MatchString(p.text)
	if p.subject.named {
		d.subject = p.subject
	}
}

func (s *sentence) addOther(p phrase) {
	d := &s.draft
	if s.owns && d.aboutTests() && !d.result.stated() && p.lists() && d.open {
		if at := success.FindStringIndex(p.text); at != nil && !denial.MatchString(p.text) && (!s.didRun || strings.Contains(p.text, "all ") || strings.Contains(p.text, "both ")) {
			d.take(result{green: true})
		}
		d.mark = max(d.mark, markOf(p.text))
		return
	}
	if s.owns && d.aboutTests() && (p.joint == "(" || d.result.notRun || d.result.fails) {
		return
	}
	s.flush()
	d.other, s.owns = true, true
}

func (s *sentence) addSubject(p phrase) {
	d := &s.draft
	// A plain "tests" goes on with the tests that were named before.
	sameTests := !p.subject.subset && !d.subject.written && (!d.subject.subset || !wholeSuite.MatchString(p.text)) ||
		p.subject.subset && (len(d.commands) > 0 && !d.result.stated() || s.owns && slices.Equal(p.subject.topics, d.subject.topics))
	if len(d.commands) > 0 && wholeSuite.MatchString(p.text) && ScopeOf(d.commands[0]) == Subset {
		sameTests = false
	}
	// After "adds 6 tests", a total is that of the whole suite.
	detail := s.owns && !p.result.stated() && !d.subject.written && (p.joint == "(" || d.result.stated() && !p.lists() || d.result.notRun)
	adds := !d.result.stated() || s.owns || p.result.any() && !d.result.any() && !d.subject.subset || len(d.commands) > 0 && p.result.any()
	idle := !s.owns && len(d.commands) == 0 && !d.result.stated()
	if d.other || idle || !detail && (!sameTests || !adds || !d.accepts(p.result) || p.subject.written && !p.result.stated()) {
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

var wholeSuite = regexp.MustCompile(`\b(?:full|whole|entire|complete|rest|existing|other|overall)\b`)

func (s *sentence) addResult(p phrase) {
	d := &s.draft
	// A new sentence may repeat or explain a number, but it adds none to a count.
	if !s.owns && d.result.any() && d.accepts(p.result) && s.label == nil {
		return
	}
	if !d.accepts(p.result) || d.other && !s.owns || s.label != nil && d.result.stated() || s.label != nil && !s.owns && len(d.commands) == 0 {
		subject, commands := d.subject, d.commands
		s.flush()
		if s.label == nil && p.result.passed != nil {
			d.subject, d.commands = subject, commands
		}
	}
	if !d.aboutTests() && !d.other {
		d.sure = d.sure || p.result.passed != nil && (s.section == testReport || runnerWords.MatchString(p.text)) ||
			s.section == testReport && (p.result.notRun || p.result.failed != nil) ||
			p.result.notRun && strings.Contains(p.text, "tested") ||
			p.result.green && everything.MatchString(p.text) && (s.section == testReport || strings.Contains(p.text, "everything"))
		s.useLabel()
	}
}

var (
	runnerWords = regexp.MustCompile(`\d (?:pass(?:ed|ing)?|green)\b`)
	everything  = regexp.MustCompile(`^(?:✅ )?(?:everything|all)(?: (?:is|are|still|now))* (?:pass|green)`)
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
	s.label = nil
	if len(words) <= 3 && !slices.ContainsFunc(words, func(word string) bool { return boundary[word] }) && (!s.owns || d.result.stated() && p.joint != "(") && !p.result.stated() {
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
