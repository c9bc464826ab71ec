package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func turboRecording(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(recorded.Path("turbo/" + name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestReadBlocksTheIncident(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"incident", "incident-tail/output.log"} {
		got := invocation{}.run(t, "read", recorded.Path("turbo/"+path)).wantExit(t, 2)
		wantContains(t, got.stdout, "tasks-incomplete", "33 of 41", "@demo/cli#test", "@demo/api#test", "@demo/temporal#test", "@demo/web#test")
		r := invocation{}.run(t, "read", recorded.Path("turbo/"+path), "--format", "json").report(t)
		if len(r.Tasks.Unfinished) != 7 {
			t.Errorf("%s: want seven unfinished tasks, got %v", path, r.Tasks.Unfinished)
		}
		wantContains(t, invocation{}.run(t, "read", recorded.Path("turbo/"+path), "--format", "json").stdout, `"failed": 1,`)
	}
}

func TestReadGivesOneResultHoweverALogWasSaved(t *testing.T) {
	t.Parallel()
	clean := turboRecording(t, "github-fail/output.log")
	judge := func(log string) []any {
		r := invocation{stdin: log}.run(t, "read", "-", "--format", "json").wantExit(t, 2).report(t)
		return []any{r.Tasks, r.Tests}
	}
	encode := func(e encoding.Encoding) string {
		encoded, err := encoding.ReplaceUnsupported(e.NewEncoder()).String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	each := func(prefix, log string) string { return prefix + strings.ReplaceAll(log, "\n", "\n"+prefix) }
	jobLog := each("2026-10-25T13:39:43.1785672Z ",
		strings.NewReplacer("::group::", "##[group]", "::endgroup::", "##[endgroup]", "::error::", "##[error]").Replace(clean))
	want := judge(clean)
	for name, log := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"marks":            each("\uFEFF", clean),
		"UTF-16LE":         encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE, bare":   encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252":     strings.ReplaceAll(encode(charmap.Windows1252), "\x1a", "?"),
		"a job's log":      jobLog,
		"gh run view":      each("test\tUNKNOWN STEP\t", strings.ReplaceAll(jobLog, "\x1b", "^[")),
		"no final newline": strings.TrimSpace(clean),
	} {
		if diff := cmp.Diff(want, judge(log)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestReadRealTurbo(t *testing.T) {
	t.Parallel()
	turbo := needTool(t, "turbo")
	needTool(t, "npm")
	const test = `require('node:test')('works', () => { if (process.env.BREAK) throw new Error('broken') })`
	dir := folderWith(t, map[string]string{
		"package.json":      `{"name": "root", "packageManager": "npm@10.0.0", "workspaces": ["a", "b"]}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {}}`,
		"turbo.json":        `{"tasks": {"test": {"dependsOn": ["^test"], "env": ["BREAK"], "cache": false}}}`,
		"a/package.json":    `{"name": "a", "version": "1.0.0", "scripts": {"test": "node --test"}}`,
		"b/package.json":    `{"name": "b", "version": "1.0.0", "scripts": {"test": "node --test"}, "dependencies": {"a": "*"}}`,
		"a/a.test.js":       test, "b/b.test.js": test,
	})
	runTurbo := func(flag string, env ...string) string {
		cmd := exec.CommandContext(t.Context(), turbo, "run", "test", flag)
		cmd.Dir = dir
		cmd.Env = slices.Concat(os.Environ(), []string{"TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1", "GITHUB_ACTIONS="}, env)
		// The exit code is left out on purpose, as by a pipe.
		if flag == "--dry=json" {
			out, _ := cmd.Output()
			return string(out)
		}
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	for _, log := range []string{runTurbo("--log-order=stream"), runTurbo("--log-order=auto", "GITHUB_ACTIONS=true")} {
		wantContains(t, invocation{stdin: log}.run(t, "read", "-", "--format", "json").wantExit(t, 0).stdout, `"successful": 2,`, `"passed": 2,`)
	}
	hidden := checkLog(t, "turbo run test | cat", runTurbo("--log-order=auto", "GITHUB_ACTIONS=true", "BREAK=1")).wantVerdict(t, report.Fail)
	wantContains(t, wantFinding(t, hidden, "tasks-incomplete", report.Block).Message, "a#test")
	wantFinding(t, hidden, "exit-masked", report.Block)

	plan := folderWith(t, map[string]string{"plan.json": runTurbo("--dry=json", "BREAK=1")})
	in := invocation{dir: dir, stdin: runTurbo("--summarize", "BREAK=1")}
	r := in.run(t, "read", "-", ".turbo/runs", plan, "--format", "json").wantExit(t, 2).report(t)
	wantFinding(t, r, "tasks-incomplete", report.Block)
	if diff := cmp.Diff([][]string{{"a#test"}, {"b#test"}}, [][]string{r.Tasks.Failed, r.Tasks.Unfinished}); diff != "" {
		t.Error(diff)
	}
}
