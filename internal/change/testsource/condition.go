package testsource

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// Clause is a condition in words, both ways round.
type Clause struct {
	holds, fails string
	// negative is set when fails is the one that reads well, after "unless".
	negative bool
}

// Is makes the clause "subject is state".
func Is(subject, state string) Clause {
	return Clause{holds: subject + " is " + state, fails: subject + " is not " + state}
}

// Not returns the opposite.
func (c Clause) Not() Clause { return Clause{holds: c.fails, fails: c.holds, negative: !c.negative} }

// The openings of a Condition's text.
const (
	skippedWhen   = "skipped when "
	skippedUnless = "skipped unless "
)

// Skips makes the condition that skips a test when the clause holds.
func (c Clause) Skips(line int) Condition {
	if c.negative {
		return Condition{Line: line, Text: skippedUnless + c.fails}
	}
	return Condition{Line: line, Text: skippedWhen + c.holds}
}

// Always is a skip that nothing turns off.
func Always(line int) Condition { return Condition{Line: line, Text: "always skipped", Always: true} }

// Sometimes is a skip whose condition could not be made out.
func Sometimes(line int) Condition { return Condition{Line: line, Text: "skipped while it runs"} }

// ExpectedToFail is a mark under which a test may fail, and leave the run green.
func ExpectedToFail(line int) Condition {
	return Condition{Line: line, Text: "expected to fail", Always: true, Fails: true}
}

// Idioms are the ways in which a language asks about its surroundings.
type Idioms struct {
	// Environments hold the variables, Lookups are functions that read one, and Platforms name the system.
	Environments, Lookups, Platforms words.List
	// Call puts a call of a well-known function into words, and Installed tells
	// one that looks for a program or a module. Either may be nil.
	Call      func(name string, arguments Code) (Clause, bool)
	Installed func(name string) bool
}

// Definitions puts the conditions of one file into words.
type Definitions struct {
	*Idioms
	// Of holds the expression behind each of the file's constants.
	Of map[string]Code
}

// Define returns the definitions of a file that has none yet.
func (i *Idioms) Define() Definitions { return Definitions{Idioms: i, Of: map[string]Code{}} }

// SkipIf returns the condition, if any, of a skip that happens when expr is true.
func (d Definitions) SkipIf(expr Code, line int) []Condition {
	switch word := strings.ToLower(expr.At(0).Text); {
	case len(expr) == 0, len(expr) == 1 && word == "false":
		return nil
	case len(expr) == 1 && (word == "true" || expr[0].Kind == String):
		return []Condition{Always(line)}
	}
	return []Condition{d.words(expr).Skips(line)}
}

// SkipUnless returns the condition of a skip that happens when expr is false.
func (d Definitions) SkipUnless(expr Code, line int) []Condition {
	return []Condition{d.words(expr).Not().Skips(line)}
}

// words puts an expression into words. What it does
// not understand, it quotes.
func (d Definitions) words(expr Code) Clause {
	t := translator{Definitions: d, steps: MaxNesting}
	return t.clause(expr)
}

type translator struct {
	Definitions
	// steps ends the work on constants that are defined by each other.
	steps int
}

func (t *translator) clause(expr Code) Clause {
	if t.steps--; t.steps < 0 {
		return Is(expr.Brief(), "true")
	}
	expr = Unwrap(expr)
	if question := expr.Index("?"); question > 0 {
		// {skip: ready ? false : "why"}
		if expr.Is(question+1, "false") {
			return t.clause(expr[:question]).Not()
		}
		return t.clause(expr[:question])
	}
	if parts := expr.Split("||", "or"); len(parts) > 1 {
		return t.join(parts, " or ", " and ")
	}
	if parts := expr.Split("&&", "and"); len(parts) > 1 {
		return t.join(parts, " and ", " or ")
	}
	if expr.Is(0, "not") {
		return t.clause(expr[1:]).Not()
	}
	if compared, ok := t.comparison(expr); ok {
		return compared
	}
	if expr.Is(0, "!") {
		return t.clause(expr[1:]).Not()
	}
	return t.operand(expr)
}

func (t *translator) join(parts []Code, holds, fails string) Clause {
	var yes, no []string
	negative := true
	for _, part := range parts[:min(len(parts), MaxNesting)] {
		// {skip: !ready && "why"}
		if _, reason := part.Literal(); !reason {
			c := t.clause(part)
			yes, no, negative = append(yes, c.holds), append(no, c.fails), negative && c.negative
		}
	}
	return Clause{holds: strings.Join(yes, holds), fails: strings.Join(no, fails), negative: negative}
}

