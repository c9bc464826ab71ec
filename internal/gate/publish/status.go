package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// statusRetries is how often a verdict's status is sent again after a refusal.
const statusRetries = 3

// Begin sets the status to pending, so that no earlier green stands if this
// process is killed before it has a verdict. A refusal is no error.
func (p *Publisher) Begin(ctx context.Context, sha string) error {
	if err := p.setStatus(ctx, sha, p.statusOf(github.StatusPending, "Reading the evidence", "")); !github.Refused(err) {
		return err
	}
	return nil
}

// Pending publishes a pending verdict as a status alone.
func (p *Publisher) Pending(ctx context.Context, r report.Report) error {
	return p.setStatus(ctx, r.SHA, p.statusOf(github.StatusPending, render.Headline(r), ""))
}

// Standing returns the commit's status, or the zero value when it has none.
func (p *Publisher) Standing(ctx context.Context, sha string) (github.Status, error) {
	statuses, err := p.client.Statuses(ctx, sha, StatusContext)
	if len(statuses) == 0 {
		return github.Status{}, err
	}
	return statuses[0].Status, err
}

// IsOverride reports whether a status passes on a person's word.
func IsOverride(status github.Status) bool {
	return status.State == github.StatusSuccess && strings.HasPrefix(status.Description, "Overridden")
}

// setVerdict insists where a refusal would leave something untrue on the commit. It
// returns the refusal as missed when the token seems to have no right to write at all.
func (p *Publisher) setVerdict(ctx context.Context, sha string, status github.Status) (missed, err error) {
	err = p.setStatus(ctx, sha, status)
	if !github.Refused(err) {
		return nil, err
	}
	untrue := len(p.written) > 0
	if !untrue {
		// A token that cannot read the status has set none.
		standing, _ := p.Standing(ctx, sha)
		untrue = standing.State != "" && standing.State != status.State
	}
	for try := 0; github.Refused(err) && (try == 0 || untrue && try < statusRetries); try++ {
		if err = p.client.Pause(ctx, try); err == nil {
			err = p.setStatus(ctx, sha, status)
		}
	}
	if github.Refused(err) && (!untrue || len(p.written) == 0 && !p.options.StatusIsGate) {
		return err, nil
	}
	return nil, err
}

// Failure takes back any earlier verdict on the commit, because greenproof could
// not reach one. A verdict that another run has reached in the meantime stays.
func (p *Publisher) Failure(ctx context.Context, sha string, cause error) error {
	ctx = github.FromReserve(ctx)
	if newer, covered, found := p.newerVerdict(ctx, sha); found && covered {
		return p.setStatus(ctx, sha, newer)
	} else if found {
		return nil
	}
	description := "No verdict: " + cause.Error()
	if spent, ok := errors.AsType[*github.QuotaError](cause); ok {
		description = fmt.Sprintf("No verdict: GitHub's rate limit is reached. After %s, comment /greenproof recheck.",
			spent.Reset.Add(time.Minute).UTC().Format("15:04 UTC"))
	}
	err := p.setStatus(ctx, sha, p.statusOf(github.StatusError, description, ""))
	p.check.write(ctx, func(ctx context.Context) error {
		_, err := p.setCheck(ctx, github.CheckRun{SHA: sha, Conclusion: "failure", Title: "No verdict", Summary: FailureMarkdown(cause)})
		return err
	})
	if github.Refused(err) {
		return nil
	}
	return err
}

// newerVerdict finds the last word of other runs, if it is a verdict from after this one began.
// covered is set when a late status of this run lies on top of it.
func (p *Publisher) newerVerdict(ctx context.Context, sha string) (verdict github.Status, covered, found bool) {
	// The error status matters more, and must not lose its time to this.
	if deadline, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	statuses, _ := p.client.Statuses(ctx, sha, StatusContext) // Without the list, no verdict is known to be newer.
	isOwn := func(s github.PastStatus) bool { return slices.Contains(p.written, s.Status) }
	i := slices.IndexFunc(statuses, func(s github.PastStatus) bool { return !isOwn(s) })
	if i < 0 {
		return github.Status{}, false, false
	}
	last := statuses[i]
	isVerdict := last.State == github.StatusSuccess || last.State == github.StatusFailure
	// Statuses are listed newest first, so one above the first of this run's is newer. Other
	// runs outside Actions write the same words, which is why only the top ones can be this run's.
	followsOwn := i < len(p.written) && slices.ContainsFunc(statuses[i:], isOwn)
	return last.Status, i > 0, isVerdict && (followsOwn || last.Created.After(p.began))
}

// statusOf links to the run that publishes, unless there is a better page.
func (p *Publisher) statusOf(state github.StatusState, description, link string) github.Status {
	// GitHub rejects a description with a character that takes four bytes.
	description = strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, description)
	return github.Status{State: state, Context: StatusContext, Description: line(description, descriptionLimit), URL: cmp.Or(link, p.options.RunURL)}
}

func (p *Publisher) setStatus(ctx context.Context, sha string, status github.Status) error {
	err := p.client.SetStatus(github.FromReserve(ctx), sha, status)
	if err == nil {
		p.written = append(p.written, status)
	}
	return err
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
