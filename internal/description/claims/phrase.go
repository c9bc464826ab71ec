package claims

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// phrase is what one stretch of a sentence between two joints says.
type phrase struct {
	text string
	// joint is the punctuation or conjunction in front of it, "" at the start of a sentence.
	joint    string
	commands []string
	subject  subjectOf
	result   result
	// other is set when it speaks of lint, a build or such, and not of tests.
	other bool
	// bare is set when it is a subject or a result and nothing more.
	bare bool
}

// subjectOf is the tests that a phrase names.
type subjectOf struct {
	named, subset bool
	// written is set for tests that the change adds or edits, whose number is no result.
	written bool
	topics  []string
}

// result is what is said to have happened.
type result struct {
	numbers
	green, fails, notRun, noSkips bool
	// denied is set when a success is taken back: "not all tests pass".
	denied bool
	// excepts is set when it is narrowed: "all pass except one".
	excepts bool
}

func (r result) stated() bool {
	outcome := r.numbers
	outcome.total = nil
	return r.green || r.fails || r.notRun || r.noSkips || r.denied || outcome.any()
}

var joints = lazyre.New(`[,;:](?:\s+|$)(?:(?:and|but|so|then|while|though|although|with)\s+)?|[()|—–→·]|\s(?:--?|->|=>|&|\+|/)\s|` +
	`\s(?:and|but|while|whereas|though|although|plus|because|since)\s`)

// split cuts a normalised sentence into phrases that are not yet read.
func split(sentence string) []phrase {
	sentence = betweenMarks(sentence)
	var phrases []phrase
	at, joint := 0, ""
	for _, gap := range append(joints.FindAllStringIndex(sentence, -1), []int{len(sentence), len(sentence)}) {
		next := strings.TrimSpace(sentence[gap[0]:gap[1]])
		if text := strings.Join(strings.Fields(spaced.Replace(strings.TrimRight(sentence[at:gap[0]], ".!… "))), " "); text != "" {
			phrases = append(phrases, phrase{text: text, joint: joint})
			joint = next
		} else if len(phrases) > 0 {
			joint = next
		}
		at = gap[1]
	}
	return phrases
}

// betweenMarks puts joints into "tests ✅ lint ✅" and "✅ tests ✅ lint".
func betweenMarks(sentence string) string {
	switch {
	case strings.Count(sentence, "✅") < 2:
		return sentence
	case strings.HasPrefix(sentence, "✅"):
		return strings.ReplaceAll(sentence, " ✅ ", " | ✅ ")
	default:
		return strings.ReplaceAll(sentence, " ✅ ", " ✅ | ")
	}
}

var spaced = strings.NewReplacer("✅", " ✅ ", "✔", " ✅ ", "✓", " ✅ ", "=", " ", "*", " ")

// lists reports whether the phrase goes on with a list that the one before began.
func (p phrase) lists() bool {
	return slices.Contains([]string{"and", ",", ", and", "&", "+", "/", "plus"}, p.joint)
}

// read fills in what the phrase says.
func (p *phrase) read(s spans) {
	p.commands = s.find(p.text, testCommand)
	nouns := subject.FindAllStringIndex(p.text, -1)
	// "could not test it" holds a verb, not a noun.
	nouns = slices.DeleteFunc(nouns, func(at []int) bool {
		return p.text[at[0]:at[1]] == "test" && verbBefore.MatchString(p.text[:at[0]])
	})
	end := -1
	if len(nouns) > 0 {
		p.subject, end = readSubject(p.text, nouns[0], s), nouns[0][1]
	}
	if at := commandRune.FindStringIndex(p.text); at != nil && (end < 0 || at[1] < end) {
		end = at[1]
	}
	p.result.numbers = readNumbers(p.text)
	p.other = end < 0 && (otherCheck.MatchString(p.text) || toolRune.MatchString(p.text)) ||
		len(p.commands) == 0 && byHand.MatchString(p.text)
	p.readOutcome(end)
	if end >= 0 && p.onlyDescribes(end) {
		p.subject, p.result, p.bare = subjectOf{}, result{}, false
		return
	}
	if end < 0 && !p.result.stated() && wrote.MatchString(p.text) {
		// "added 3 cases"
		p.result, p.bare = result{}, false
	}
	if p.result.notRun && standIn.MatchString(p.text) {
		p.subject.named = true
	}
	if p.subject.written && !p.result.stated() {
		p.subject.subset = true
	}
	if !p.result.stated() && !p.subject.written && end >= 0 && afterSubject.MatchString(p.text[end:]) {
		p.bare = true
	}
}

// onlyDescribes reports whether an outcome only says which tests are meant:
// "fixes 4 failing tests", "a badge for tests that pass".
func (p *phrase) onlyDescribes(end int) bool {
	if match := failingTests.FindStringSubmatch(p.text); match != nil && p.result.passed == nil {
		return p.subject.written || match[1] != ""
	}
	if at := except.FindStringIndex(p.text); at != nil && at[0] == 0 && p.joint == "" {
		return true
	}
	return !p.subject.written && !p.result.any() && len(p.commands) == 0 && !p.subject.subset && thatPass.MatchString(p.text[end:])
}

