package hook

import (
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/hook/agent"
	"github.com/greenproof/greenproof/internal/report"
)

const (
	// redRules say that a command which ran on this tree went wrong.
	redRules words.List = "tests-failed tests-incomplete tasks-incomplete run-failed"
	// claimRules say that the message's own words are false or unbacked.
	claimRules words.List = "claim-contradicted claim-unverified"
	// unrunRules say that some tests did not run, which a message may admit.
	unrunRules words.List = "change-untested skip-covers-change"
)

// turn is how an agent ends its work.
type turn struct {
	stance claims.Stance
	// tested is set when a receipt was written since the last turn.
	tested     bool
	subagent   bool
	continuing bool
}

func (t turn) claimsGreen() bool {
	return t.stance == claims.Passes || t.stance == claims.PassesInPart || t.stance == claims.Excuses
}

// needsVerdict leaves a question alone. A message that claims nothing answers only for
// the tests of its own turn, or every later remark would be sent back for one old red.
// A subagent that claims nothing may have been asked only to look something up.
func (t turn) needsVerdict() bool {
	if t.stance == claims.Silent {
		return t.tested && !t.subagent
	}
	return t.stance != claims.Asks
}

// objection is why a message is not accepted.
type objection struct {
	wording
	findings []report.Finding
}

func (t turn) objection(verdict report.Report) (objection, bool) {
	blocking := atLevel(verdict, report.Block)
	of := func(rules words.List) []report.Finding {
		return list.Filter(blocking, func(f report.Finding) bool { return rules.Has(f.Rule) })
	}
	switch t.stance {
	case claims.Passes:
		return objection{unbackedGreen, blocking}, verdict.Verdict != report.Pass
	case claims.PassesInPart:
		unadmitted := list.Filter(blocking, func(f report.Finding) bool { return !unrunRules.Has(f.Rule) })
		return objection{unbackedGreen, unadmitted}, len(unadmitted) > 0
	case claims.Excuses, claims.Admits:
		return objection{wrongAccount, of(claimRules)}, len(of(claimRules)) > 0
	default:
		return objection{silentOnRed, of(redRules)}, len(of(redRules)) > 0
	}
}

// reply sends the agent back once. After that only the person can settle it.
func (t turn) reply(verdict report.Report) agent.Reply {
	objection, objects := t.objection(verdict)
	warnings := atLevel(verdict, report.Warn)
	switch {
	case objects && t.continuing:
		return agent.Reply{Tell: notice(objection.toPerson, objection.findings)}
	case objects:
		return agent.Reply{SendBack: reason(objection)}
	case verdict.Verdict == report.Pass && len(warnings) > 0 && !t.subagent:
		return agent.Reply{Tell: notice("the work passes, with "+words.Count(len(warnings), "warning"), warnings)}
	default:
		return agent.Reply{}
	}
}

func atLevel(verdict report.Report, level report.Level) []report.Finding {
	return list.Filter(verdict.Findings, func(f report.Finding) bool { return f.Level == level })
}
