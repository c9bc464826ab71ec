package claims

import (
	"slices"
	"strings"
)

// facts drops the phrases about the past and about what may be. void is set when the sentence ends in such a phrase.
func (s *sentence) facts(phrases []phrase) (kept []phrase, void bool) {
	inPast := false
	for i, p := range phrases {
		// A ticked box turns "Run the tests" into a fact.
		at := unrealAt(p.text)
		unreal := at != nil && (!s.ticked() || at[0] > 0)
		if isOrder := !s.ticked() && imperative.MatchString(p.text); unreal || isOrder {
			if start, ok := s.factBefore(p, at); ok && !inPast {
				kept = append(kept, start)
			}
			rest := slices.IndexFunc(phrases[i+1:], func(next phrase) bool { return s.resumes(p, next) })
			if rest < 0 {
				return kept, true
			}
			more, void := s.facts(phrases[i+1+rest:])
			if len(more) > 0 && more[0].result.notRun && more[0].bare {
				// "The tests should pass, but I could not run them."
				kept = append(kept, p.subjectAlone())
			}
			return append(kept, more...), void
		}
		switch isPast := liesInPast(p, phrases[min(i+1, len(phrases)-1)], inPast); {
		case !isPast || p.result.notRun:
			kept, inPast = append(kept, p), isPast
		case !inPast:
			kept = withoutPast(kept, p)
			// Only a marker that leads, as in "Before: …", reaches the phrases after it.
			// So does a past failure reach the brackets that count it.
			inPast = !p.result.stated() || past.FindStringIndex(p.text)[0] <= max(strings.IndexAny(p.text, "0123456789"), 0) ||
				p.result.fails && i+1 < len(phrases) && phrases[i+1].joint == "("
		case len(p.commands) > 0:
			kept = append(kept, phrase{text: "…", joint: p.joint, commands: p.commands})
		}
	}
	return kept, inPast
}

// factBefore returns the "ran pytest" of "ran pytest to make sure that it passes".
func (s *sentence) factBefore(p phrase, unrealPart []int) (phrase, bool) {
	if unrealPart == nil || strings.HasPrefix(p.text[unrealPart[0]:], " if") || strings.HasPrefix(p.text[unrealPart[0]:], " until") {
		return phrase{}, false
	}
	start := phrase{text: p.text[:unrealPart[0]], joint: p.joint}
	start.read(s.spans)
	return start, start.result.stated() || ran.MatchString(start.text)
}

func liesInPast(p, next phrase, afterPast bool) bool {
	// "passes before and after the change"
	if next.joint == "and" && strings.HasPrefix(next.text, "after") && !next.result.stated() {
		return afterPast
	}
	carriesOn := afterPast && !strings.HasPrefix(p.joint, ";") && !strings.HasSuffix(p.joint, "but")
	return !present.MatchString(p.text) && (carriesOn || past.MatchString(p.text))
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
func (s *sentence) resumes(unrealPhrase, next phrase) bool {
	wasDone := ran.MatchString(unrealPhrase.text) || s.ticked() && imperative.MatchString(unrealPhrase.text) && !next.lists()
	return strings.HasPrefix(next.joint, ";") || strings.HasSuffix(next.joint, "but") || wasDone && next.result.stated()
}

// withoutPast removes the results that a trailing "on main" speaks of, and keeps the subject.
func withoutPast(kept []phrase, marker phrase) []phrase {
	// "85 passed, 3 failed on main"
	endsCounts := marker.lists() && marker.result.any() && marker.bare && !strings.Contains(marker.text, "same") &&
		!marker.result.clashes(lastResult(kept).numbers)
	// "3 failed (before)"
	isTag := marker.joint == "(" && len(strings.Fields(marker.text)) <= 3 && !marker.result.stated() &&
		!strings.ContainsAny(marker.text, "0123456789") && !comparison.MatchString(marker.text)
	trails := endsCounts || isTag
	for i := len(kept) - 1; trails && i >= 0 && kept[i].result.stated(); i-- {
		trails = kept[i].lists()
		kept[i].result, kept[i].bare, kept[i].text = result{}, false, "…"
	}
	if len(marker.commands) > 0 || marker.subject.named {
		kept = append(kept, marker.subjectAlone())
	}
	return kept
}

// subjectAlone returns the tests that the phrase names, without what it says of them.
func (p phrase) subjectAlone() phrase {
	p.subject.written = false
	return phrase{text: "…", joint: p.joint, commands: p.commands, subject: p.subject}
}

func lastResult(phrases []phrase) result {
	if len(phrases) == 0 {
		return result{}
	}
	return phrases[len(phrases)-1].result
}