var (
	failingTests = lazyre.New(`(\bthe )?\d+ (?:failing|failed|skipped) (?:\S+ ){0,2}` + testNoun)
	thatPass     = lazyre.New(`^ that (?:pass|fail)`)
	commandRune  = lazyre.New(aCommand)
	toolRune     = lazyre.New(aTool)
	verbBefore   = lazyre.New(`(?:\bto|\bnot|n't|\bcannot)(?: \w+ly)? $`)
	countFirst   = lazyre.New(`^(?:\S+ ){0,3}?\d|\d pass(?:ed|ing)$`)
	// nounAfterCount matches "3 failed requests" and "2 passes over", which count something else.
	nounAfterCount = lazyre.New(`\d (?:pass|fail|skip)\w* (?:(?:over|instead|through|of|per)\b|[a-z]+s\b)`)
)

// readOutcome finds the result. end is where the subject ends, or -1 without one.
func (p *phrase) readOutcome(end int) {
	r := &p.result
	if end < 0 && r.any() {
		p.bare = countFirst.MatchString(p.text) && !nounAfterCount.MatchString(p.text)
	}
	r.noSkips = noSkips.MatchString(p.text)
	if at := notRun.FindStringIndex(p.text); at != nil {
		*r = result{notRun: true}
		p.bare = end < 0 && noObject.MatchString(strings.TrimSpace(p.text[:at[0]])) && noObject.MatchString(strings.TrimSpace(p.text[at[1]:]))
		return
	}
	if at := skipped.FindStringIndex(p.text); at != nil && !r.any() && !r.noSkips && !denial.MatchString(p.text[:at[0]]) && p.predicates(at[0], end) {
		r.notRun, p.bare = true, true
		return
	}
	switch at := success.FindStringIndex(p.text); {
	case noFailures.MatchString(p.text) && r.failed == nil:
		r.green, p.bare = true, true
	case at != nil && denial.MatchString(p.text[:at[0]]) && r.passed == nil:
		r.denied, p.bare = true, true
	case at != nil && p.predicates(at[0], end), end >= 0 && successFirst.MatchString(p.text):
		r.green, p.bare = true, true
	case r.failed == nil && failure.MatchString(p.text) && !denial.MatchString(p.text) && r.passed == nil:
		at := failure.FindStringIndex(p.text)
		r.fails = at[0] == 0 || p.predicates(at[0], end)
		p.bare = p.bare || r.fails
	}
	p.bare = p.bare || r.noSkips
}

// predicates reports whether the word at this offset is said of the subject, or stands alone.
func (p *phrase) predicates(at, end int) bool {
	if end < 0 {
		return bareResult.MatchString(p.text[:at])
	}
	return at >= end && afterSubject.MatchString(strings.TrimRight(p.text[end:at], " "))
}

var narrowedBy = lazyre.New(`^(?: (?:suite|cases|run))? (?:(?:in|for|under|of|from|covering|around|touching|related to) (?:the |this |my |our |a )?(\S+)(?: (\S+))?|(?:that |which )?(?:i |we )?(added|wrote))`)

// readSubject reads the words around the noun that say which tests are meant.
func readSubject(text string, noun []int, s spans) subjectOf {
	found := subjectOf{named: true, topics: s.find(except.Split(text, 2)[0], testName)}
	before := strings.Fields(text[:noun[0]])
	near := before[max(len(before)-4, 0):]
	for i, word := range slices.Backward(near) {
		isVerb := strings.HasSuffix(word, "ed") && !narrowing[word[strings.LastIndex(word, "-")+1:]] && !neutral[word]
		// An owner stands in front of the number: "the parser's 22 tests".
		owned := i > 0 && strings.HasSuffix(near[i-1], "'s") && near[i-1] != "there's" && near[i-1] != "that's" && near[i-1] != "it's"
		if boundary[word] || isVerb || strings.Trim(word, "0123456789/") == "" && !owned {
			break
		}
		if !neutral[word] && isTopic(word) {
			found.topics = append(found.topics, s.unmask(word))
		}
	}
	if match := narrowedBy.FindStringSubmatch(text[noun[1]:]); match != nil && !setting[match[1]] && !setting[match[2]] && !neutral[match[1]] {
		if word := match[1] + match[3]; isTopic(word) {
			found.topics = append(found.topics, s.unmask(word))
		}
	}
	name := text[noun[0]:noun[1]]
	if name == "e2e" || strings.HasPrefix(name, "doctest") {
		found.topics = append(found.topics, name)
	}
	one := (name == "test" || name == "spec") && len(before) > 0 && slices.Contains([]string{"the", "a", "this", "that"}, before[len(before)-1])
	found.subset = len(found.topics) > 0 || one || pointsBack.MatchString(text[:noun[0]])
	found.written = wrote.MatchString(text[:noun[0]]) || wroteAfter.MatchString(text[noun[1]:])
	return found
}

var (
	pointsBack = lazyre.New(`\b(?:these|those|both)\b`)
	wroteAfter = lazyre.New(`^ (?:(?:are|is|were|was|have been|has been) )?(?:new|added|written|updated|removed|included)\b`)
	topicWord  = lazyre.New(`\pL|[\x{F8000}-\x{FFFFF}]`)
)

func isTopic(word string) bool { return topicWord.MatchString(word) }
