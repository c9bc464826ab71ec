package judge

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func describeAnswers(c *rules.Case, r *report.Report) {
	for _, judged := range c.Claims.All() {
		r.Claims = append(r.Claims, judged.Row())
	}
	form := c.Form()
	filled := func(role prtemplate.Role) prtemplate.Answer {
		answer, _ := form.Filled(role)
		return answer
	}
	answers := report.Answers{
		Invariant:  filled(prtemplate.Invariant).Text(),
		Oracle:     filled(prtemplate.OraclePath).Text(),
		Proof:      proofPhrase(c),
		Pin:        pinPhrase(c, filled(prtemplate.CommandHash)),
		Reproduced: reproducedPhrase(c, filled(prtemplate.ReproducedOn)),
		Owner:      filled(prtemplate.ShipCheck).Owner(),
	}
	answers.OracleState, answers.ProofAdvice = oracleState(c)
	if reason := form.NoOracleReason(); reason != "" {
		answers.Oracle = "none: " + reason
	}
	if answers != (report.Answers{}) {
		r.Answers = &answers
	}
}

// oracleState also says what would prove an oracle that passed.
func oracleState(c *rules.Case) (state report.OracleState, advice string) {
	if len(c.Proof.Oracles) == 0 || c.Pending {
		return "", ""
	}
	passed, red := true, false
	for _, oracle := range c.Proof.Oracles {
		outcome := proof.Unknown
		if oracle.Presence == analysis.Present {
			outcome = c.Proof.RunOf(oracle).Outcome
		}
		if oracle.Presence == analysis.Absent || outcome != proof.Passed && outcome != proof.Unknown {
			return report.OracleFailed, ""
		}
		_, wasRed := c.Proof.RedOf(oracle)
		passed, red = passed && outcome == proof.Passed, red || wasRed
	}
	switch {
	case !passed:
		return report.OracleUnproven, ""
	case !red:
		return report.OracleUnproven, rules.RedAdvice(c)
	default:
		return report.OracleProven, ""
	}
}

func proofPhrase(c *rules.Case) string {
	var phrases []string
	for _, oracle := range c.Proof.Oracles {
		phrase := oraclePhrase(c, oracle)
		if len(c.Proof.Oracles) > 1 {
			phrase = report.Code(oracle.Written) + " " + phrase
		}
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, "; ")
}

func oraclePhrase(c *rules.Case, oracle proof.Oracle) string {
	switch {
	case oracle.Presence == analysis.Absent:
		return "does not exist at this commit"
	case oracle.Presence == analysis.Undecided:
		return "could not be looked up"
	case c.Pending:
		return "waits for CI"
	}
	run := c.Proof.RunOf(oracle)
	phrase := run.Phrase()
	if run.Outcome == proof.Passed {
		phrase += " on this commit"
	}
	if red, ok := c.Proof.RedOf(oracle); ok {
		return phrase + ", and " + red.Phrase
	}
	if run.Outcome == proof.Passed {
		return phrase + ", but was never seen to fail"
	}
	return phrase
}

func pinPhrase(c *rules.Case, answer prtemplate.Answer) string {
	switch pin := c.Pin; {
	case answer.NoneReason() != "":
		return "none: " + report.Code(answer.NoneReason())
	case pin == nil:
		return ""
	case pin.Presence == analysis.Absent:
		return "no script has this hash"
	case pin.Presence == analysis.Undecided:
		return "the hash could not be checked"
	case c.Pending:
		return report.Code(pin.Script) + " has this hash"
	default:
		return fmt.Sprintf("%s has this hash, and %s", report.Code(pin.Script), proof.ScriptRunIn(c.Evidence, pin.Script).Outcome)
	}
}

// reproducedPhrase never says more than "reproduced": where a failure was seen says nothing about shipping.
func reproducedPhrase(c *rules.Case, answer prtemplate.Answer) string {
	var places []string
	sandbox, ci := answer.Places()
	if sandbox {
		places = append(places, "in a sandbox")
	}
	if _, seen := c.Proof.RedOnCI(); ci && seen {
		places = append(places, "on CI")
	} else if ci {
		places = append(places, "on CI (unverified)")
	}
	if len(places) == 0 {
		return ""
	}
	return "reproduced " + words.And(places)
}
