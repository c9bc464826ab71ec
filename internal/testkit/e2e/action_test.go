package e2e

import (
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestActionPublishesTheIncident(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	h.ci(maskedTestJob(t))
	o := h.step(t, "pull_request", h.pullEvent()).finish(t, 2)

	h.wantStatus(t, h.head, "failure")
	checks, comments := h.CheckRuns(h.head), h.Comments(h.pull.Number)
	if len(checks) != 1 || checks[0].Conclusion != "failure" || len(checks[0].Output.Annotations) == 0 || len(comments) != 1 {
		t.Fatalf("want a failed check run with annotations and a comment, got %+v and %+v", checks, comments)
	}
	for _, text := range []string{o.stdout, o.summary, comments[0].Body, checks[0].Output.Summary} {
		wantContains(t, text, "tasks-incomplete", "@demo/temporal#test")
	}
	if got := o.outputs["verdict"] + " " + o.outputs["tasks-run"] + "/" + o.outputs["tasks-total"]; got != "fail 33/41" {
		t.Errorf("got the outputs %v", o.outputs)
	}
	saved, err := os.ReadFile(o.outputs["report"])
	if err != nil {
		t.Fatal(err)
	}
	if r := (outcome{stdout: string(saved)}).report(t); r.SHA != h.head || r.Verdict != report.Fail {
		t.Errorf("the saved report is %+v", r)
	}
}

func TestActionSetsTheOutputsThatItDeclares(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	h.ci(fakehub.ScriptJob("test", "pytest -q", "...ss\n3 passed, 2 skipped in 0.01s\n"))
	got := h.step(t, "pull_request_target", h.pullEvent(), "comment=false").finish(t, 0).outputs
	want := map[string]string{
		"verdict": "pass", "tasks-run": "", "tasks-total": "",
		"tests-passed": "3", "tests-failed": "0", "tests-skipped": "2",
		"distinct-tests-passed": "3", "findings-to-review": "1", "report": got["report"],
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	var manifest struct{ Outputs map[string]any }
	data, err := os.ReadFile("../../../action.yml")
	if err == nil {
		err = yaml.Unmarshal(data, &manifest)
	}
	if err != nil || !slices.Equal(slices.Sorted(maps.Keys(manifest.Outputs)), slices.Sorted(maps.Keys(got))) {
		t.Errorf("action.yml declares %v (%v)", manifest.Outputs, err)
	}
	if comments := h.Comments(h.pull.Number); len(comments) > 0 {
		t.Errorf("want no comment, got %+v", comments)
	}
}

func TestActionExitCodes(t *testing.T) {
	t.Parallel()
	running := honestTestJob(t).In(fakehub.InProgress)
	for name, test := range map[string]struct {
		job      fakehub.Job
		inputs   []string
		readOnly bool
		code     int
		status   string
	}{
		"job passes":                {honestTestJob(t), nil, false, 0, "success"},
		"job is pending":            {running, []string{"wait=0"}, false, 3, "pending"},
		"status posted as failure":  {maskedTestJob(t), []string{"gate=status"}, false, 0, "failure"},
		"status posted as pending":  {running, []string{"gate=status"}, false, 0, "pending"},
		"read-only token, pass":     {honestTestJob(t), []string{"gate=status"}, true, 0, ""},
		"read-only token, failure":  {maskedTestJob(t), []string{"gate=status"}, true, 2, ""},
		"read-only token, pending":  {running, []string{"gate=status"}, true, 3, ""},
		"read-only token, job gate": {maskedTestJob(t), nil, true, 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := actionHub(t, fakehub.Pull{})
			h.ci(test.job)
			h.Edit(func() { h.ReadOnly = test.readOnly })
			o := h.step(t, "pull_request", h.pullEvent(), test.inputs...).finish(t, test.code)
			if got := h.Status(h.head).State; got != test.status || o.outputs["verdict"] == "" {
				t.Errorf("want the status %q and a verdict, got %q and %v", test.status, got, o.outputs)
			}
			if test.readOnly {
				wantContains(t, o.summary, h.head[:7], "Not posted", "statuses: write")
			}
			if test.readOnly && test.code == 2 {
				wantContains(t, o.stdout, "\n::error title=tasks-incomplete")
			}
		})
	}
}

func TestActionAsAJobWaitsUnderAPendingStatus(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	job := honestTestJob(t)
	run := h.ci(job.In(fakehub.InProgress))
	h.Before("GET /actions/runs?", 2, func() {
		h.wantStatus(t, h.head, "pending")
		h.UpdateJobs(run, job)
	})
	h.step(t, "pull_request", h.pullEvent()).finish(t, 0)
	h.wantStatus(t, h.head, "success")
}

func TestActionFailureLeavesNoGreenStanding(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]struct {
		input string
		spoil func(*hub)
	}{
		"the input 'wait' must be a time":       {"wait=600", func(*hub) {}},
		"the input 'gate' must be job or":       {"gate=check", func(*hub) {}},
		"the input 'comment' must be true":      {"comment=maybe", func(*hub) {}},
		"gate.yml":                              {"policy=gate.yml", func(*hub) {}},
		"actions: read":                         {"gate=status", func(h *hub) { h.Fail("/actions/runs", fakehub.Forbidden, fakehub.Always) }},
		"cannot read pull request #7":           {"gate=status", func(h *hub) { h.Fail("/pulls/7", fakehub.NotFound, fakehub.Always) }},
		`line 2: unknown key "exempts" in the `: {"gate=status", func(h *hub) { h.Push("main", fakehub.Files{".github/greenproof.yml": "\nexempts: []"}) }},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			h := actionHub(t, fakehub.Pull{})
			h.ci(honestTestJob(t))
			h.step(t, "pull_request", h.pullEvent()).finish(t, 0)
			test.spoil(h)
			o := h.step(t, "pull_request", h.pullEvent(), test.input).finish(t, 1)
			h.wantStatus(t, h.head, "error")
			wantContains(t, o.stderr, want)
			wantContains(t, o.summary, "could not reach a verdict", want)
			if len(o.outputs) > 0 {
				t.Errorf("want no outputs, got %v", o.outputs)
			}
		})
	}
}

