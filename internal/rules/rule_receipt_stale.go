package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var receiptStale = Rule{
	ID:    "receipt-stale",
	Level: report.Block,
	When: "A receipt belongs to another commit, tree or checkout, is too old, has an empty log, or shows a report that " +
		"predates its run. In a working tree it only warns once a fresh receipt shows tests running. On GitHub it " +
		"warns when the command ran on edited files.",
	Harm:   "Tests that passed before the last edit, or on somebody else's copy, say nothing about this code.",
	Remedy: "Run the command again through `greenproof run`, in this checkout, after the last edit.",
	check: func(c *Case) []report.Finding {
		findings := refusedReceipts(c)
		for _, r := range c.Evidence.Receipts {
			findings = slices.Concat(findings, oldReports(r), editedTree(c, r), unknownExit(c, r))
		}
		return findings
	},
}

// maxRefusals bounds the findings after a long day's work. The newest come first.
const maxRefusals = 3

func refusedReceipts(c *Case) []report.Finding {
	var findings []report.Finding
	var uncounted []analysis.RefusedReceipt
	outdone := c.Subject == analysis.WorkTree && (c.TestsRan() || c.Exempt())
	for _, r := range c.Refused {
		switch {
		case r.Cause == analysis.Forgotten || r.Cause == analysis.NotFound:
			// They are failures, of which run-failed tells.
		case (r.Cause == analysis.TreeChanged || r.Cause == analysis.TooOld) && !mayTest(r.Argv):
			// Running an echo or a linter again would prove nothing.
		case r.Cause == analysis.StillRunning || !outdone && len(findings) < maxRefusals:
			findings = append(findings, at(r.Origin, refusal(c, r)))
		case outdone && (r.Cause == analysis.TooOld || r.Age <= c.MaxAge) && mayTest(r.Argv):
			uncounted = append(uncounted, r)
		}
	}
	if len(uncounted) == 0 {
		return findings
	}
	finding := report.Finding{
		Level: report.Warn, Subject: shell.Quote(uncounted[0].Argv),
		Message: fmt.Sprintf("The verdict leaves out %s that did not hold for this working tree.", words.Count(len(uncounted), "receipt")),
		Fix:     "To count a command, run it again: " + againCommand(c, uncounted[0]) + ".",
	}
	// An agent's hook records every try on the way, and those go stale as a matter of course.
	if list.All(uncounted, func(r analysis.RefusedReceipt) bool { return r.Witnessed }) {
		finding.Level = report.Note
	}
	for _, r := range uncounted {
		finding.Items = append(finding.Items, shell.Quote(r.Argv)+": "+r.Why())
	}
	return append(findings, finding)
}

// awaitsRerun reports whether no test counts only because its receipt went stale, which blocks.
// Whatever else is absent then has the same cause and the same remedy.
func awaitsRerun(c *Case) bool {
	wentStale := slices.ContainsFunc(c.Refused, func(r analysis.RefusedReceipt) bool {
		return (r.Cause == analysis.TreeChanged || r.Cause == analysis.TooOld) && mayTest(r.Argv)
	})
	return c.Subject == analysis.WorkTree && wentStale && !c.TestsRan() && !c.NeedsLive() && blocks(c, receiptStale)
}

// blocks reports whether the rule has a finding that blocks, at the level that the policy gives it.
func blocks(c *Case, rule Rule) bool {
	return slices.ContainsFunc(rule.Apply(c), func(f report.Finding) bool { return f.Level == report.Block })
}

func mayTest(argv []string) bool {
	script := purpose.FromArgv(argv)
	return script.Opaque || slices.ContainsFunc(script.Commands, func(c purpose.Command) bool { return !c.IsChore() })
}

