package judge

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/report"
)

// maxAlike is how often one log may give the same finding before they become one.
const maxAlike = 3

// foldFindings keeps the first of the findings that differ only in their line.
func foldFindings(findings []report.Finding) []report.Finding {
	type likeness struct {
		level                                       report.Level
		rule, subject, message, items, path, source string
	}
	keys := make([]likeness, len(findings))
	times := map[likeness]int{}
	for i, f := range findings {
		keys[i] = likeness{f.Level, f.Rule, f.Subject, f.Message, strings.Join(f.Items, "\n"), f.Path, withoutLine(f.Where)}
		times[keys[i]]++
	}
	kept := findings[:0]
	for i, f := range findings {
		n := times[keys[i]]
		if n > maxAlike {
			// Readers fold repeats too, so there may have been more.
			f.Message += fmt.Sprintf(" The same shows at least %d more times.", n-1)
			times[keys[i]] = 0
		}
		if n > 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// withoutLine turns "job test, line 212" into "job test, line ".
func withoutLine(where string) string {
	if source := strings.TrimRight(where, "0123456789"); strings.HasSuffix(source, "line ") {
		return source
	}
	return where
}
