package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var pinMismatch = Rule{
	ID:    "pin-mismatch",
	Level: report.Block,
	When: "The failing command hash is not the SHA-256 of a script at the head commit. " +
		"It warns when the script changed between the red run and the green one, or when the scripts could not all be read.",
	Harm:       "When the command changes between red and green, the green may come from the command and not from the fix.",
	Remedy:     "Commit the script that reproduces the failure, and paste what `greenproof pin SCRIPT` prints.",
	PolicyKeys: []string{"pins.scripts", "template.require-hash"},
	check: func(c *Case) []report.Finding {
		switch {
		case c.Pin == nil:
			return nil
		case c.Pin.Presence == analysis.Present:
			return changedSinceRed(c, c.Pin)
		default:
			return []report.Finding{unmatchedPin(c, c.Pin)}
		}
	},
}

func unmatchedPin(c *Case, pin *analysis.Pin) report.Finding {
	finding := report.Finding{
		Subject: cmp.Or(pin.Script, pin.Hash),
		Path:    pin.Script,
		Message: fmt.Sprintf("The failing command hash is %s, but at commit %s no script was found that has this SHA-256.",
			report.Code(pin.Hash), report.ShortSHA(c.SHA)),
		Fix: fmt.Sprintf("Commit the script, run %s and paste the hash with the script's path into the description.",
			report.Code(shell.Quote([]string{"greenproof", "pin", cmp.Or(pin.Script, "SCRIPT")}))),
	}
	for _, file := range pin.Tried {
		finding.Items = append(finding.Items, file.Path+" has "+file.Hash)
		if file.OtherEndings {
			finding.Message += fmt.Sprintf(" It is the hash of %s with other line endings than the committed ones.", report.Code(file.Path))
		}
	}
	if i := slices.IndexFunc(c.Earlier, func(commit analysis.CommitEvidence) bool { return pin.Earlier[commit.SHA] == pin.Hash }); i >= 0 {
		finding.Message += fmt.Sprintf(" %s had this hash on %s and changed since: the command changed, not only the behaviour.",
			report.Code(pin.Script), report.ShortSHA(c.Earlier[i].SHA))
	}
	if pin.Presence == analysis.Undecided {
		finding.Level = report.Warn
		finding.Message += " Some files could not be listed or read, so it may be one of those."
	}
	return finding
}

// changedSinceRed warns when every red run used another version of the script.
func changedSinceRed(c *Case, pin *analysis.Pin) []report.Finding {
	var findings []report.Finding
	for _, commit := range c.Earlier {
		hash, known := pin.Earlier[commit.SHA]
		run := proof.ScriptRunIn(commit.Evidence, pin.Script)
		wasRed := slices.ContainsFunc(c.Proof.PresentOracles(), func(o proof.Oracle) bool { return o.RunIn(commit.Evidence).Outcome == proof.Failed })
		switch {
		case !known || hash == "" || run.Outcome != proof.ScriptFailed && !wasRed:
		case hash == pin.Hash:
			return nil
		case findings == nil:
			findings = append(findings, at(run.Origin, report.Finding{
				Level: report.Warn, Subject: pin.Script, Path: pin.Script,
				Message: fmt.Sprintf("%s changed between the red run on %s and this commit. The green may come from the changed command and not from changed behaviour.",
					report.Code(pin.Script), report.ShortSHA(commit.SHA)),
				Fix: fmt.Sprintf("Review %s, and show that the present script fails without the fix: %s.",
					report.Code(shell.Quote([]string{"git", "diff", report.ShortSHA(commit.SHA), report.ShortSHA(c.SHA), "--", pin.Script})),
					report.Code(shell.Quote([]string{"greenproof", "prove", "--", "./" + pin.Script}))),
			}))
		}
	}
	return findings
}
