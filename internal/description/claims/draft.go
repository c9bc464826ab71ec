package claims

import (
	"cmp"
	"slices"
	"strings"
)

// draft is a claim whose parts are still coming: a command, then its result on
// the next line, then the numbers in a code block.
type draft struct {
	commands []string
	subject  subjectOf
	result   result
	// other is set while the text speaks of lint, a build or such.
	other bool
	// listed is set when the commands are given as having been run.
	listed bool
	// open is set while a result further on in a list applies to it: "tests and lint pass".
	open bool
	// sure is set when the result is about tests even though it names none.
	sure bool
	// vague is set when such a result may be that of some other check.
	vague bool
	// repeated is set when tests are said to have run several times over.
	repeated bool
	// folder is where the command is said to have run.
	folder string
	fenced bool
	pasted bool
	mark   mark
	// said holds the sentences that it was read from.
	said []string
}

// mark is a tick or an emoji that stands for a result.
type mark uint8

const (
	unmarked mark = iota
	tickedBox
	markedGood
	markedBad
	markedWarning
)

func (d *draft) aboutTests() bool { return len(d.commands) > 0 || d.subject.named }

func (d *draft) say(sentence string) {
	if len(d.said) == 0 || d.said[len(d.said)-1] != sentence {
		d.said = append(d.said, sentence)
	}
}

// accepts reports whether a result can be part of the same claim as the draft's.
func (d *draft) accepts(r result) bool {
	own := d.result
	switch {
	case !own.stated() || !r.stated():
		return true
	case own.notRun || r.notRun:
		explains, isExplained := own.notRun && (r.notRun || r.fails), own.fails && !own.any()
		return explains || isExplained
	default:
		// "Everything passes" over a pasted failure is two claims, of which one is false.
		return !own.clashes(r.numbers) && (!own.green || own.any() || !r.bad())
	}
}

func (d *draft) take(r result) {
	own := &d.result
	if r.green && own.fails && !own.any() {
		// "fails, then passes" ends green.
		own.fails = false
	}
	if d.subject.written && !own.stated() && !r.green {
		own.total = nil
	}
	own.numbers = own.or(r.numbers)
	own.green, own.fails, own.notRun = own.green || r.green, own.fails || r.fails, own.notRun || r.notRun
	own.noSkips, own.denied, own.excepts = own.noSkips || r.noSkips, own.denied || r.denied, own.excepts || r.excepts
}

// claims returns one claim for each command, or one without a command.
func (d *draft) claims() []Claim {
	if d.other || !d.aboutTests() && !d.sure {
		return nil
	}
	text := strings.Join(d.said, " ")
	lower := strings.ToLower(text)
	claim, ok := d.claim(lower)
	if !ok {
		return nil
	}
	claim.Text, claim.Topics, claim.Fenced, claim.Scope = clip(text), d.subject.topics, d.fenced, Suite
	claim.Pasted, claim.OwnSetting = d.pasted, ownSetting.MatchString(lower)
	mayCountOthers := !d.aboutTests() && (d.vague || otherScore.MatchString(lower))
	claim.OtherSuite, claim.OtherCI = mayCountOthers || d.repeated || otherSuite.MatchString(lower), otherCI.MatchString(lower)
	if d.subject.subset {
		claim.Scope = Subset
	}
	if len(d.commands) == 0 {
		return []Claim{claim}
	}
	var claims []Claim
	for _, command := range d.commands {
		claim.Command, claim.Scope = command, ScopeOf(command)
		if strings.Contains(d.folder, "/") && claim.Scope == Suite {
			claim.Scope, claim.Topics = Subset, []string{d.folder}
		}
		claims = append(claims, claim)
	}
	if claim.Kind == Count {
		// Numbers belong to one run: the nearest.
		for i := range claims[:len(claims)-1] {
			claims[i] = Claim{Kind: Command, Scope: claims[i].Scope, Command: claims[i].Command, Text: claim.Text}
		}
	}
	return claims
}

func (d *draft) claim(text string) (Claim, bool) {
	r := d.result
	r.noSkips = r.noSkips && !skipsAsEdit.MatchString(text)
	hasCommand := len(d.commands) > 0
	fails := r.fails || r.bad() || d.mark == markedBad
	checked := d.mark == markedGood && (d.listed || d.open || r.total != nil)
	ticked := d.mark == tickedBox && d.listed
	greenByMark := (checked || ticked) && !r.stated() && !d.subject.written
	green := !fails && !r.denied && (r.green || greenByMark)
	if green && r.passed == nil && value(r.skipped) == 0 {
		r.passed = r.total
	}
	claim := Claim{Fails: fails, Excuses: r.excepts, Passed: r.passed, Failed: r.failed, Skipped: r.skipped, Total: r.total}
	counted := cmp.Or(r.passed, r.failed, r.skipped) != nil
	if r.noSkips {
		claim.Skipped = new(0)
	}
	couldNotRun := d.mark == markedWarning || fails && !r.excepts && environment.MatchString(text)
	switch {
	case r.notRun && !counted, !counted && !green && hasCommand && couldNotRun:
		return Claim{Kind: NotRun, Explained: givesCause(text)}, true
	case counted, r.noSkips && !green:
		claim.Kind = Count
	case green:
		claim.Kind = Green
	case hasCommand && (d.listed || fails) && !r.denied:
		claim.Kind = Command
	case r.excepts:
		claim.Kind, claim.Failed = Excuse, exceptions(text)
	}
	return claim, claim.Kind != ""
}

// exceptions returns the number in "apart from two flaky tests".
func exceptions(text string) *int {
	if found := groups(exceptCount, normalise(text)); len(found) == 1 {
		return found[0]
	}
	return nil
}

func givesCause(admission string) bool {
	rest := admission
	if at := notRun.FindStringIndex(admission); at != nil {
		rest = admission[at[1]:]
	}
	return cause.MatchString(admission) || environment.MatchString(admission) || afterthought.MatchString(rest)
}

func clip(text string) string {
	const limit = 200
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}

// distinct drops a claim that repeats an earlier one, as a summary and a
// checklist often do.
func distinct(claims []Claim) []Claim {
	type key struct {
		kind                    Kind
		scope                   Scope
		command, topics         string
		passed, failed, skipped int
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		k := key{c.Kind, c.Scope, c.Command, strings.Join(c.Topics, " "), value(c.Passed), value(c.Failed), -1}
		if c.Skipped != nil {
			k.skipped = *c.Skipped
		}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}
