package collect

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

var (
	acceptCommand = lazyre.New(`(?im)^[ \t]*/greenproof\s+accept\b`)
	// An id that was cut or mistyped must be answered, not taken for the start of the reason.
	findingID = lazyre.New(fmt.Sprintf(`^(?:[0-9a-f]{%d}|[0-9a-f]{2,}\d[0-9a-f]{2,})$`, report.IDLength))
)

// parseAccepts reads each command of a comment. A reason runs on to the next command.
func parseAccepts(comment string) []analysis.Acceptance {
	return list.Map(acceptCommand.Split(comment, -1)[1:], func(text string) (a analysis.Acceptance) {
		words := strings.Fields(text)
		for ; len(words) > 0; words = words[1:] {
			ids := strings.FieldsFunc(strings.ToLower(words[0]), func(r rune) bool { return strings.ContainsRune("`<>:,;", r) })
			if !list.All(ids, findingID.MatchString) {
				break
			}
			a.IDs = append(a.IDs, ids...)
		}
		a.Reason = strings.TrimLeft(strings.Join(words, " "), "-–— ")
		return a
	})
}

// verifyAcceptances keeps the acceptances of people with write access. Whether
// each fits a finding and the policy is for the judge to say.
func (c *collector) verifyAcceptances(ctx context.Context, people *commenters, comments []github.Comment) error {
	if len(comments) == 0 {
		return nil
	}
	pull := c.target.Pull
	if pull == nil {
		queued, err := c.client.Pull(ctx, c.target.GroupPull)
		if err != nil {
			return err
		}
		pull = &queued
	}
	for _, comment := range comments {
		ofPerson, err := people.objection(ctx, comment)
		if err != nil {
			return err
		}
		for _, a := range parseAccepts(comment.Body) {
			a.By, a.URL, a.ByAuthor = comment.Author, comment.URL, strings.EqualFold(comment.Author, pull.Author)
			if objection := cmp.Or(ofPerson, flawOf(a)); objection != "" {
				c.refuse(comment, strings.Join(append([]string{"accept"}, a.IDs...), " "), objection)
			} else {
				c.facts.Acceptances = append(c.facts.Acceptances, a)
			}
		}
	}
	return nil
}

func flawOf(a analysis.Acceptance) string {
	switch {
	case len(a.IDs) == 0:
		return "it names no finding; give the id that the finding prints"
	case strings.Trim(a.Reason, "`<>.") == "" || strings.EqualFold(strings.Trim(a.Reason, "`<>."), report.ReasonPlaceholder):
		return "it gives no reason"
	default:
		return ""
	}
}
