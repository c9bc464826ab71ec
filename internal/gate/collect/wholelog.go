package collect

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/report"
)

// sniffed is how much of a download tells what it is.
const sniffed = 256

// readWholeLog reads a job's log, and checks it against what the API lists of
// the job. On disk a short text could be a whole log, but a job always prints more.
func (s *survey) readWholeLog(of logOf, log io.Reader) evidence.Set {
	origin, j := of.run.origin(of.job), of.job
	head, whole := text.Head(log, sniffed)
	page := isWebPage(head)
	begun := bytes.Contains(head, []byte("Current runner version")) || len(bytes.Trim(head, "\ufeff \r\n0123456789TZ:.-")) == 0
	set := read.Log(origin, whole, s.policy.Runners...)
	if j.State != evidence.StateSucceeded || j.declaredAs(purpose.Steps.RunNoTests) || len(set.Problems) > 0 {
		return set
	}
	fault := ""
	switch empty := len(set.Steps)+len(set.Executions)+len(set.TaskRuns) == 0; {
	case empty && page:
		fault = notTheFile
	case empty && begun:
		fault = "it ends before its first step"
	default:
		if step, found := firstUnlogged(set.Steps, j); found {
			fault = "it ends before the step " + report.Code(step.Name)
		}
	}
	if fault != "" {
		set.Problems = []evidence.Problem{{Origin: origin, Kind: evidence.Malformed, Detail: fault}}
	}
	return set
}

const notTheFile = "a web page came in its place"

func isWebPage(head []byte) bool {
	kind := http.DetectContentType(bytes.TrimPrefix(head, []byte("\ufeff")))
	return strings.HasPrefix(kind, "text/html") || bytes.Contains(head, []byte("<Error><Code>"))
}

// firstUnlogged finds a step that ran after all that the log holds, and may have run tests.
func firstUnlogged(logged []evidence.Step, j job) (github.Step, bool) {
	logged = list.Filter(logged, func(step evidence.Step) bool { return !step.Post })
	if len(logged) == 0 {
		return github.Step{}, false
	}
	listed, reached := ownSteps(j.Steps), min(len(logged), len(ownSteps(j.Steps)))
	for _, match := range matchSteps(logged, j.Steps) {
		if match != nil {
			reached = max(reached, slices.Index(listed, *match)+1)
		}
	}
	// Some steps print nothing, such as one that waits for others. But a log that
	// stops at a failed step shows no end of the job, so there any step is missed.
	stopsShort := logged[len(logged)-1].Failed
	i := slices.IndexFunc(listed[reached:], func(step github.Step) bool {
		known, told := j.stepNamed(step.Name)
		return told && known.Kind() >= purpose.UnknownScript || !told && (stopsShort || purpose.NamesTests(step.Name))
	})
	if i < 0 {
		return github.Step{}, false
	}
	return listed[reached+i], true
}
