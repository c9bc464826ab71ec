package testsource

import (
	"slices"
	"strings"
)

// clause is a condition in words, both ways round.
type clause struct {
	holds, fails string
	// negative is set when fails is the one that reads well, after "unless".
	negative bool
}

func is(subject, state string) clause {
	return clause{holds: subject + " is " + state, fails: subject + " is not " + state}
}

func (c clause) not() clause { return clause{holds: c.fails, fails: c.holds, negative: !c.negative} }

// skips makes the condition that skips a test when the clause holds.
func (c clause) skips(line int) Condition {
	if c.negative {
		return Condition{Line: line, Text: "skipped unless " + c.fails}
	}
	return Condition{Line: line, Text: "skipped when " + c.holds}
}

func always(line int) Condition { return Condition{Line: line, Text: "always skipped", Always: true} }

// sometimes is a skip whose condition could not be made out.
func sometimes(line int) Condition { return Condition{Line: line, Text: "skipped while it runs"} }

// definitions holds the expression behind each of a file's constants.
type definitions map[string]code

// skipIf returns the condition, if any, of a skip that happens when expr is true.
func (d definitions) skipIf(expr code, line int) []Condition {
	switch word := strings.ToLower(expr.at(0).Text); {
	case len(expr) == 0 || len(expr) == 1 && word == "false":
		return nil
	case len(expr) == 1 && (word == "true" || expr[0].Kind == String):
		return []Condition{always(line)}
	}
	return []Condition{d.words(expr).skips(line)}
}

func (d definitions) skipUnless(expr code, line int) []Condition {
	return []Condition{d.words(expr).not().skips(line)}
}

// words puts an expression of any of the languages into words. What it does
// not understand, it quotes.
func (d definitions) words(expr code) clause {
	t := translator{definitions: d, steps: maxNesting}
	return t.clause(expr)
}

type translator struct {
	definitions
	// steps ends the work on constants that are defined by each other.
	steps int
}

func (t *translator) clause(expr code) clause {
	if t.steps--; t.steps < 0 {
		return is(expr.String(), "true")
	}
	expr = unwrap(expr)
	if question := expr.index("?"); question > 0 {
		// node's {skip: ready ? false : "why"}
		if expr.is(question+1, "false") {
			return t.clause(expr[:question]).not()
		}
		return t.clause(expr[:question])
	}
	if parts := expr.split("||", "or"); len(parts) > 1 {
		return t.join(parts, " or ", " and ")
	}
	if parts := expr.split("&&", "and"); len(parts) > 1 {
		return t.join(parts, " and ", " or ")
	}
	if expr.is(0, "not") {
		return t.clause(expr[1:]).not()
	}
	if compared, ok := t.comparison(expr); ok {
		return compared
	}
	if expr.is(0, "!") {
		return t.clause(expr[1:]).not()
	}
	return t.operand(expr)
}

func (t *translator) join(parts []code, holds, fails string) clause {
	var yes, no []string
	negative := true
	for _, part := range parts[:min(len(parts), maxNesting)] {
		// node's {skip: !ready && "why"}
		if _, reason := part.literal(); !reason {
			c := t.clause(part)
			yes, no, negative = append(yes, c.holds), append(no, c.fails), negative && c.negative
		}
	}
	return clause{holds: strings.Join(yes, holds), fails: strings.Join(no, fails), negative: negative}
}

func (t *translator) comparison(expr code) (clause, bool) {
	at := expr.index("==", "===", "!=", "!==", "is", "in")
	if at < 1 {
		return clause{}, false
	}
	left, right, negated := expr[:at], expr[at+1:], expr[at].Text[0] == '!'
	if expr.is(at-1, "not") {
		left, negated = expr[:at-1], true
	} else if right.is(0, "not") {
		right, negated = right[1:], true
	}
	var c clause
	if expr.is(at, "in") {
		c = t.membership(left, right)
	} else {
		c = t.equality(left, right)
	}
	if negated {
		c = c.not()
	}
	return c, true
}

func (t *translator) membership(left, right code) clause {
	if name, ok := left.literal(); ok && slices.Contains(environments, right.String()) {
		return is(name, "set")
	}
	return is(t.subject(left), "in "+right.String())
}

func (t *translator) equality(left, right code) clause {
	if _, ok := left.literal(); ok {
		left, right = right, left
	}
	value, ok := t.resolve(right).literal()
	if !ok {
		value = right.String()
	}
	if slices.Contains([]string{"", "None", "undefined", "null"}, value) {
		return t.present(left, "set").not()
	}
	return is(t.subject(left), value)
}

func (t *translator) operand(expr code) clause {
	if definition, ok := t.definitions[expr.at(0).Text]; ok && (len(expr) == 1 || len(expr) == 3 && expr.is(1, "(", ")")) {
		if _, fixed := definition.literal(); !fixed && len(definition) > 1 {
			return t.clause(definition)
		}
	}
	switch name, next := expr.dotted(0); name {
	case "testing.Short":
		return is("-short", "set")
	case "sys.platform.startswith":
		return is("the platform", expr.inside(next).at(0).Value())
	}
	return t.present(expr, "true")
}

// present says that a variable is set or a program installed. Anything else is in this state.
func (t *translator) present(expr code, state string) clause {
	resolved := t.resolve(expr)
	if name, ok := t.variable(resolved); ok {
		return is(name, "set")
	}
	if name, next := resolved.dotted(0); name == "shutil.which" || strings.HasSuffix(name, "find_spec") {
		return is(resolved.inside(next).at(0).Value(), "installed")
	}
	return is(expr.String(), state)
}

func (t *translator) subject(expr code) string {
	resolved := t.resolve(expr)
	if name, ok := t.variable(resolved); ok {
		return name
	}
	if slices.Contains(platforms, resolved.String()) {
		return "the platform"
	}
	return expr.String()
}

var (
	environments = []string{"process.env", "import.meta.env", "os.environ", "environ"}
	lookups      = []string{"os.environ.get", "environ.get", "os.getenv", "getenv", "os.Getenv", "os.LookupEnv"}
	platforms    = []string{"process.platform", "os.platform()", "sys.platform", "os.name", "platform.system()", "runtime.GOOS"}
)

// variable returns the name of the environment variable that expr reads.
func (t *translator) variable(expr code) (string, bool) {
	name, next := expr.dotted(0)
	if slices.Contains(lookups, name) || slices.Contains(environments, name) {
		return t.resolve(expr.argument(next, 0)).literal()
	}
	for _, environment := range environments {
		if rest, ok := strings.CutPrefix(name, environment+"."); ok {
			variable, _, _ := strings.Cut(rest, ".")
			return variable, true
		}
	}
	return "", false
}

// resolve follows a constant to its definition.
func (d definitions) resolve(expr code) code {
	for range maxNesting {
		expr = unwrap(expr)
		definition, ok := d[expr.at(0).Text]
		if !ok || len(expr) != 1 {
			break
		}
		expr = definition
	}
	return expr
}

// unwrap takes off brackets and conversions to a truth value.
func unwrap(expr code) code {
	for {
		open := 0
		if expr.is(0, "bool") || expr.is(0, "Boolean") {
			open = 1
		}
		if !expr.is(open, "(") || expr[open].width == 0 || expr.after(open) != len(expr) {
			return expr
		}
		expr = expr.inside(open)
	}
}
