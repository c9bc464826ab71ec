package e2e

import (
	"slices"
	"strconv"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// hub is a fake GitHub on loopback, and a pull request on it once propose is called.
//
//	h := newHub(t)
//	h.Push("main", fakehub.Files{...}) // what the repository holds, policy included
//	h.propose(fakehub.Pull{Body: "..."}, fakehub.Files{...})
//	h.ci(fakehub.ScriptJob("test", "pytest", recorded.File(t, "pytest/pass/output.log")))
//	r := h.verdict(t, report.Pass)
type hub struct {
	*fakehub.Hub
	url  string
	pull *fakehub.Pull
	// head is the commit that ci adds runs to.
	head string
}

func newHub(t *testing.T) *hub {
	t.Helper()
	h := &hub{Hub: fakehub.New()}
	url, stop, err := h.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	h.url = url
	return h
}

// propose opens a pull request that makes one commit. Its branch defaults to "fix".
func (h *hub) propose(pull fakehub.Pull, files fakehub.Files) {
	if pull.Branch == "" {
		pull.Branch = "fix"
	}
	h.head = h.Push(pull.Branch, files)
	h.pull = h.OpenPull(pull)
}

// ci adds a pull_request run of ci.yml to the head commit.
func (h *hub) ci(jobs ...fakehub.Job) *fakehub.Run {
	return h.AddRun(fakehub.Run{SHA: h.head, Jobs: jobs})
}

// invocation points the binary at the fake, with more variables if any are given.
func (h *hub) invocation(env ...string) invocation {
	return invocation{env: slices.Concat(h.Env(h.url), env)}
}

// check runs "greenproof check --pr N --format json" with more arguments, if any.
func (h *hub) check(t *testing.T, args ...string) outcome {
	t.Helper()
	return h.invocation().run(t, slices.Concat([]string{"check", "--pr", strconv.Itoa(h.pull.Number), "--format", "json"}, args)...)
}

// verdict runs check, wants this verdict and its exit code, and returns the report.
func (h *hub) verdict(t *testing.T, want report.Verdict, args ...string) report.Report {
	t.Helper()
	return h.check(t, args...).wantVerdict(t, want)
}

func (o outcome) wantVerdict(t *testing.T, want report.Verdict) report.Report {
	t.Helper()
	r := o.wantExit(t, map[report.Verdict]int{report.Pass: 0, report.Fail: 2, report.Pending: 3}[want]).report(t)
	if r.Verdict != want {
		t.Fatalf("want the verdict %s, got %s", want, o)
	}
	return r
}
