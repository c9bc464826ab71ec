package console

// These say when each reader is idle, and which lines wake it.

func (*goJSON) idle() bool  { return true }
func (*goJSON) cues() []cue { return []cue{starting(`{"`)} }

func (p *pytest) idle() bool { return p.results == nil && len(p.open) == 0 }
func (*pytest) cues() []cue {
	marks := anyOf(".sFExXRuy,-")
	return []cue{
		ending("=", "]"), ending(" PASSED", " durations.)"), starting(anyOf(digits)...), starting(marks...).ending(marks...),
		starting("no ", "-- Docs", "!!!"), starting("ImportError", "Required ", "Coverage "), starting(sugarBanner).ending(")"),
		starting("ERROR: ", "SKIPPED ", "FAILED ", "TOTAL ", "PASSED", "XFAIL ", "XPASS "),
	}
}

func (v *vitest) idle() bool { return v.block == nil && len(v.open) == 0 }
func (*vitest) cues() []cue {
	return []cue{symbol, starting("Test", "No test"), starting("RUN ", "DEV ", "ERROR: ", "FAIL ")}
}

func (v *vitestTAP) idle() bool { return v.version.seq == 0 }
func (*vitestTAP) cues() []cue  { return []cue{starting("TAP ")} }

func (n *nodeTAP) idle() bool { return n.yamlAt == 0 && n.open == nil }
func (*nodeTAP) cues() []cue  { return []cue{starting("TAP ", "# ")} }

func (*mochaTAP) idle() bool  { return true }
func (*mochaTAP) cues() []cue { return []cue{starting("ok ", "not ok ", "# ")} }

func (n *nodeSpec) idle() bool { return !n.inFailures && n.unexplained == nil }
func (*nodeSpec) cues() []cue  { return []cue{symbol} }

func (j *jest) idle() bool { return j.open == nil || !j.open.listing && !j.open.unexplained }
func (*jest) cues() []cue {
	return []cue{symbol, starting("PASS ", "FAIL "), starting("Test", "Time: ", "Summary ", "Jest: ", "No tests ")}
}

func (m *mocha) idle() bool { return m.open == nil }
func (*mocha) cues() []cue {
	return []cue{symbol, {gap: true}, starting(anyOf(digits)...).ending(")"), starting(">", "$", "+"), starting("Exception ")}
}

func (g *gotestsum) idle() bool { return g.open == nil || g.open.sectionsAt == 0 }
func (*gotestsum) cues() []cue {
	return []cue{
		symbol, starting("[").ending("·"), starting("=== ").ending("s)"), starting("::group::", "##[group]"),
		starting("DONE ", "PASS ", "FAIL ", "SKIP ", "EMPTY "),
	}
}

func (g *goText) idle() bool { return len(g.open) == 0 && g.current == nil && g.unexplained == nil }
func (*goText) cues() []cue {
	return []cue{starting("=== ", "ok ", "FAIL", "?  ", "panic: "), starting("-").ending("s)"), ending("of statements")}
}

func (n *nextest) idle() bool { return n.open == nil }
func (*nextest) cues() []cue  { return []cue{starting("Starting ", "Summary ")} }

func (c *cargo) idle() bool { return len(c.open) == 0 }
func (*cargo) cues() []cue {
	return []cue{starting("Running ", "running ", "Doc-tests "), starting("test result: ", "error: ")}
}

func (u *unittest) idle() bool { return u.open == nil }
func (*unittest) cues() []cue {
	marks := anyOf(".sFExu-=")
	return []cue{starting(marks...).ending(marks...), starting("Ran ", "Found ", "FAIL: ", "ERROR: "), starting("test", "setUp", "tearDown", "runTest")}
}