func refusal(c *Case, r analysis.RefusedReceipt) report.Finding {
	command, again := report.Code(shell.Quote(r.Argv)), againCommand(c, r)
	finding := report.Finding{Subject: shell.Quote(r.Argv), Fix: "Run " + again + "."}
	switch r.Cause {
	case analysis.TreeChanged:
		finding.Message = fmt.Sprintf("The working tree changed after %s ran.", command)
		if len(r.Files) > 0 {
			finding.Message = fmt.Sprintf("The working tree changed after %s ran: %s.", command, report.CodeList(r.Files, 5))
		}
		if c.OfCommit {
			finding.Message = fmt.Sprintf("%s ran on other files than commit %s holds", command, report.Code(report.ShortSHA(c.SHA)))
			finding.Message += strings.TrimSuffix(": "+report.CodeList(r.Files, 5), ": ") + "."
			finding.Fix = "Commit what was tested. Or check that commit out with nothing else, and run " + again + "."
		}
	case analysis.RewroteSource:
		finding.Message = fmt.Sprintf("%s changed while %s ran, so the tests may have seen other code.", report.CodeList(r.Files, 5), command)
		finding.Fix = "Run " + again + " again. If it rewrites code every time, run that part first, on its own."
	case analysis.TooOld:
		finding.Message = fmt.Sprintf("The receipt of %s is %s old, and `--max-age` is %s.", command, roundAge(r.Age), c.MaxAge)
	case analysis.OtherCheckout:
		finding.Message = fmt.Sprintf("%s ran in another checkout, %s.", command, report.Code(r.Place))
		finding.Fix = "Run the tests of this checkout, from inside it, through `greenproof run -- COMMAND`."
	case analysis.OtherCommit:
		finding.Message = fmt.Sprintf("The receipt of %s is from commit %s, which is neither %s nor a merge of it. Its results are not counted.",
			command, report.Code(report.ShortSHA(r.Place)), report.Code(report.ShortSHA(c.SHA)))
		finding.Fix = "Run " + again + " on the commit that CI checks out, and upload only the receipts that this run wrote."
	case analysis.NoCommit:
		finding.Message = fmt.Sprintf("The receipt of %s names no commit, because git found no repository there. Its results are not counted.", command)
		finding.Fix = "Run " + again + " inside the checkout, with `git` installed."
		if c.Subject == analysis.Commit {
			finding.Level = report.Warn
		}
	case analysis.StillRunning:
		finding.Message = command + " is still running, so its result is not known."
		finding.Fix = "Wait for it to end, then run `greenproof verify` again."
	case analysis.EmptyLog:
		finding.Message = command + " exited 0 and printed nothing. An empty log does not show that a runner started."
		finding.Fix = "Run the tests through `greenproof run -- COMMAND` with their output left on."
	case analysis.CutOutput:
		finding.Message, finding.Fix = "Part of the output of "+command+" was cut off, so it does not show that the tests passed.", wholeOutputAdvice
	case analysis.NoExitCode:
		finding.Message, finding.Fix = "The agent did not report the exit code of "+command+".", wholeOutputAdvice
	case analysis.Forgotten, analysis.NotFound:
	case analysis.OnlyOldReport:
		finding.Message, finding.Fix = predates(r.Files[0], r.Argv), newReportAdvice
	}
	return finding
}

const wholeOutputAdvice = "Run the tests through `greenproof run -- COMMAND`, with no pipe."

func roundAge(age time.Duration) time.Duration {
	if age < time.Second {
		return age.Round(time.Millisecond)
	}
	return age.Round(time.Second)
}

const newReportAdvice = "Delete the old report, and run the tests through `greenproof run -- COMMAND` so that they write a new one."

func predates(path string, argv []string) string {
	return fmt.Sprintf("%s predates the run of %s, so its results are not counted.", report.Code(path), report.Code(shell.Quote(argv)))
}

// oldReports only warns of a report that merely turned up beside tests that did
// run, as one restored from a cache does.
func oldReports(r evidence.Receipt) []report.Finding {
	if len(r.OldReports) == 0 {
		return nil
	}
	finding := report.Finding{
		Subject: r.OldReports[0].Path,
		Message: predates(r.OldReports[0].Path, r.Argv),
		Fix:     newReportAdvice,
	}
	for _, old := range r.OldReports {
		finding.Items = append(finding.Items, fmt.Sprintf("%s was made %s before the run", old.Path, roundAge(r.Started.Sub(old.Made).Abs())))
	}
	if r.RanTests && !slices.ContainsFunc(r.OldReports, func(old evidence.OldReport) bool { return old.Named }) {
		finding.Level = report.Warn
	}
	return []report.Finding{at(r.Origin, finding)}
}

func unknownExit(c *Case, r evidence.Receipt) []report.Finding {
	if !r.ExitUnknown || r.TestsFailed {
		return nil
	}
	return []report.Finding{at(r.Origin, report.Finding{
		Level: report.Warn, Subject: shell.Quote(r.Argv), Fix: "To record its exit code, run " + runAgainCommand(c, r) + ".",
		Message: fmt.Sprintf("The agent did not report the exit code of %s, so it is judged by its output alone.", report.Code(shell.Quote(r.Argv))),
	})}
}

// editedTree never blocks: honest builds stamp versions and refresh lock files.
func editedTree(c *Case, r evidence.Receipt) []report.Finding {
	command := report.Code(shell.Quote(r.Argv))
	finding := report.Finding{Level: report.Warn, Subject: shell.Quote(r.Argv)}
	switch {
	case c.Subject == analysis.Commit && len(r.Dirty) > 0:
		finding.Message = fmt.Sprintf("%s ran with edits that the commit does not hold: %s.", command, report.CodeList(r.Dirty, 5))
		finding.Fix = "If the tests depend on these edits, commit them."
	case len(r.Wrote) > 0:
		finding.Message = fmt.Sprintf("%s changed the working tree: %s.", command, report.CodeList(r.Wrote, 5))
		finding.Fix = "Commit these files if they belong to the change, or list them in `.gitignore`."
		if c.Subject == analysis.Commit {
			finding.Level = report.Note
		}
	default:
		return nil
	}
	return []report.Finding{at(r.Origin, finding)}
}
