// Package publish puts a report on GitHub: a commit status, which is the gate,
// and a check run and a comment, which explain it.
package publish

import (
	"context"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// The names under which a verdict appears on a commit. They differ because a
// check and a status that share a required name must both pass.
const (
	StatusContext = "greenproof"
	CheckName     = github.OwnCheckName
)

// GitHub's limits, in bytes.
const (
	descriptionLimit = 140
	titleLimit       = 255
	bodyLimit        = 65535
)

// Reserve is how many requests of the quota to keep for publishing.
const Reserve = 12

// extrasPatience bounds the check run and the comment, which must not hold up the status.
const extrasPatience = 30 * time.Second

// Options says what to publish besides the status and the check run.
type Options struct {
	Comment bool
	// RunURL is the page of the run that publishes, if there is one.
	RunURL string
	// StatusIsGate is set when the exit code does not carry the verdict.
	StatusIsGate bool
}

// Publisher writes to one repository, and remembers what it may not write.
type Publisher struct {
	client  *github.Client
	options Options

	began time.Time
	// written holds the statuses that it has set.
	written        []github.Status
	check, comment channel
}

// channel is one kind of write.
type channel struct {
	// err is why the latest write did not happen.
	err error
}

// write does not ask again for what GitHub has refused.
func (c *channel) write(ctx context.Context, do func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, extrasPatience)
	defer cancel()
	if !github.Refused(c.err) {
		c.err = do(ctx)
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
	return &Publisher{client: client, options: options, began: time.Now()}
}

// Report publishes a verdict. A token that may not write is no error, and nor is
// a fault that costs only the check run or the comment: the Outcome tells.
func (p *Publisher) Report(ctx context.Context, r report.Report) (Outcome, error) {
	ctx = github.FromReserve(ctx)
	var page string
	p.check.write(ctx, func(ctx context.Context) (err error) {
		page, err = p.setCheck(ctx, checkOf(r))
		return err
	})
	missed, err := p.setVerdict(ctx, r.SHA, p.statusOf(stateOf(r.Verdict), render.Headline(r), page))
	if err != nil {
		return Outcome{}, err
	}
	if p.options.Comment && r.PullRequest != 0 {
		p.comment.write(ctx, func(ctx context.Context) error { return p.setComment(ctx, r) })
	}
	return Outcome{
		Status: missed == nil, Check: p.check.err == nil,
		Missed: list.Filter([]error{missed, p.check.err, p.comment.err}, func(err error) bool { return err != nil }),
	}, nil
}

// FailureMarkdown says why there is no verdict.
func FailureMarkdown(cause error) string {
	return "### greenproof could not reach a verdict\n\n" + report.Code(line(cause.Error(), bodyLimit/2)) +
		"\n\nNothing was judged. Fix the cause, then comment `/greenproof recheck` or run the gate again.\n"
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
