package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

// passing matches what differs between two commits although a finding says the same: places in files, jobs and logs.
var passing = lazyre.New(`(?i)\b(?:lines?|run|rerun) \d+|:\d+\b`)

// idOf digests what the finding says.
func idOf(c *rules.Case, finding report.Finding) string {
	said := slices.Clone(finding.About)
	if len(said) == 0 {
		commits := []string{c.SHA}
		if c.Base != nil {
			commits = append(commits, c.Base.SHA)
		}
		for _, text := range append([]string{finding.Subject, finding.Message}, finding.Items...) {
			for _, sha := range list.Filter(commits, func(sha string) bool { return sha != "" }) {
				text = strings.ReplaceAll(text, report.ShortSHA(sha), "")
			}
			said = append(said, passing.ReplaceAllString(text, ""))
		}
	}
	slices.Sort(said)
	digest := sha256.Sum256(fmt.Appendf(nil, "%s%q", finding.Rule, said))
	return hex.EncodeToString(digest[:])[:report.IDLength]
}
