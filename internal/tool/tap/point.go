package tap

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// point is a line such as "ok 5 - finds # SKIP no database".
type point struct {
	// number is 0 where the line has none.
	number       int
	name, reason string
	outcome      evidence.Outcome
	// dashed is set when a dash stands before the name, and notOK when the line begins with "not".
	dashed, notOK bool
}

var escapes = strings.NewReplacer(`\#`, "#", `\\`, `\`)

func parsePoint(l *console.Line) (point, bool) {
	// Go prints more space after its "ok".
	if isPoint := l.Starts("not ok") || l.Starts("ok") && !l.Starts("ok  "); !isPoint {
		return point{}, false
	}
	text, notOK := strings.CutPrefix(string(l.Text[:min(len(l.Text), 2*console.MaxText)]), "not ")
	if text = text[len("ok"):]; text != "" && text[0] != ' ' {
		return point{}, false
	}
	p := point{outcome: evidence.Passed, notOK: notOK}
	if notOK {
		p.outcome = evidence.Failed
	}
	if n, rest, ok := console.CutNumber(strings.TrimLeft(text, " ")); ok && (rest == "" || rest[0] == ' ') {
		p.number, text = n, rest
	}
	name := strings.TrimSpace(p.cutDirective(text))
	name, p.dashed = strings.CutPrefix(name, "- ")
	if p.name = withoutTime(name); strings.Contains(p.name+p.reason, `\`) {
		p.name, p.reason = escapes.Replace(p.name), escapes.Replace(p.reason)
	}
	return p, true
}

// cutDirective takes "# SKIP reason" or "# TODO reason", in any case, off the text.
func (p *point) cutDirective(text string) string {
	for from := 0; ; {
		at := strings.Index(text[from:], " #")
		if at < 0 {
			return text
		}
		at += from
		from = at + len(" #")
		word, reason, _ := strings.Cut(strings.TrimLeft(text[from:], " "), " ")
		switch upper := strings.ToUpper(word); {
		case strings.TrimSuffix(upper, ":") == "TODO":
			p.outcome = evidence.Todo
		// A failed test may have "# skip" in its name. The writers that mean a skip by "not ok" use capitals.
		case strings.HasPrefix(upper, "SKIP") && (!p.notOK || word == "SKIP"):
			p.outcome = evidence.Skipped
		default:
			continue
		}
		p.reason = withoutTime(strings.TrimSpace(reason))
		return text[:at]
	}
}

// withoutTime takes off the time that node-tap and bats add to a name.
func withoutTime(name string) string {
	name = strings.TrimSuffix(name, " {")
	for _, mark := range []string{" # time=", " # in ", " in "} {
		before, time, found := console.CutLast(name, mark)
		if unit := strings.TrimLeft(time, "0123456789."); found && unit != time && (unit == "ms" || unit == "s" && mark != " in " || unit == " ms" && mark != " in ") {
			return before
		}
	}
	return name
}

// parsePlan reads "1..5" and "1..0 # SKIP reason".
func parsePlan(l *console.Line) (size int, reason string, skips, ok bool) {
	if !l.Starts("1..") {
		return 0, "", false, false
	}
	size, rest, ok := console.CutNumber(l.After("1.."))
	comment, commented := strings.CutPrefix(strings.TrimSpace(rest), "#")
	reason = strings.TrimSpace(comment)
	if word, after, _ := strings.Cut(reason, " "); strings.HasPrefix(strings.ToUpper(word), "SKIP") {
		reason = strings.TrimSpace(after)
	}
	return size, reason, size == 0 && commented, ok && (rest == "" || commented)
}
