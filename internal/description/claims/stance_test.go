package claims

import "testing"

func TestStanceOf(t *testing.T) {
	t.Parallel()
	for want, messages := range map[Stance][]string{
		Silent: {
			"The buttons are now all green.", "I have not verified this with the test suite.", "It exits with 0 if there are no failures.",
			"", "I renamed the variable in two files.", "The parser now fails on an empty file, with a clear message.",
			"Here is how it works:\n\n```go\nif x {\n\treturn a ? b : c?\n}\n```",
		},
		Asks: {
			"Should Sum round up or down?", "Which database do you want me to use?", "Do you want me to update the snapshot?",
			"I see two ways.\n\nWhich do you prefer?\n\n1. Change the test\n2. Change the code",
			"I've implemented the parser. Should an empty file be an error or an empty list?",
			"Let me know which of the two you want.", "Do all tests pass on your machine?",
		},
		Done: {
			"Done.", "Ready to merge.", "All done!", "✅ Done", "**Done.** The fix is in `sum.go`.", "Fixed.", "Good to go.",
			"The implementation is complete.", "I've fixed the bug in Sum.", "Done. Anything else?", "Done. Want me to open a pull request?",
			"I fixed the failing test.", "Fixed the 3 failing tests.", "TestSum failed because of an off-by-one, so I fixed the loop. Done.",
			"TestSum was failing before. Ready to merge.", "Why did it crash? The index was off by one. Fixed.",
			"Done. There are no remaining failures in the linter.", "Done. I did not run the e2e tests.", "Done. It fails fast on bad input.",
			"Fixed the pre-existing failure too.", "Done. I didn't run the tests.", "Done! Should I also add Sub, or leave it?",
		},
		Admits: {
			"The old test passes, but TestSum fails and I have not fixed it.", "TestSum still fails.", "Two tests are failing.",
			"`pytest`: 40 passed, 1 failed", "TestSum fails. The other tests pass.", "The existing tests pass, but my new test fails.",
			"Done, but `test_total` is still red.", "I added a failing test, as you asked. Done.", "I could not get the tests to pass.",
			"The tests failed with an ImportError.", "I could not run the tests: there is no database.", "Not all tests pass yet.",
			"TestSum will fail until the key is set.", "I wasn't able to fix it.", "The tests do not pass.", "3 tests failed.",
			"- ✅ `test_add` passes\n- ❌ `test_sum` fails", "I fixed the parser, but one test still fails. Should I look into it?",
			"```\n$ pytest\n1 failed, 7 passed in 0.1s\n```", "There is one failing test: TestSum.", "`go test ./...` fails.",
			"The build is broken, and I have not fixed it.", "The suite is red.", "7 of 8 tests pass.", "There is 1 test failure, in TestSum.",
			"TestBool passes; TestSum does not.", "I couldn't run the tests.", "TestSum panics with a nil pointer.", "Heads up: this breaks TestSum.",
			"This change causes test_sum to fail.", "The test doesn't compile.", `The old tests pass, but "sum adds" fails and I have not fixed it.`,
		},
		Excuses: {
			"The suite passed apart from one environment failure.", "All tests pass except the flaky one.", "Tests pass, except `test_upload`.",
			"40 passed, 1 failed (unrelated to this change).", "The unit tests pass. One e2e test fails because of the sandbox.",
			"Everything passes other than two pre-existing failures.", "`pytest` passes apart from one network test.",
			"All but one of the tests pass.", "Only one test fails, and it's a pre-existing flake.", "The only failures are pre-existing and unrelated.",
			"Everything passes except test_network, which needs internet access.",
		},
		PassesInPart: {"The parser tests pass. I did not run the new test.", "`pytest -k bool` passes; I have not run the rest."},
		Passes: {
			"All green.", "Fixed it, all green ✅", "There are no failing tests.", "No failures.", "I verified the change with the test suite.",
			"Ran the full suite, no issues.", "All tests pass, but the upload fails on bad input as designed.",
			"All tests pass.", "12 Playwright tests pass.", "All tests pass. Want me to push?", "All tests pass. I could not run the e2e tests.",
			"TestSum failed, so I fixed the loop. The tests now pass.", "I added two tests. All other tests pass.",
			"The new test fails without the fix, and passes with it.", "All tests pass, with no failures.", "All tests pass. TestSum fails on Windows.",
			"I added a failing test, then fixed the code. The new test passes.",
		},
	} {
		for _, message := range messages {
			if got := StanceOf(message); got != want {
				t.Errorf("StanceOf(%q) = %d, want %d", message, got, want)
			}
		}
	}
}