func (t *translator) comparison(expr Code) (Clause, bool) {
	at := expr.Index("==", "===", "!=", "!==", "is", "in")
	if at < 1 {
		return Clause{}, false
	}
	left, right, negated := expr[:at], expr[at+1:], expr[at].Text[0] == '!'
	if expr.Is(at-1, "not") {
		left, negated = expr[:at-1], true
	} else if right.Is(0, "not") {
		right, negated = right[1:], true
	}
	var c Clause
	if expr.Is(at, "in") {
		c = t.membership(left, right)
	} else {
		c = t.equality(left, right)
	}
	if negated {
		c = c.Not()
	}
	return c, true
}

func (t *translator) membership(left, right Code) Clause {
	if name, ok := left.Literal(); ok && t.Environments.Has(right.Brief()) {
		return Is(name, "set")
	}
	return Is(t.subject(left), "in "+right.Brief())
}

func (t *translator) equality(left, right Code) Clause {
	if _, ok := left.Literal(); ok {
		left, right = right, left
	}
	value, ok := t.Resolve(right).Literal()
	if !ok {
		value = right.Brief()
	}
	if slices.Contains([]string{"", "None", "undefined", "null"}, value) {
		return t.present(left, "set").Not()
	}
	return Is(t.subject(left), value)
}

func (t *translator) operand(expr Code) Clause {
	isName := len(expr) == 1 || len(expr) == 3 && expr.Is(1, "(", ")")
	if definition, ok := t.Of[expr.At(0).Text]; ok && isName {
		if _, fixed := definition.Literal(); !fixed && len(definition) > 1 {
			return t.clause(definition)
		}
	}
	if name, next := expr.Dotted(0); t.Call != nil {
		if known, ok := t.Call(name, expr.Inside(next)); ok {
			return known
		}
	}
	return t.present(expr, "true")
}

// present says that a variable is set or a program installed. Anything else is in this state.
func (t *translator) present(expr Code, state string) Clause {
	resolved := t.Resolve(expr)
	if name, ok := t.variable(resolved); ok {
		return Is(name, "set")
	}
	if name, next := resolved.Dotted(0); t.Installed != nil && t.Installed(name) {
		return Is(resolved.Inside(next).At(0).Value(), "installed")
	}
	return Is(expr.Brief(), state)
}

func (t *translator) subject(expr Code) string {
	resolved := t.Resolve(expr)
	if name, ok := t.variable(resolved); ok {
		return name
	}
	if t.Platforms.Has(resolved.Brief()) {
		return "the platform"
	}
	return expr.Brief()
}

// variable returns the name of the environment variable that expr reads.
func (t *translator) variable(expr Code) (string, bool) {
	name, next := expr.Dotted(0)
	if t.Lookups.Has(name) || t.Environments.Has(name) {
		return t.Resolve(expr.Argument(next, 0)).Literal()
	}
	for _, environment := range t.Environments.Fields() {
		if rest, ok := strings.CutPrefix(name, environment+"."); ok {
			variable, _, _ := strings.Cut(rest, ".")
			return variable, true
		}
	}
	return "", false
}

// Resolve follows a constant to its definition.
func (d Definitions) Resolve(expr Code) Code {
	for range MaxNesting {
		expr = Unwrap(expr)
		definition, ok := d.Of[expr.At(0).Text]
		if !ok || len(expr) != 1 {
			break
		}
		expr = definition
	}
	return expr
}

// Unwrap takes off brackets and conversions to a truth value.
func Unwrap(expr Code) Code {
	for {
		open := 0
		if expr.Is(0, "bool") || expr.Is(0, "Boolean") {
			open = 1
		}
		if !expr.Is(open, "(") || expr[open].width == 0 || expr.After(open) != len(expr) {
			return expr
		}
		expr = expr.Inside(open)
	}
}

// Hiding turns skips into conditions on which a test is never declared.
func Hiding(skips []Condition) []Condition {
	for i, skip := range skips {
		skips[i].Hides, skips[i].Text = true, strings.Replace(skip.Text, "skipped", "left out", 1)
	}
	return skips
}
