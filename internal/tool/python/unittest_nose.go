package python

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// nose and nose2 print through unittest's classes, and a green run of either is
// one of unittest to the letter. They differ in how they name functions, skips
// and broken modules, which is read here.

// noseCue finds the first line of -v where that names a function, which may be in any package.
var noseCue = console.Ending(" ok", "...", "FAIL", "ERROR")

// cutNoseID splits a function's id from what follows: "tests.test_a.test_b", the
// same with a generator's arguments, or nose2's "tests.test_a.transplant_class.<locals>.C (test_b)".
func cutNoseID(text string) (test evidence.Test, rest string, ok bool) {
	id := text
	if at := strings.LastIndex(text, " ..."); at >= 0 {
		id, rest = text[:at], text[at:]
	}
	if module, function, ok := strings.Cut(id, ".transplant_class.<locals>.C ("); ok {
		return evidence.Test{Suite: module, Name: strings.TrimSuffix(function, ")")}, rest, true
	}
	dotted := id[:strings.IndexAny(id+"(", "(: ")]
	module, function, ok := console.CutLast(dotted, ".")
	isFunction := strings.HasPrefix(function, "test") || strings.HasSuffix(function, "_test")
	if !ok || !isFunction || strings.HasPrefix(id[len(dotted):], " ") || strings.ContainsAny(module, `/\`) {
		return test, "", false
	}
	return evidence.Test{Suite: module, Name: id[len(module)+1:]}, rest, true
}

// noseLoader is the class of the test that nose makes up for a module which did not load.
const noseLoader = "nose.failure.Failure"

// isLoadFailure reports whether the suite is one that a loader makes up for a broken module.
func isLoadFailure(suite string) bool {
	return suite == noseLoader || strings.HasPrefix(suite, "unittest.loader.") || strings.HasPrefix(suite, "nose2.loader.")
}

// noseTitle reads the title of a traceback of a module that did not load, or of a fixture.
func noseTitle(title string) (test evidence.Test, ok bool) {
	switch {
	case strings.HasPrefix(title, "Failure: "):
		return evidence.Test{Name: title, Suite: noseLoader}, true
	case strings.HasPrefix(title, "test suite for <"):
		return evidence.Test{Name: "setUpModule", Suite: strings.TrimPrefix(title, "test suite for ")}, true
	}
	return test, false
}

// isNoseSkip knows the first word of "SKIP: offline", and of nose2's "skipped offline".
func isNoseSkip(word string) bool { return word == "SKIP:" || word == "SKIP" || word == "skipped" }

// noseSkips adds up the totals of nose's plugins whose tests did not run.
func noseSkips(totals console.Tally) int { return totals["SKIP"] + totals["DEPRECATED"] }
