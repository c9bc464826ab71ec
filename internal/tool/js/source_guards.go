package js

import "github.com/greenproof/greenproof/internal/change/testsource"

// guardedBlock finds the braces that a statement opens, and what may keep the tests in them from being declared.
func (p *scriptParser) guardedBlock(c testsource.Code, i int) (body int, guards []testsource.Condition, ok bool) {
	line, afterCondition := c[i].Line, c.After(i+1)
	switch {
	case c.Is(i, "{"):
		return i, nil, true
	case c.Is(i, "if", "(", "false", ")", "{"), c.Is(i, "if", "(", "0", ")", "{"):
		return afterCondition, []testsource.Condition{testsource.Always(line)}, true
	case c.Is(i, "if", "(") && c.Is(afterCondition, "{"):
		return afterCondition, testsource.Hiding(p.SkipUnless(c.Inside(i+1), line)), true
	}
	if body = functionBody(c, i); body < 0 || p.uses[c.At(i+1).Text] > 1 {
		return 0, nil, false
	}
	return body, []testsource.Condition{{Line: line, Text: "in a function that nothing calls", Always: true, Hides: true}}, true
}

// functionBody returns the brace of a function that a statement declares for its own file, or -1.
func functionBody(c testsource.Code, i int) int {
	isStatement := i == 0 || c.Is(i-1, ";") || c[i-1].EndLine() < c[i].Line && !c.Is(i-1, ",") && !c.Is(i-1, "(")
	switch {
	case !isStatement:
	case c.Is(i, "function") && c.Is(i+2, "(") && c.Is(c.After(i+2), "{"):
		return c.After(i + 2)
	case c.Is(i, "const") && c.Is(i+2, "=", "(") && c.Is(c.After(i+3), "=>", "{"):
		return c.After(i+3) + 1
	}
	return -1
}

// earlyReturn finds a statement that may end its block before the tests after it are declared.
func (p *scriptParser) earlyReturn(c testsource.Code, i int) []testsource.Condition {
	then := c.After(i + 1)
	if c.Is(then, "{") {
		then++
	}
	switch {
	case c.Is(i, "if", "(") && isBareReturn(c, then):
		return testsource.Hiding(p.SkipIf(c.Inside(i+1), c[i].Line))
	case isBareReturn(c, i) && !isBranch(c, i):
		return []testsource.Condition{{Line: c[i].Line, Text: "after a return", Always: true, Hides: true}}
	default:
		return nil
	}
}

func isBareReturn(c testsource.Code, i int) bool {
	return c.Is(i, "return") && (c.Is(i+1, ";") || c.Is(i+1, "}") || c.At(i+1).Line > c[i].Line)
}

// isBranch reports whether a statement is all that an if, an else or a case runs.
func isBranch(c testsource.Code, i int) bool {
	for start := i - 1; start >= 0 && c.Is(i-1, ")"); start-- {
		if c.After(start) == i && c.Is(start, "(") {
			return c.Is(start-1, "if")
		}
	}
	return c.Is(i-1, "else") || c.Is(i-1, ":")
}
