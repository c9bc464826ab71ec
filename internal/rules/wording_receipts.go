package rules

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

// againCommand records a receipt's command once more, from the folder that the user is in.
func againCommand(c *Case, dir string, argv []string, proves bool) string {
	command := "greenproof run -- " + shell.Quote(argv)
	if len(argv) > 1 && argv[0] == "greenproof" && argv[1] == "live" {
		command = shell.Quote(argv)
	} else if proves {
		command = "greenproof prove -- " + shell.Quote(argv)
	}
	if way, err := filepath.Rel(cmp.Or(c.Folder, "."), cmp.Or(dir, ".")); err == nil && way != "." {
		command = shell.Quote([]string{"cd", filepath.ToSlash(way)}) + " && " + command
	}
	return report.Code(command)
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
