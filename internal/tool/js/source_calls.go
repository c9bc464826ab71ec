package js

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

func (p *scriptParser) block(c testsource.Code, outer testsource.Scope, depth int) {
	for i := 0; i < len(c) && depth < testsource.MaxNesting; i++ {
		if c.Is(i-1, ".") || c.Is(i-1, "?.") || c.Is(i-1, "function") {
			continue
		}
		if body, guards, ok := p.guardedBlock(c, i); ok {
			p.block(c.Inside(body), outer.With(guards...), depth+1)
			outer, i = outer.With(p.earlyReturn(c, i)...), c.After(body)-1
		} else if guards := p.earlyReturn(c, i); guards != nil {
			outer = outer.With(guards...)
		} else if open, ok := setUp(c, i); ok {
			outer = outer.With(p.runtimeSkips(c.Cut(i, c.After(open)))...)
			i = c.After(open) - 1
		} else if found, ok := p.callee(c, i, 0); ok && c.Is(found.next, "(") {
			p.call(c.Cut(i, c.After(found.next)), found.next-i, found, outer, depth)
			i = c.After(found.next) - 1
		}
	}
}

// setUp finds the arguments of a call that may skip the tests after it: a hook, or
// Playwright's test.skip(condition, "reason").
func setUp(c testsource.Code, i int) (open int, ok bool) {
	if !c.Is(i, "test", ".") {
		return i + 1, slices.Contains(hookWords, c[i].Text) && c.Is(i+1, "(")
	}
	method, open := c.At(i+2).Text, i+3
	if !c.Is(open, "(") || !skipMethods.Has(method) {
		return open, c.Is(open, "(") && slices.Contains(hookWords, method)
	}
	condition, reason := c.Argument(open, 0), c.Argument(open, 1)
	hasReason, standsAlone := reason.At(0).Kind == testsource.String && len(reason) == 1, len(reason) == 0 && len(condition) > 1
	return open, condition.At(0).Kind != testsource.String && (hasReason || standsAlone)
}

// titleOf returns the argument that names a test, and those that may hold its options.
func titleOf(args []testsource.Code, found callee) (title testsource.Code, rest []testsource.Code) {
	switch {
	case len(args) == 0:
	case found.deno && args[0].Is(0, "{"):
		for _, option := range args[0].Inside(0).Split(",") {
			if option.Is(0, "name", ":") {
				return option[2:], args
			}
		}
	case len(args) > 1:
		return args[0], args[1:]
	}
	return nil, nil
}

// functionName is the name of the function that is Deno.test's last argument, or "".
func functionName(args []testsource.Code) string {
	if len(args) == 0 {
		return ""
	}
	last := args[len(args)-1]
	if at := last.Cut(0, 2).Index("function"); last.Is(at, "function") && last.At(at+1).Kind == testsource.Word {
		return last[at+1].Text
	}
	return ""
}

// call records a test or a suite whose arguments open at the index open.
func (p *scriptParser) call(source testsource.Code, open int, found callee, outer testsource.Scope, depth int) {
	args := source.Inside(open).Split(",")
	title, rest := titleOf(args, found)
	name, literal := title.Literal()
	switch {
	case len(title) == 0 && found.deno && functionName(args) != "":
		name, rest = functionName(args), args
	case len(title) == 0:
		return
	case !literal:
		name = "${" + title.Brief() + "}"
	}
	own := outer.With(found.skips...)
	own.Parametrized = own.Parametrized || found.each || strings.Contains(name, "${")
	for _, arg := range rest {
		own = own.With(p.options(p.Resolve(arg))...)
	}
	if found.suite {
		p.Suites = append(p.Suites, testsource.Suite{Name: name, Span: source.Span(), Skips: own.Skips})
		p.block(source.Inside(open), own.Enter(name), depth+1)
		return
	}
	nameAt := open + 1
	if fields := args[0].Inside(0); args[0].Is(0, "{") {
		nameAt += 1 + fields.Find(0, func(i int) bool { return fields.Is(i-2, "name", ":") })
	}
	p.Tests = append(p.Tests, own.WithBody(p.runtimeSkips(source.Inside(open))).Test(name, source, nameAt))
}

// options reads an argument such as {skip: !ready}.
func (p *scriptParser) options(arg testsource.Code) []testsource.Condition {
	if !arg.Is(0, "{") {
		return nil
	}
	for _, option := range arg.Inside(0).Split(",") {
		if option.Is(0, "skip", ":") || option.Is(0, "ignore", ":") {
			return p.SkipIf(option[2:], option[0].Line)
		}
		if option.Is(0, "skip") {
			return p.SkipIf(option, option[0].Line)
		}
		if option.Is(0, "todo", ":") && !option.Is(2, "false") || option.Is(0, "fails", ":", "true") {
			return []testsource.Condition{testsource.ExpectedToFail(option[0].Line)}
		}
	}
	return nil
}

// runtimeSkips finds the first this.skip(), t.skip() or ctx.skip(condition) in a body.
func (p *scriptParser) runtimeSkips(body testsource.Code) []testsource.Condition {
	const contexts words.List = "this t ctx context test"
	guard, isDestructured := -1, false
	for i := range body {
		if body.Is(i, "if", "(") {
			guard = i
		}
		isOfContext := body.Is(i-1, ".") && contexts.Has(body.At(i-2).Text) || isDestructured && !body.Is(i-1, ".")
		if !skipMethods.Has(body[i].Text) || !body.Is(i+1, "(") || !isOfContext {
			isDestructured = isDestructured || body.Is(i, "(", "{") && body.Is(body.After(i), "=>") && body.Inside(i+1).Index("skip") >= 0
			continue
		}
		if first := body.Argument(i+1, 0); len(first) > 0 && first[0].Kind != testsource.String {
			return p.SkipIf(first, body[i].Line)
		}
		if then := body.After(guard + 1); guard >= 0 && i <= body.After(then)+2 {
			return p.SkipIf(body.Inside(guard+1), body[guard].Line)
		}
		return []testsource.Condition{testsource.Sometimes(body[i].Line)}
	}
	return nil
}
