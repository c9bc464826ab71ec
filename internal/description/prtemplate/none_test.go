package prtemplate

import "testing"

func TestNoOracle(t *testing.T) {
	t.Parallel()
	for answer, reason := range map[string]string{
		"none: only a version bump":                "only a version bump",
		"`none`: only a version bump":              "only a version bump",
		"`none: only a version bump`":              "only a version bump",
		"**None.** A rename":                       "A rename",
		"NONE - a rename":                          "a rename",
		"none -- a rename":                         "a rename",
		"none—a rename":                            "a rename",
		"none:a rename":                            "a rename",
		"None (docs only)":                         "docs only",
		"none, the (old) tests cover it":           "the (old) tests cover it",
		"none because only go.mod changes":         "only go.mod changes",
		"none needed: a comment":                   "a comment",
		"N/A (docs only)":                          "docs only",
		"not applicable; a rename":                 "a rename",
		"no test, this is a dependency update":     "this is a dependency update",
		"none:\n  - only `pyproject.toml` changes": "only pyproject.toml changes",
	} {
		if got := Parse("- Oracle test path: "+answer, fields).NoOracleReason(); got != reason {
			t.Errorf("%q: got the reason %q, want %q", answer, got, reason)
		}
	}
}

func TestNoOracleNeedsAReason(t *testing.T) {
	t.Parallel()
	for answer, accepted := range map[string]bool{
		"none": false, "None.": false, "none:": false, "n/a": false, "no test": false, "none needed": false, "none: TODO": false,
		"none: n/a": false, "none: <reason>": false, "none: REASON": false, "none: 123": false, "none: <!-- why -->": false,
		prompts[OraclePath]: false, "the test that fails without this change: path/to/file::test_name": false,
		"none.test.js": true, "none-handling.test.ts > adds up": true, "none_test.go": true, "none/a_test.go": true, "none::tests::adds": true,
	} {
		form := Parse("- Oracle test path: "+answer, fields)
		if got := form[1]; got.Accepted() != accepted || got.State == Waived {
			t.Errorf("%q has the state %d, want accepted=%t and not waived", answer, got.State, accepted)
		}
	}
}

func TestAsksFor(t *testing.T) {
	t.Parallel()
	for template, want := range map[string]bool{
		Blank(fields):                        true,
		each("## %[1]s\n\n<!-- say -->\n\n"): true,
		"## Summary\n\n<!-- Agents, fill these:\n\n" + each("- %[1]s:\n") + "-->\n": true,
		"Agents:\n\n```markdown\n" + Blank(fields) + "```\n":                        true,
		"## Summary\n\n## Invariant\n\n## Tests\n":                                  false,
		"": false,
	} {
		if got := AsksFor(template, fields); got != want {
			t.Errorf("got %t for\n%s", got, template)
		}
	}
}
