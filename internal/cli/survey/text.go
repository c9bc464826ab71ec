package survey

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
)

var details = []struct {
	tool.Detail
	noun string
}{{tool.Counts, "counts"}, {tool.TestNames, "test names"}, {tool.SkipReasons, "skip reasons"}, {tool.Coverage, "coverage"}}

// String says what was found, and what to do about it.
func (s Survey) String() string {
	var out strings.Builder
	var others []string
	for _, w := range s.Workflows {
		switch {
		case w.runsTests():
			fmt.Fprintf(&out, "\n%s runs tests:\n%s", path.Base(w.Path), w.findings())
		case w.testsPullRequests():
			fmt.Fprintf(&out, "\n%s may run tests:\n%s", path.Base(w.Path), w.findings())
		default:
			others = append(others, path.Base(w.Path))
		}
	}
	if len(others) > 0 {
		fmt.Fprintf(&out, "\nNo test command was found in %s.\nThe gate follows each such workflow too, in case a script or an action in it runs tests.\n", words.And(others))
	}
	if slices.ContainsFunc(s.Workflows, func(w Workflow) bool { return w.OnPullRequests && len(w.Unknown) > 0 }) {
		out.WriteString(unknownRunner)
	}
	if slices.ContainsFunc(s.Workflows, func(w Workflow) bool { return w.testsPullRequests() && len(w.Only)+len(w.Except) > 0 }) {
		out.WriteString(pathFilter)
	}
	if _, found := s.Main(); !found {
		out.WriteString("\nNo workflow was seen to run tests on pull requests. Without one, the gate has no evidence,\nand blocks each change to tested code.\n")
	}
	return out.String()
}

const pathFilter = "\nA pull request is blocked when it changes a package that has tests, and a path filter keeps them\n" +
	"from starting. Widen the filter, or list the paths that need no tests under `exempt` in the policy.\n"

const unknownRunner = "\nTo see whether greenproof can read an unknown runner, try: COMMAND 2>&1 | greenproof read -\n" +
	"If it cannot, upload a JUnit report, or describe the summary line under `runners` in the policy.\n" +
	"Until then those tests do not count, and a pull request that has no others is blocked.\n"

func (w Workflow) findings() string {
	var out strings.Builder
	for _, suite := range w.Suites {
		fmt.Fprintf(&out, "  %s, by %s\n", suite.Runner, suite.Start)
		if w.OnPullRequests {
			out.WriteString(suite.outlook())
		}
	}
	for _, start := range w.Unknown {
		fmt.Fprintf(&out, "  an unknown runner, by %s\n", start)
	}
	for _, call := range w.Calls {
		fmt.Fprintf(&out, "  It calls %s, which is not in this repository.\n", call)
	}
	const most = 6
	switch {
	case !w.OnPullRequests:
		out.WriteString("  It does not start for pull requests, so these tests do not count for them.\n")
	case len(w.Only) > 0:
		fmt.Fprintf(&out, "  Its path filter starts it only for %s.\n", report.CodeList(w.Only, most))
	case len(w.Except) > 0:
		fmt.Fprintf(&out, "  Its path filter leaves out %s.\n", report.CodeList(w.Except, most))
	}
	return out.String()
}

func (s Start) String() string {
	const longest = 70
	command := []rune(strings.Join(strings.Fields(s.Command), " "))
	if len(command) > longest {
		command = append(command[:longest], '…')
	}
	return report.Code(string(command)) + " in job " + s.Job
}

// outlook says what will be known of the suite, and the one thing that would add most.
func (s Suite) outlook() string {
	var known, unknown []string
	more := ""
	for _, detail := range details {
		if s.Shows&detail.Detail != 0 {
			known = append(known, detail.noun)
			continue
		}
		unknown = append(unknown, detail.noun)
		if how := advice(s.Runner, detail.Detail); more == "" && how != "" {
			more = fmt.Sprintf("    to get more  %s\n", withPurpose(how, detail.noun))
		}
	}
	text := fmt.Sprintf("    known        %s\n", cmp.Or(strings.Join(known, ", "), "only whether the tests passed"))
	if len(unknown) > 0 {
		text += fmt.Sprintf("    not known    %s\n", strings.Join(unknown, ", "))
	}
	return text + more
}

// withPurpose turns "Add -v." into "For test names, add -v.", unless the advice says so itself.
func withPurpose(advice, noun string) string {
	if strings.Contains(advice, "the reasons") {
		return advice
	}
	return "For " + noun + ", " + strings.ToLower(advice[:1]) + advice[1:]
}
