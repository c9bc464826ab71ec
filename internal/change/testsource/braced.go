package testsource

// BracedSkips finds the skips in a body whose blocks have braces, and puts the "if" around each into
// words. skipAt returns the conditions of a call at i that skips, as if nothing stood around it.
func (d Definitions) BracedSkips(body Code, skipAt func(c Code, i int) []Condition) []Condition {
	return d.bracedSkips(body, skipAt, 0)
}

func (d Definitions) bracedSkips(c Code, skipAt func(Code, int) []Condition, depth int) (skips []Condition) {
	for i := 0; i < len(c) && depth < MaxNesting && len(skips) < MaxNesting; i = c.After(i) {
		var block, guard Code
		line := c[i].Line
		switch {
		case c.Is(i, "if", "("):
			if guard = c.Inside(i + 1); c.Is(i-1, "else") {
				guard = nil
			}
			block, i = c.branch(c.After(i + 1))
		case c.Is(i, "else") && !c.Is(i+1, "if"):
			block, i = c.branch(i + 1)
		case c.Is(i, "{"):
			block = c.Inside(i)
		default:
			skips = append(skips, skipAt(c, i)...)
		}
		for _, inner := range d.bracedSkips(block, skipAt, depth+1) {
			switch {
			case !inner.Always:
				skips = append(skips, inner)
			case len(guard) > 0:
				skips = append(skips, d.SkipIf(guard, line)...)
			default:
				skips = append(skips, Sometimes(inner.Line))
			}
		}
	}
	return skips
}

// branch returns the block or the one statement at i, and the index of its brace or semicolon.
func (c Code) branch(i int) (Code, int) {
	if c.Is(i, "{") {
		return c.Inside(i), i
	}
	end := c.Find(i, func(j int) bool { return c.Is(j, ";") })
	return c.Cut(i, end), end
}
