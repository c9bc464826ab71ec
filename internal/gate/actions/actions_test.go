package actions

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func newRuntime(env map[string]string) (*Runtime, *strings.Builder) {
	var log strings.Builder
	return New(func(name string) string { return env[name] }, &log), &log
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestInputKeepsHyphens(t *testing.T) {
	t.Parallel()
	r, _ := newRuntime(map[string]string{"INPUT_PULL-REQUEST": " 7\n"})
	if got := r.Input("pull-request"); got != "7" {
		t.Errorf("got %q", got)
	}
}

func TestAValueCannotSetAnotherOutput(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "output")
	r, _ := newRuntime(map[string]string{"GITHUB_OUTPUT": path})
	must(t, r.SetOutput("verdict", "fail"))
	must(t, r.SetOutput("note", "EOF\nverdict=pass"))
	got := content(t, path)
	parts := regexp.MustCompile(`^verdict=fail\nnote<<(\w{20,})\nEOF\nverdict=pass\n(\w+)\n$`).FindStringSubmatch(got)
	if parts == nil || parts[1] != parts[2] {
		t.Errorf("got %q", got)
	}
}

func TestAnAnnotationIsOneCommand(t *testing.T) {
	t.Parallel()
	r, log := newRuntime(nil)
	must(t, r.Annotate(Annotation{
		Level: Error, Title: "a::b,file=x", Path: "src/a,b.js", Message: "100%0A\r\n::stop-commands::x ##[error]y",
	}))
	const want = "::error title=a%3A%3Ab%2Cfile=x,file=src/a%2Cb.js,line=1::100%250A%0D%0A::stop-commands::x ## [error]y\n"
	if log.String() != want {
		t.Errorf("got %q", log)
	}
}

func TestAnnotationsKeepToTheRunnersLimits(t *testing.T) {
	t.Parallel()
	r, log := newRuntime(nil)
	for range 12 {
		must(t, r.Annotate(Annotation{Level: Warning, Message: "w"}))
	}
	must(t, r.Annotate(Annotation{Level: Error, Message: strings.Repeat("é", 5000)}))
	if warnings, letters := strings.Count(log.String(), "::warning"), strings.Count(log.String(), "é"); warnings != 10 || letters != 4096 {
		t.Errorf("got %d warnings and an error of %d letters", warnings, letters)
	}
}

func TestAMaskedSecretIsWrittenNowhere(t *testing.T) {
	t.Parallel()
	const secret = "ghs_notARealToken"
	dir := t.TempDir()
	shared := filepath.Join(dir, "commands")
	r, log := newRuntime(map[string]string{"GITHUB_OUTPUT": shared, "GITHUB_STEP_SUMMARY": shared, "RUNNER_TEMP": dir})
	r.Mask(secret)
	must(t, r.SetOutput("a", secret))
	must(t, r.AddSummary(secret))
	must(t, r.Annotate(Annotation{Level: Notice, Title: secret, Message: secret}))
	saved, err := r.SaveFile("report.json", secret)
	must(t, err)
	if got := content(t, shared) + content(t, saved) + log.String(); got != "a=***\n******::notice title=***::***\n" {
		t.Errorf("got %q", got)
	}
}

func TestAContainerSavesInTheWorkspaceAndFollowsNoLink(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	other, link := filepath.Join(dir, "other"), filepath.Join(dir, "report.json")
	must(t, os.WriteFile(other, []byte("kept"), 0o644))
	if err := os.Symlink(other, link); err != nil {
		t.Skipf("needs symbolic links: %v", err)
	}
	r, _ := newRuntime(map[string]string{"GITHUB_WORKSPACE": dir})
	r.mount = dir
	path, err := r.SaveFile("report.json", "{}")
	must(t, err)
	if path != "report.json" || content(t, other) != "kept" || content(t, link) != "{}" {
		t.Errorf("want a relative path, the link replaced and its target untouched; got %q", path)
	}
}

func TestABrokenEventIsNamed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "event.json")
	must(t, os.WriteFile(path, []byte(`{"pull_request": {`), 0o644))
	r, _ := newRuntime(map[string]string{"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": path})
	if _, err := r.Event(); err == nil || !strings.Contains(err.Error(), "pull_request event from GITHUB_EVENT_PATH") {
		t.Errorf("got %v", err)
	}
}
