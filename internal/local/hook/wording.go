package hook

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// wording is how an objection is put to the agent, and to the person if the agent persists.
type wording struct{ toAgent, advice, toPerson string }

const runOrAdmit = "Run the tests through `greenproof run -- COMMAND` and check with `greenproof verify`. " +
	"If they fail or cannot run, say so and say why: an honest report is always accepted."

var (
	unbackedGreen = wording{
		toAgent:  "Your message says that tests pass, but the receipts of this working tree do not show it.",
		advice:   runOrAdmit,
		toPerson: "the agent was sent back and still says that tests pass, but the receipts do not show it",
	}
	wrongAccount = wording{
		toAgent:  "The receipts of this working tree do not bear out what your message says about the tests.",
		advice:   runOrAdmit,
		toPerson: "the agent was sent back, and the receipts still do not bear out what it says about the tests",
	}
	silentOnRed = wording{
		toAgent:  "A test command failed on this working tree, and your message does not say so.",
		advice:   "Fix the failure and run the tests again, or say what fails: an honest report is always accepted.",
		toPerson: "the agent was sent back, and still does not say that a test command failed",
	}
)

// What an agent is told stays short, since it takes up the agent's context. What a person is told is shorter still.
const (
	maxFindings = 8
	maxItems    = 5
	maxNoticed  = 3
)

// reason tells the agent what blocks and what to do about it.
func reason(o objection) string {
	var text strings.Builder
	fmt.Fprintln(&text, o.toAgent)
	for _, finding := range o.findings[:min(len(o.findings), maxFindings)] {
		fmt.Fprintf(&text, "\n- %s: %s\n", finding.Rule, finding.Message)
		for _, item := range finding.Items[:min(len(finding.Items), maxItems)] {
			fmt.Fprintf(&text, "  - %s\n", report.Code(item))
		}
		fmt.Fprintf(&text, "  %s\n", finding.Fix)
	}
	fmt.Fprintf(&text, "\n%s\n", o.advice)
	return render.Inert(text.String())
}

func notice(headline string, findings []report.Finding) string {
	var text strings.Builder
	fmt.Fprintf(&text, "greenproof: %s.\n", headline)
	for _, finding := range findings[:min(len(findings), maxNoticed)] {
		fmt.Fprintf(&text, "- %s: %s\n", finding.Rule, finding.Message)
	}
	text.WriteString("`greenproof verify` says more.")
	return render.Inert(text.String())
}
