package render

import (
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/report"
)

const noClaims = "No claims about tests were found.\n"

// ClaimsText lists the claims of a text for a terminal.
func ClaimsText(claims []report.Claim, colour bool) string {
	if len(claims) == 0 {
		return noClaims
	}
	t := &terminal{colour: colour}
	t.table(foundClaims(claims), len(claims))
	return strings.TrimPrefix(t.String(), "\n")
}

// ClaimsMarkdown lists the claims of a text as a Markdown table.
func ClaimsMarkdown(claims []report.Claim) string {
	if len(claims) == 0 {
		return noClaims
	}
	return joinBlocks([]string{page{most: len(claims)}.table(foundClaims(claims))})
}

func foundClaims(claims []report.Claim) table {
	t := table{title: "Claims", columns: []column{
		{"Kind", false}, {"Scope", false}, {"Passed", true}, {"Failed", true}, {"Skipped", true}, {"Text", false},
	}}
	stated := func(n *int) cell {
		if n == nil {
			return plain("–")
		}
		return plain(strconv.Itoa(*n))
	}
	for _, c := range claims {
		t.rows = append(t.rows, []cell{plain(c.Kind), plain(c.Scope), stated(c.Passed), stated(c.Failed), stated(c.Skipped), quoted(c.Text)})
	}
	return t
}
