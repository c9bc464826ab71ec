package claims

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// reader turns statements into claims. It holds one draft at a time.
type reader struct {
	claims []Claim
	draft  draft
	// section is what the heading above says about the text.
	section section
	// local is set under a heading such as "Local run".
	local   bool
	remarks remarks
	// admissions are the sentences that admit a failure.
	admissions []string
}

func (r *reader) flush() {
	for _, claim := range r.draft.claims() {
		claim.OwnSetting = claim.OwnSetting || r.local
		r.claims = append(r.claims, claim)
	}
	r.draft = draft{}
}

var (
	sentenceEnd   = lazyre.New(`[.!?]+[)"]?\s+`)
	abbreviations = strings.NewReplacer("e.g. ", "e.g ", "i.e. ", "i.e ", "incl. ", "incl ", "approx. ", "approx ", "vs. ", "vs ")
)

// statement reads one list item, table row or line of a paragraph. It reports
// whether the statement ends in a past or unreal context, which then also
// holds for what it introduces.
func (r *reader) statement(text string, box prose.Box) (void bool) {
	var s spans
	masked := abbreviations.Replace(s.mask(text))
	at := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(masked, -1), []int{len(masked), len(masked)}) {
		if words := strings.TrimSpace(masked[at:end[1]]); strings.HasSuffix(words, "?") {
			r.remarks.question(normalise(words))
		} else if words != "" {
			current := sentence{reader: r, spans: s, said: s.unmask(words), box: box}
			void = current.read(normalise(words))
		}
		at = end[1]
	}
	return void
}

// sentence is the reading of one sentence.
type sentence struct {
	*reader
	spans spans
	said  string
	box   prose.Box
	// owns is set once the draft has something from this sentence.
	owns bool
	// label holds the words in front of a colon that may name the tests: "Backend: 12 passed".
	label []string
	// otherTopic is set after a longer lead-in that does not speak of tests.
	otherTopic bool
	// didRun is set after "ran" or "tested with".
	didRun bool
	// alone is set when the sentence has no words but its commands and their results.
	alone bool
	// countsChecks is set when the sentence speaks of CI's checks or jobs, and names no tests.
	countsChecks bool
	mark         mark
}

func (s *sentence) ticked() bool { return s.box == prose.Ticked }

func (s *sentence) read(text string) (void bool) {
	if s.ticked() {
		// The tick says that what was to be verified holds.
		text = runToVerify.ReplaceAllString(text, "$1: $2")
	}
	phrases := split(text)
	for i := range phrases {
		phrases[i].read(s.spans)
		if s.box == prose.Unticked {
			// "[ ] Tests pass (could not run them)" holds only the admission.
			phrases[i].result = result{notRun: phrases[i].result.notRun}
		}
	}
	namesTests := slices.ContainsFunc(phrases, func(p phrase) bool { return p.subject.named || len(p.commands) > 0 })
	s.countsChecks = !namesTests && (ciChecks.MatchString(text) || len(s.draft.commands) == 0 && strings.Contains(text, "checks"))
	phrases, void = s.facts(phrases)
	if s.remarks.sentence(s.said, text, phrases) {
		s.admissions = append(s.admissions, s.said)
	}
	if void && len(phrases) == 0 {
		s.flush()
	}
	for i, p := range phrases {
		s.didRun = s.didRun || ran.MatchString(p.text)
		followsLabel := i == 1 && !p.lists() && len(strings.Fields(phrases[0].text)) <= 3
		s.alone = onlyCommands.MatchString(p.text) && (i == 0 || s.alone || followsLabel)
		s.add(p)
	}
	if s.owns {
		s.narrow(text)
	}
	return void
}

// narrow applies the words that say, anywhere in the sentence, that a run was not one of the whole suite.
func (s *sentence) narrow(text string) {
	d := &s.draft
	d.repeated = d.repeated || repeats.MatchString(strings.ToLower(s.said))
	if match := inFolder.FindStringSubmatch(text); match != nil && len(d.commands) == 1 {
		d.folder = s.spans.unmask(match[1])
	}
	isPart := onePart.MatchString(text) || timesRuns.MatchString(strings.ToLower(s.said))
	d.subject.subset = d.subject.subset || isPart && !wholeRun.MatchString(text)
}

var onlyCommands = lazyre.New(`^(?:(?:` + anySpan + `|[^\pL\s]+)(?: |$))+(?:$|(?:in|from|with|on|under|for|locally|against)\b)`)
