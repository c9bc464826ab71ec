package gate

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/actions"
	"github.com/greenproof/greenproof/internal/gate/collect"
)

// Irrelevant says why an event calls for no verdict, or returns "" when it does.
func Irrelevant(event actions.Event) string {
	switch {
	case event.Name == "push" && event.Deleted:
		return "the push deleted a branch or tag"
	case event.Name != "issue_comment":
		return ""
	case event.Issue.PullRequest == nil:
		return "the comment is on an issue"
	case !isCommand(event.Comment.Body) && !isCommand(event.Changes.Body.From):
		return "the comment is no command"
	default:
		return ""
	}
}

// isCommand takes any command for "/greenproof recheck". It leaves it to collect
// whether an override or an acceptance is well formed and holds.
func isCommand(comment string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(comment)), "/greenproof")
}

// RequestOf returns what an event is about. It keeps to the event's own commit
// even when the branch has moved on, because the job's check lands on that one.
func RequestOf(event actions.Event) (collect.Request, Trigger, error) {
	var request collect.Request
	var trigger Trigger
	switch event.Name {
	case "":
		return request, trigger, errors.New("GITHUB_EVENT_NAME is not set; outside GitHub Actions, use 'greenproof check'")
	case "pull_request", "pull_request_target", "pull_request_review", "pull_request_review_comment":
		request = collect.Request{Pull: event.PullRequest.Number, SHA: event.PullRequest.Head.SHA}
		trigger = Trigger{Kind: Edited, Before: event.Before}
		if event.Action == "opened" || event.Action == "synchronize" {
			trigger.Kind = Proposed
		}
	case "issue_comment":
		request.Pull = event.Issue.Number
	case "workflow_run":
		run := event.WorkflowRun
		request.SHA = run.HeadSHA
		trigger = Trigger{Kind: RunMoved, Run: run.ID, Attempt: run.Attempt, Completed: run.Status == "completed"}
	case "merge_group":
		group := event.MergeGroup
		request = collect.Request{SHA: group.HeadSHA, GroupBase: group.BaseSHA, GroupBranch: group.BaseRef, GroupRef: group.HeadRef}
		trigger.Kind = Proposed
	case "push":
		request.SHA = cmp.Or(event.HeadCommit.ID, event.SHA, event.After)
	default:
		request.SHA = event.SHA
	}
	if request.Pull == 0 && request.SHA == "" {
		return request, trigger, fmt.Errorf("the %s event names no commit; set the input 'pull-request' or 'sha'", event.Name)
	}
	return request, trigger, nil
}
