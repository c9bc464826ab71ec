package testbody

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Hindrance is something that may keep an assertion from failing its test.
type Hindrance struct {
	Kind HindranceKind
	// Code is what does so.
	Code Code
	// Certain is set when it always does.
	Certain bool
}

// HindranceKind is how a Hindrance works.
type HindranceKind uint8

// The kinds of Hindrance.
const (
	// Conditional assertions run only if something holds.
	Conditional HindranceKind = iota
	// Swallowed ones fail, and something catches that.
	Swallowed
	// Bypassed ones stand after a return, or in a function that nobody calls.
	Bypassed
	// Unawaited ones run after their test has ended.
	Unawaited
)

// flow is how control moves through one body.
type flow struct {
	*File
	body *Body
	// assertions are those that can fail, with the subtests'.
	assertions []testsource.Assertion
}

func (f *File) findHindrances(assertions []testsource.Assertion) {
	// exits are those of the tests so far, which may pass over their subtests.
	var exits []reach
	for _, b := range f.Bodies() {
		exits = list.Filter(exits, func(r reach) bool { return len(r.over) > 0 && r.over.Span().End >= b.Span.Start })
		w := f.flowOf(b, assertions)
		exits = append(exits, w.exits()...)
		w.hinder(slices.Concat(exits, w.stretches()))
	}
}

func (f *File) flowOf(b *Body, assertions []testsource.Assertion) flow {
	from := func(line int) int {
		i, _ := slices.BinarySearchFunc(assertions, line, func(a testsource.Assertion, line int) int { return a.Line() - line })
		return i
	}
	vacuous := list.Filter(b.Expectations, func(e Expectation) bool { return e.Relation == Vacuous })
	return flow{f, b, list.Filter(assertions[from(b.Span.Start):from(b.Span.End+1)], func(a testsource.Assertion) bool {
		return !slices.ContainsFunc(vacuous, func(e Expectation) bool { return e.Code[0].Offset == a.Code[0].Offset })
	})}
}

func (w flow) hinder(reaches []reach) {
	for i := range w.body.Expectations {
		e := &w.body.Expectations[i]
		e.Hindrances = w.enclosing(e.Assertion)
		for _, r := range reaches {
			if holds(r.over, e.Code[0].Offset) {
				e.Hindrances = append(e.Hindrances, r.Hindrance)
			}
		}
	}
}

// reach is a hindrance with the code that it bears on.
type reach struct {
	Hindrance
	over Code
}

// stretches returns what bears on code from outside its blocks: a decorator, and what only the language can tell.
func (w flow) stretches() []reach {
	var found []reach
	for i, c := 0, w.body.Code; i < len(c); i = c.After(i) {
		if c.Is(i, "@") && slices.Contains(w.swallowers, c.At(i+1).Text) {
			found = append(found, reach{Hindrance{Swallowed, c[i : i+2], false}, c})
		}
	}
	if w.Swallows != nil {
		for _, s := range w.Swallows(w.body.Code) {
			found = append(found, reach{Hindrance{Swallowed, s.By, false}, s.Over})
		}
	}
	if w.Unawaited != nil {
		for _, s := range w.Unawaited(w.Code, w.body.Code) {
			found = append(found, reach{Hindrance{Unawaited, s.By, true}, s.Over})
		}
	}
	return found
}

// around returns the body's blocks that hold a place, outermost first.
func (w flow) around(offset int) []*block {
	return list.Filter(w.root.around(offset), func(b *block) bool { return b.body[0].Offset > w.body.Code[0].Offset })
}

func (w flow) enclosing(a testsource.Assertion) []Hindrance {
	var found []Hindrance
	at := a.Code[0].Offset
	for depth, b := range w.around(at) {
		switch name := b.functionName(w.Declares); {
		case b.kind == branch && !w.isHarmless(b, at):
			for _, condition := range conditions(b.head) {
				found = append(found, Hindrance{Conditional, b.head, isConstant(condition, "false")})
			}
		case neverRepeats(b):
			found = append(found, Hindrance{Conditional, b.head, true})
		case depth > 0 && name != "" && w.mentions[name] == 1 && w.isLocalFunction(b):
			found = append(found, Hindrance{Bypassed, b.head, true})
		case b.kind != handler:
			found = append(found, w.catchers(b, at)...)
		}
	}
	if i := w.indexOf(a.Quote[0].Offset); words.List("&& || and or ?").Has(w.Code.At(i-1).Text) && len(a.Condition) == 0 {
		found = append(found, Hindrance{Conditional, w.Code.Within(testsource.Span{Start: w.Code[i-1].Line, End: w.Code[i-1].Line}), false})
	}
	return found
}

// neverRepeats reports whether it is a loop over nothing.
func neverRepeats(b *block) bool {
	c := conditions(b.head)[0]
	isEmpty := c.Is(c.Index("in", "of")+1, "[", "]") && c.Is(len(c)-1, "]") && c.Is(len(c)-2, "[")
	return b.kind == loop && (isEmpty || isConstant(c, "false")) || b.head.Is(0, "[", "]", ".") && iterating.Has(b.head.At(3).Text)
}

func (f *File) indexOf(offset int) int {
	i, _ := slices.BinarySearchFunc(f.Code, offset, func(token testsource.Piece, offset int) int { return token.Offset - offset })
	return i
}

// isLocalFunction tells a function that only its name can reach from a method, a callback and one that a decorator registers.
func (w flow) isLocalFunction(b *block) bool {
	around := w.around(b.head[0].Offset)
	earlier := w.Code.Within(testsource.Span{End: b.head[0].Line - 1})
	line := earlier.At(len(earlier) - 1).Line
	lineBefore := w.Code.Within(testsource.Span{Start: line, End: line})
	isDecorated := lineBefore.Is(0, "@") || lineBefore.Is(0, ")")
	return functionsAmong(around) == 1 && !isDecorated && (b.head.Is(0, "def") || b.head.Index("function", "const") >= 0 && b.head.Index(".") < 0)
}

