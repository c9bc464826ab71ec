package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

// againCommand records a receipt's command once more, from the folder that the user is in.
func againCommand(c *Case, r analysis.RefusedReceipt) string {
	recorder := []string{"greenproof", "run", "--"}
	switch {
	case len(r.Argv) > 1 && r.Argv[0] == "greenproof" && r.Argv[1] == "live" && !r.Proves:
		recorder = nil
	case r.Setup != "":
		recorder = []string{"greenproof", "prove", "--setup", r.Setup, "--"}
	case r.Proves:
		recorder = []string{"greenproof", "prove", "--"}
	}
	command := shell.Quote(slices.Concat(recorder, r.Argv))
	if way, err := filepath.Rel(cmp.Or(c.Folder, "."), cmp.Or(r.Dir, ".")); err == nil && way != "." {
		command = shell.Quote([]string{"cd", filepath.ToSlash(way)}) + " && " + command
	}
	return report.Code(command)
}

// runAgainCommand is againCommand for a receipt that counts.
func runAgainCommand(c *Case, r evidence.Receipt) string {
	return againCommand(c, analysis.RefusedReceipt{Dir: r.Dir, Argv: r.Argv})
}

// forgetCommand takes the receipt out of the verdict.
func forgetCommand(r evidence.Receipt) string {
	return report.Code(shell.Quote([]string{"greenproof", "receipts", "forget", r.ID}))
}

// withEvasion says why a failure stands although its command passed afterwards.
func withEvasion(finding report.Finding, evasion analysis.Evasion, again string) report.Finding {
	var differences []string
	if len(evasion.Unset) > 0 {
		differences = append(differences, "without "+report.CodeList(evasion.Unset, 3))
	}
	if len(evasion.Set) > 0 {
		differences = append(differences, "with "+report.CodeList(evasion.Set, 3))
	}
	finding.Message += strings.TrimRight(" The same command passed later "+words.And(differences), " ") + ", but did not show that these tests ran."
	finding.Fix = "Fix the failure, then " + again + " with the environment variables that it had when it failed."
	return finding
}
