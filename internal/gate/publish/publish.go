// Package publish puts a report on GitHub: a commit status, which is the gate,
// and a check run and a comment, which explain it.
package publish

import (
	"context"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// The names under which a verdict appears on a commit. They differ because a
// check and a status that share a required name must both pass.
const (
	StatusContext = "greenproof"
	CheckName     = "greenproof report"
)

// GitHub's limits, in bytes.
const (
	descriptionLimit = 140
	titleLimit       = 255
	bodyLimit        = 65535
)

// Options says what to publish besides the status and the check run.
type Options struct {
	Comment bool
	// RunURL is the page of the run that publishes, if there is one.
	RunURL string
}

// Publisher writes to one repository, and remembers what it may not write.
type Publisher struct {
	client  *github.Client
	options Options

	status, check, comment channel
}

// channel is one kind of write.
type channel struct {
	// err is why the latest write did not happen.
	err error
}

// write does not ask again for what GitHub has refused.
func (c *channel) write(do func() error) {
	if !github.Refused(c.err) {
		c.err = do()
	}
}

// Outcome says what became of a report.
type Outcome struct {
	// Status and Check are set when that part was really posted.
	Status, Check bool
	// Missed holds the reason for each part that was not.
	Missed []error
}

// New returns a publisher. It sends no request.
func New(client *github.Client, options Options) *Publisher {
	return &Publisher{client: client, options: options}
}

// Begin sets the status to pending, so that no earlier green stands if this
// process is killed before it has a verdict.
func (p *Publisher) Begin(ctx context.Context, sha string) error {
	return p.setStatus(ctx, sha, github.StatusPending, "Reading the evidence", p.options.RunURL)
}

// Report publishes a verdict. A token that may not write is no error, and nor is
// a fault that costs only the check run or the comment: the Outcome tells.
func (p *Publisher) Report(ctx context.Context, r report.Report) (Outcome, error) {
	link := p.options.RunURL
	p.check.write(func() error {
		page, err := p.setCheck(ctx, checkOf(r))
		if page != "" {
			link = page
		}
		return err
	})
	if err := p.setStatus(ctx, r.SHA, stateOf(r.Verdict), render.Headline(r), link); err != nil {
		return Outcome{}, err
	}
	if p.options.Comment && r.PullRequest != 0 {
		p.comment.write(func() error { return p.setComment(ctx, r) })
	}
	outcome := Outcome{Status: p.status.err == nil, Check: p.check.err == nil}
	for _, c := range []channel{p.status, p.check, p.comment} {
		if c.err != nil {
			outcome.Missed = append(outcome.Missed, c.err)
		}
	}
	return outcome, nil
}

// Failure takes back any earlier verdict on the commit, because greenproof
// could not reach one.
func (p *Publisher) Failure(ctx context.Context, sha string, cause error) error {
	err := p.setStatus(ctx, sha, github.StatusError, "No verdict: "+cause.Error(), p.options.RunURL)
	p.check.write(func() error {
		_, err := p.setCheck(ctx, github.CheckRun{
			SHA: sha, Conclusion: "failure", Title: "No verdict", Summary: FailureMarkdown(cause),
		})
		return err
	})
	return err
}

// FailureMarkdown says why there is no verdict.
func FailureMarkdown(cause error) string {
	return "### greenproof could not reach a verdict\n\n" + report.Code(line(cause.Error(), bodyLimit/2)) +
		"\n\nNothing was judged. Fix the cause, then run the gate again.\n"
}

func (p *Publisher) setStatus(ctx context.Context, sha string, state github.StatusState, description, link string) error {
	// GitHub rejects a description with a character that takes four bytes.
	description = strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, description)
	p.status.write(func() error {
		return p.client.SetStatus(ctx, sha, github.Status{
			State: state, Context: StatusContext, Description: line(description, descriptionLimit), URL: link,
		})
	})
	if github.Refused(p.status.err) {
		return nil
	}
	return p.status.err
}

func stateOf(verdict report.Verdict) github.StatusState {
	switch verdict {
	case report.Pass:
		return github.StatusSuccess
	case report.Pending:
		return github.StatusPending
	default:
		return github.StatusFailure
	}
}

// line makes text one line of at most limit bytes.
func line(text string, limit int) string {
	return cut(strings.Join(strings.Fields(render.Inert(text)), " "), limit)
}

// cut keeps the start of text, in at most limit bytes and whole characters.
func cut(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