func functionsAmong(blocks []*block) int {
	return len(list.Filter(blocks, func(b *block) bool { return b.kind == plain }))
}

// conditions returns those that must all hold for a branch to be taken.
func conditions(head Code) []Code {
	c := head.From(1)
	if c.Is(len(c)-1, ":") {
		c = c[:len(c)-1]
	}
	if parts := testsource.Unwrap(c).Split("&&", "and"); len(parts) > 0 {
		return parts
	}
	return []Code{nil}
}

// isHarmless reports whether a branch leaves nothing unchecked: the other way
// is checked too, or the test has already asserted that this way is taken.
func (w flow) isHarmless(b *block, at int) bool {
	if slices.ContainsFunc(w.assertions, func(a testsource.Assertion) bool { return holds(b.head, a.Code[0].Offset) }) {
		return true
	}
	if !words.List("if else elif elsif elseif unless").Has(b.head[0].Text) {
		return true
	}
	if w.asksForItself(b, at) {
		return false
	}
	checksOtherwise := slices.ContainsFunc(*b.branches, func(other *block) bool { return other != b && w.checks(slices.Concat(other.head, other.body)) })
	return checksOtherwise || w.isSettled((*b.branches)[0].head, at)
}

// asksForItself reports whether a branch is taken only if the assertion in it holds.
func (w flow) asksForItself(b *block, at int) bool {
	asked := reader{w.File, w.body}.condition(conditions(b.head)[0], false, 0)[0].makeKey()
	return slices.ContainsFunc(w.body.Expectations, func(e Expectation) bool { return e.Code[0].Offset == at && e.key == asked })
}

// checks reports whether the code asserts, or fails in another way.
func (w flow) checks(c Code) bool {
	asserts := slices.ContainsFunc(w.assertions, func(a testsource.Assertion) bool { return holds(c, a.Code[0].Offset) })
	return asserts || slices.ContainsFunc(c, func(token testsource.Piece) bool {
		return token.Kind == testsource.Word && failing.Has(token.Text)
	})
}

const failing words.List = "raise throw panic unreachable reject done fail Fail flunk skip Skip Skipf SkipNow skipTest"

// isSettled reports whether an assertion before the head is about the subject of its condition, as one is that narrows a type.
func (w flow) isSettled(head Code, at int) bool {
	return list.All(conditions(head), func(c Code) bool {
		asked := reader{w.File, w.body}.condition(c, false, 0)[0]
		return slices.ContainsFunc(w.body.Expectations, func(e Expectation) bool {
			isEarlier := e.Code[0].Offset < min(at, head[0].Offset)
			return isEarlier && len(asked.Subject.Written) > 0 && Key(e.Subject.Written) == Key(asked.Subject.Written) && settles(e, asked)
		})
	})
}

// settles reports whether an expectation that holds decides a condition on the same subject.
func settles(e, asked Expectation) bool {
	onlyAsksForPresence := asked.Truthy || asked.Aspect == Type || IsEmpty(asked.Expected.Written)
	return e.Relation != Vacuous && (onlyAsksForPresence || Key(e.Expected.Written) == Key(asked.Expected.Written))
}

// exits returns the statements that leave early, each with the code that it passes over.
func (w flow) exits() []reach {
	var found []reach
	c := w.body.Code
	for i, token := range c {
		leavesLoop := words.List("continue break").Has(token.Text) || c.Is(i, "next") && w.Indented && (c.Is(i+1, "if") || c.Is(i+1, "unless"))
		isExit := token.Kind == testsource.Word && (token.Text == "return" || leavesLoop) && !c.Is(i-1, ".") && !c.Is(i+1, ":")
		if !isExit || w.root.isInHead(token.Offset) {
			continue
		}
		around := w.around(token.Offset)
		left := leftBy(around, token.Text)
		if left < 0 {
			continue
		}
		statement := c[i:c.StatementEnd(i)]
		if modifier := statement.Index("if", "unless"); modifier > 0 && statement.Index("else") < 0 {
			statement = statement[:modifier]
		}
		if answersCaller := len(statement) > 1 && token.Text == "return" && functionsAmong(around) > 1; answersCaller {
			continue
		}
		exit := Hindrance{Bypassed, statement, left == len(around)-1}
		if inner := around[len(around)-1]; !exit.Certain {
			if w.checks(inner.body) || inner.kind == branch && w.isHarmlessExit(inner) {
				continue
			}
			exit.Code = c.Within(testsource.Span{Start: inner.head[0].Line, End: statement.Span().End})
		}
		scope := around[left].body
		after := scope.From(w.indexOf(statement[len(statement)-1].Offset) + 1 - w.indexOf(scope[0].Offset))
		found = append(found, reach{exit, after})
	}
	return found
}

func (w flow) isHarmlessExit(b *block) bool {
	return w.checks(b.head) || b.head.Index("if", "unless") >= 0 && w.isSettled(b.head, b.head[0].Offset)
}

// leftBy returns the index of the block that the keyword leaves, or -1.
func leftBy(around []*block, keyword string) int {
	for i, b := range slices.Backward(around) {
		switch {
		case b.kind == loop && keyword != "return", b.kind == plain && (keyword == "return" || keyword == "next"):
			return i
		case b.kind == plain || b.kind == arguments || b.kind == branch && words.List("switch select").Has(b.head[0].Text):
			return -1
		}
	}
	return -1
}
