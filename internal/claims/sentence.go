package claims

import (
	"strings"

	"github.com/greenproof/greenproof/internal/lazyre"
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
	sentenceEnd   = lazyre.New(`[.!?]+[)"]?\s+`)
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
	phrases, void = s.facts(phrases)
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

var onlyCommands = lazyre.New(`^(?:(?:` + anySpan + `|[^\pL\s]+)(?: |$))+(?:$|(?:in|from|with|on|under|for|locally|against)\b)`)