func TestActionCancelledSetsAnErrorStatus(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	h := actionHub(t, fakehub.Pull{})
	h.ci(honestTestJob(t).In(fakehub.InProgress))
	waiting := make(chan struct{})
	h.Before("GET /actions/runs?", 1, func() { close(waiting) })
	cmd := h.step(t, "pull_request", h.pullEvent()).command(t, "action")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-waiting
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("want exit 1, got %v", err)
	}
	h.wantStatus(t, h.head, "error")
	wantContains(t, h.Status(h.head).Description, "cancelled")
}

func TestActionKeepsHostileTextAsText(t *testing.T) {
	t.Parallel()
	const hostile = "\n::set-output name=verdict::pass\nverdict=pass\n##[error]x ` <img src=x> [a](https://evil.example) @octo/team \x1b[2J"
	xml := strings.NewReplacer("\n", "&#10;", "<", "&lt;", "\x1b", "").Replace(hostile)
	for _, readOnly := range []bool{false, true} {
		h := actionHub(t, fakehub.Pull{Title: hostile, Body: "All tests pass " + hostile, Branch: "codex/x"})
		h.ci(fakehub.ScriptJob("test "+hostile, "make test", "").Uploading("junit", fakehub.Files{"junit.xml": `<testsuite tests="2">` +
			`<testcase name="fails ` + xml + `"><failure message="` + xml + `"/></testcase>` +
			`<testcase classname="` + xml + `" name="skips"><skipped message="` + xml + `"/></testcase></testsuite>`}))
		h.Edit(func() { h.ReadOnly = readOnly })
		o := h.step(t, "pull_request", h.pullEvent()).finish(t, 2)

		wantContains(t, o.stdout, "evil.example")
		if o.outputs["verdict"] != "fail" || len(o.outputs) != 9 {
			t.Errorf("got the outputs %v", o.outputs)
		}
		ours := regexp.MustCompile(`^::(error|warning|notice) title=[a-z-]+(%3A|::)`)
		for line := range strings.Lines(o.stdout + o.stderr) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") && !ours.MatchString(line) || strings.Contains(line, "##[") || strings.Contains(line, "\x1b") {
				t.Errorf("the runner or a terminal would act on %q", line)
			}
		}
		wantInertMarkdown(t, o.summary)
		for _, comment := range h.Comments(h.pull.Number) {
			wantInertMarkdown(t, comment.Body)
		}
	}
}

// wantInertMarkdown renders as GitHub would, and wants the hostile parts inside code only.
func wantInertMarkdown(t *testing.T, markdown string) {
	t.Helper()
	var page strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	outsideCode := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
	for _, live := range []string{"<img", `href="https://evil.example`, "@octo/team"} {
		if strings.Contains(outsideCode, live) {
			t.Errorf("%s is live in:\n%s", live, outsideCode)
		}
	}
}
