package claims

import (
	"regexp"

	"github.com/greenproof/greenproof/internal/prose"
)

var testsPass = regexp.MustCompile(`(?i)\btests (?:are )?(?:pass|green)`)

// Extract returns the claims of a Markdown or plain text, in reading order.
func Extract(text string) []Claim {
	var claims []Claim
	for _, block := range prose.Parse(text) {
		for _, line := range block.Lines {
			if block.Box != prose.Unticked && testsPass.MatchString(line.Text) {
				claims = append(claims, Claim{Kind: Green, Scope: Suite, Text: line.Text})
			}
		}
	}
	return claims
}
