package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestEveryWayToNameACommitFindsItsPullRequest(t *testing.T) {
	t.Parallel()
	for _, fork := range []string{"", "stranger"} {
		h := newHub(t)
		h.propose(fakehub.Pull{Branch: "codex/fix", Fork: fork}, fakehub.Files{"cart.py": "TOTAL = 2\n"})
		check := func(args ...string) {
			r := h.invocation().run(t, append([]string{"check", "--format", "json"}, args...)...).wantVerdict(t, report.Fail)
			wantFinding(t, r, "template-field", report.Block)
			if r.SHA != h.head || r.PullRequest != 7 {
				t.Errorf("%v: want #7 at %s, got #%d at %s", args, h.head, r.PullRequest, r.SHA)
			}
		}
		check("--sha", h.head)
		h.AddRun(fakehub.Run{SHA: h.head, Event: "push", Jobs: []fakehub.Job{greenJob(t, "test")}})
		check("--sha", strings.ToUpper(h.head[:7]))
		check("--repo", fakehub.Repo, "--pr", "7")
		check("https://github.com/octo/demo/pull/7/files?w=1#diff")
	}
}

func TestCheckSaysWhatToCorrect(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ args, env, denied, want string }{
		"nothing named":     {want: "--pr, --sha"},
		"no repository":     {args: "--pr 7", env: "GITHUB_REPOSITORY=", want: "--repo OWNER/NAME"},
		"half a repository": {args: "--pr 7 --repo demo", want: "OWNER/NAME"},
		"an issue":          {args: "https://github.com/octo/demo/issues/7", want: "/pull/7"},
		"two pull requests": {args: "https://github.com/octo/demo/pull/7 --pr 8", want: "another pull request"},
		"an empty SHA":      {args: "--sha=", want: "--sha is empty"},
		"a branch":          {args: "--sha main", want: "git rev-parse"},
		"an unknown SHA":    {args: "--sha " + strings.Repeat("0", 40), want: "No commit found"},
		"an unknown number": {args: "--pr 99", want: "pull request #99 in octo/demo: GitHub answered 404"},
		"no token":          {args: "--pr 7", env: "GITHUB_TOKEN=", want: "GITHUB_TOKEN or GH_TOKEN is set"},
		"a bad token":       {args: "--pr 7", env: "GITHUB_TOKEN=expired-token", want: "valid token"},
		"no local policy":   {args: "--pr 7 --policy absent.yml", want: "absent.yml"},
		"no actions":        {args: "--pr 7", denied: "actions", want: `"actions: read"`},
		"no contents":       {args: "--pr 7", denied: "contents", want: `"contents: read"`},
		"no pull requests":  {args: "--sha HEAD", denied: "pull-requests", want: `"pull-requests: read"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, nil)
			h.ci(greenJob(t, "test"))
			h.Edit(func() { h.Denied = []string{c.denied} })
			args := strings.Fields("check " + strings.Replace(c.args, "HEAD", h.head, 1))
			wantContains(t, h.invocation(strings.Fields(c.env)...).run(t, args...).wantExit(t, 1).stderr, c.want)
		})
	}
}

func TestAMergeGroupIsJudgedFromItsBaseWithoutTheTemplate(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.Push("main", fakehub.Files{"cart.py": "TOTAL = 1\n"})
	base := h.Push("release", fakehub.Files{".github/greenproof.yml": "version: 1\ntemplate: {applies: all}\nexempt: ['*.txt']"})
	queue := func(pull int, files fakehub.Files) report.Report {
		sha := h.AddCommit(fakehub.Commit{Branch: fmt.Sprintf("gh-readonly-queue/release/pr-%d-%s", pull, base), From: base, Files: files})
		h.AddRun(fakehub.Run{SHA: sha, Event: "merge_group", Jobs: []fakehub.Job{greenJob(t, "test")}})
		return h.invocation().run(t, "check", "--sha", sha, "--format", "json").wantVerdict(t, report.Pass)
	}
	if queue(7, fakehub.Files{"cart.py": "TOTAL = 2\n"}).Exempt || !queue(8, fakehub.Files{"notes.txt": "a\n"}).Exempt {
		t.Error("want only the change to notes.txt to be exempt, by the release branch's policy")
	}
}

func TestThePolicyComesFromTheTipOfTheBaseBranch(t *testing.T) {
	t.Parallel()
	const path, lenient = ".github/greenproof.yml", "version: 1\nworkflows: {ignore: [e2e.yml]}\n"
	h := cartPull(t, nil)
	h.head = h.Push("fix", fakehub.Files{path: lenient})
	h.ci(greenJob(t, "test"))
	h.AddRun(fakehub.Run{SHA: h.head, Workflow: "e2e.yml", Jobs: []fakehub.Job{redJob(t, "e2e")}})
	wantFinding(t, h.verdict(t, report.Fail), "policy-changed", report.Warn)

	local := filepath.Join(t.TempDir(), "policy.yml")
	if err := os.WriteFile(local, []byte(lenient), 0o600); err != nil {
		t.Fatal(err)
	}
	h.verdict(t, report.Pass, "--policy", local)

	h.Push("main", fakehub.Files{path: lenient})
	h.verdict(t, report.Pass)
}

func TestOnlyARepairGetsPastABrokenPolicy(t *testing.T) {
	t.Parallel()
	const path = ".github/greenproof.yml"
	h := cartPull(t, fakehub.Files{path: "version: 1\nworkflow: {}\n"})
	h.ci(greenJob(t, "test"))
	wantContains(t, h.check(t).wantExit(t, 1).stderr, path+", line 2", "workflows", "changes only that file")

	h.propose(fakehub.Pull{Branch: "repair"}, fakehub.Files{path: "version: 1\n"})
	h.ci(greenJob(t, "test"))
	h.verdict(t, report.Pass)
}

func TestAnOverride(t *testing.T) {
	t.Parallel()
	const command = "/greenproof override SHA the runner is broken"
	for name, c := range map[string]struct {
		by, text string
		edited   bool
		holds    bool
		why      string
	}{
		"by a maintainer":    {by: fakehub.Maintainer, text: command, holds: true},
		"with a short SHA":   {by: fakehub.Maintainer, text: "/greenproof override `SHORT`\r\nthe runner is broken\r\n", holds: true},
		"by the author":      {by: fakehub.Contributor, text: command, why: "the author"},
		"by a bot":           {by: "helper[bot]", text: command, why: "a bot"},
		"by a reader":        {by: "reader", text: command, why: "write access"},
		"for another commit": {by: fakehub.Maintainer, text: "/greenproof override 0123456 fine", why: "does not name commit"},
		"without a reason":   {by: fakehub.Maintainer, text: "/greenproof override SHA", why: "no reason"},
		"edited afterwards":  {by: fakehub.Maintainer, text: command, edited: true, why: "edited"},
		"quoted":             {by: fakehub.Maintainer, text: "> " + command},
		"explained":          {by: fakehub.Maintainer, text: "I could write\n```\n" + command + "\n```"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, nil)
			h.ci(redJob(t, "test"))
			h.AddComment(7, "reader", "First!")
			comment := h.AddComment(7, c.by, strings.NewReplacer("SHA", h.head, "SHORT", h.head[:7]).Replace(c.text))
			h.Edit(func() {
				h.PageSize, h.Access[fakehub.Contributor], h.Access["helper[bot]"] = 1, "admin", "write"
				if c.edited {
					comment.Updated = comment.Created.Add(time.Minute)
				}
			})
			o := h.check(t)
			if !c.holds {
				o.wantVerdict(t, report.Fail)
				wantContains(t, o.stderr, c.why)
				return
			}
			r := o.wantVerdict(t, report.Pass)
			wantFinding(t, r, "tests-failed", report.Block)
			if r.Override == nil || r.Override.By != c.by || r.Override.Reason != "the runner is broken" {
				t.Errorf("want the override in the report, got %+v", r.Override)
			}
			h.head = h.Push("fix", fakehub.Files{"cart.py": "TOTAL = 3\n"})
			h.ci(redJob(t, "test"))
			h.verdict(t, report.Fail)
		})
	}
}

func TestAServerWithoutTheOptionalCallsStillJudges(t *testing.T) {
	t.Parallel()
	for want, job := range map[report.Verdict]fakehub.Job{report.Pass: greenJob(t, "test"), report.Fail: redJob(t, "test")} {
		h := cartPull(t, nil)
		h.ci(job)
		for _, absent := range []string{"/compare/", "/commits", "/comments"} {
			h.Fail(absent, fakehub.NotFound, fakehub.Always)
		}
		h.verdict(t, want)
	}
}
