package jvm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var idioms = &testsource.Idioms{
	Environments: "env sys.env sys.props",
	Lookups:      "System.getenv System.getProperty Boolean.getBoolean sys.env.get sys.env.contains sys.props.get sys.props.contains",
}

// switches puts the ways in which one file skips tests into words.
type switches struct{ testsource.Definitions }

func switchesOf(c testsource.Code) switches {
	s := switches{idioms.Define()}
	left := maxConstants
	for i, token := range c {
		isConstant := words.List("val final").HasAny([]string{c.At(i - 1).Text, c.At(i - 2).Text})
		if token.Kind == testsource.Word && c.Is(i+1, "=") && isConstant && left > 0 {
			s.Of[token.Text], left = c.Cut(i+2, c.StatementEnd(i)), left-1
		}
	}
	return s
}

const maxConstants = 1000

func (s switches) ofAnnotations(annotations []annotation) []testsource.Condition {
	return slices.Concat(list.Map(annotations, s.ofAnnotation)...)
}

func (s switches) ofAnnotation(a annotation) []testsource.Condition {
	switch a.name {
	case "Disabled", "Ignore", "Ignored", "Suppress":
		// Kotlin's @Suppress names warnings, while Android's, which skips, takes nothing.
		if a.name != "Suppress" || a.arguments == nil {
			return []testsource.Condition{testsource.Always(a.line)}
		}
	case "PendingFeature", "ExpectedToFail":
		return []testsource.Condition{testsource.ExpectedToFail(a.line)}
	case "Test":
		return s.enabledBy(a.value("enabled"), a.line)
	case "IgnoreIf":
		return s.SkipIf(a.arguments.Inside(0), a.line)
	case "Requires":
		return s.enabledBy(a.arguments.Inside(0), a.line)
	case "IfProfileValue":
		return []testsource.Condition{testsource.Is(a.text("name"), cmp.Or(a.text("value"), "set")).Not().Skips(a.line)}
	case "Testcontainers":
		if a.value("disabledWithoutDocker").Is(0, "true") {
			return []testsource.Condition{testsource.Is("Docker", "available").Not().Skips(a.line)}
		}
	}
	if kind, ok := strings.CutPrefix(a.name, "Enabled"); ok {
		return []testsource.Condition{s.clauseOf(kind, a).Not().Skips(a.line)}
	}
	// Spring's @DisabledInAotMode and its like hold in no ordinary run.
	if kind, ok := strings.CutPrefix(a.name, "Disabled"); ok && !strings.HasPrefix(kind, "In") {
		return []testsource.Condition{s.clauseOf(kind, a).Skips(a.line)}
	}
	return nil
}

// enabledBy returns the switch, if any, of a test that runs when expr is true.
func (s switches) enabledBy(expr testsource.Code, line int) []testsource.Condition {
	switch expr.Brief() {
	case "", "true":
		return nil
	case "false":
		return []testsource.Condition{testsource.Always(line)}
	default:
		return s.SkipUnless(expr, line)
	}
}

// clauseOf reads the condition of JUnit's @Enabled... and @Disabled... annotations.
func (s switches) clauseOf(kind string, a annotation) testsource.Clause {
	switch value := a.value("value"); kind {
	case "IfEnvironmentVariable", "IfSystemProperty":
		named := s.Resolve(a.value("named"))
		name, isText := named.Literal()
		if !isText {
			name = named.Brief()
		}
		switch pattern := a.text("matches"); {
		case pattern == ".*" || pattern == ".+":
			return testsource.Is(name, "set")
		case pattern != "" && pattern == regexp.QuoteMeta(pattern):
			return testsource.Is(name, pattern)
		default:
			return testsource.Is(name, "like "+a.value("matches").Brief())
		}
	case "OnOs", "OnJre":
		constants := list.Filter(value, func(t testsource.Piece) bool { return t.Kind == testsource.Word && t.Text != "OS" && t.Text != "JRE" })
		if len(constants) > 0 {
			subject := map[string]string{"OnOs": "the platform", "OnJre": "the runtime"}[kind]
			return testsource.Is(subject, words.Join(list.Map(constants, testsource.Piece.Value), "or"))
		}
	case "If":
		if len(value) > 0 {
			return testsource.Is(value[0].Value(), "true")
		}
	}
	return testsource.Is("the condition of @"+a.name, "met")
}

// inSetUp returns the assumptions of the methods that run before a class's tests.
func (s switches) inSetUp(body testsource.Code) []testsource.Condition {
	// Kotlin's static methods lie in the companion.
	if at := body.Index("companion"); body.Is(at, "companion", "object", "{") {
		body = slices.Concat(body, body.Inside(at+2))
	}
	var skips []testsource.Condition
	for i := 0; i < len(body); i = body.After(i) {
		if body.Is(i, "@") && strings.HasPrefix(body.At(i+1).Text, "Before") {
			i = body.Find(i, func(j int) bool { return body.Is(j, "{") })
			skips = append(skips, s.inBody(body.Inside(i))...)
		}
	}
	return skips
}

// inBody returns the assumptions in a method, and the places where it skips itself.
func (s switches) inBody(c testsource.Code) []testsource.Condition {
	var skips []testsource.Condition
	// guard is where the condition of the latest if opens.
	guard := 0
	for i, token := range c {
		if len(skips) == testsource.MaxNesting {
			break
		}
		isCall := c.Is(i+1, "(")
		aborts := words.List("abort cancel").Has(token.Text) && isCall && (!c.Is(i-1, ".") || c.Is(i-2, "Assumptions"))
		throws := words.List("SkipException TestAbortedException AssumptionViolatedException").Has(token.Text) && isCall
		switch {
		case token.Text == "if" && isCall:
			guard = i + 1
		case (aborts || throws) && guard > 0 && i < c.StatementEnd(c.After(guard)):
			skips = append(skips, s.SkipIf(c.Inside(guard), token.Line)...)
		case aborts || throws:
			skips = append(skips, testsource.Sometimes(token.Line))
		case strings.HasPrefix(token.Text, "assume") && isCall:
			skips = append(skips, s.assumption(token, c.Arguments(i+1))...)
		}
	}
	return skips
}

func (s switches) assumption(call testsource.Piece, arguments []testsource.Code) []testsource.Condition {
	// JUnit 4 takes the message first, and JUnit 5 last.
	if len(arguments) == 2 && arguments[0].At(0).Kind == testsource.String && !arguments[0].Is(1, ".") {
		arguments = arguments[1:]
	}
	switch {
	case len(arguments) == 0:
	case call.Text == "assumeTrue" || call.Text == "assume":
		return s.enabledBy(arguments[0], call.Line)
	case call.Text == "assumeFalse":
		return s.SkipIf(arguments[0], call.Line)
	case call.Text == "assumeNotNull":
		return s.SkipUnless(arguments[0], call.Line)
	}
	return []testsource.Condition{testsource.Sometimes(call.Line)}
}
