//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/local/live"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

var buildTodo = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Dir(binary), "./testdata/todo").CombinedOutput()
})

// steps replaces keys of the scenario in todoPolicy.
type steps map[string]string

func todoPolicy(t *testing.T, replaced steps, backends ...string) string {
	t.Helper()
	scenario := map[string]any{
		"name": "save", "datastore": "todo where", "scratch": "*/greenproof-scratch/*", "timeout": "1m",
		"start": "todo serve & todo await", "read": "todo list", "drive": `todo add "$GREENPROOF_MARKER"`,
		"restart": "todo stop; todo serve & todo await", "cleanup": `todo stop; rm -f "$TODO_STORE"`,
	}
	for key, value := range replaced {
		if scenario[key] = value; value == "" {
			delete(scenario, key)
		}
	}
	var list []any
	for _, name := range append([]string{"file"}, backends...) {
		list = append(list, map[string]any{"name": name, "env": map[string]string{"TODO_STORE": "${GREENPROOF_SCRATCH}/" + name}})
	}
	scenario["backends"] = list
	content, err := json.Marshal(scenario)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("live:\n  classes: {name: persistence, paths: 'store/**', scenarios: save}\n  scenarios: %s\n", content)
}

var (
	keepsNotes = gittest.Files{"store/fields.txt": "title note\n"}
	losesNotes = gittest.Files{"store/fields.txt": "title\n"}
)

// todoApp is a checkout whose branch changes the store. $TRACE is a file outside it.
func todoApp(t *testing.T, policyText string, change gittest.Files) (c checkout, trace string) {
	t.Helper()
	if out, err := buildTodo(); err != nil {
		t.Fatalf("building the server: %v\n%s", err, out)
	}
	c = newCheckout(t, gittest.Files{policy.DefaultPath: policyText, "store/fields.txt": "\n"})
	c.Commit(change)
	trace = filepath.Join(t.TempDir(), "trace")
	c.env = []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"), "TRACE=" + trace, "TMPDIR=" + t.TempDir()}
	return c, trace
}

func (c checkout) live(code int, args ...string) []live.Result {
	c.t.Helper()
	got := c.greenproof(slices.Concat([]string{"live", "--format", "json"}, args)...).wantExit(c.t, code)
	var printed struct{ Scenarios []live.Result }
	if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil {
		c.t.Fatalf("%v: %s", err, got)
	}
	return printed.Scenarios
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestLivePassCitesTheLinesOfItsReceipt(t *testing.T) {
	t.Parallel()
	c, _ := todoApp(t, todoPolicy(t, steps{
		"read":      `echo "using $DB_PASSWORD"; echo noise >&2; todo list`,
		"leftovers": `find "$GREENPROOF_SCRATCH" -type f`,
	}, "other"), keepsNotes)
	c.env = append(c.env, "DB_PASSWORD=hunter2-x9")
	results := c.live(0)
	if len(results) != 2 || len(c.receiptPaths()) != 2 || results[0].Marker == results[1].Marker {
		t.Fatalf("want a receipt and a marker for each backend, got %+v", results)
	}
	stored := c.lastReceiptText()
	reader, err := receipt.NewReader(strings.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	for _, data, ok := reader.NextChunk(); ok; _, data, ok = reader.NextChunk() {
		output.Write(data)
	}
	lines, got := strings.Split(output.String(), "\n"), results[1]
	if len(got.Cites) != 4 || len(got.Left) > 0 || got.LeftUnknown || strings.Contains(stored, "hunter2") {
		t.Fatalf("got %+v from %s", got, stored)
	}
	for i, want := range []string{"/greenproof-scratch/other", "== read before", "== restart", `{"note":"` + got.Marker + `","title":"a todo"}`} {
		wantContains(t, lines[got.Cites[i].Line-1], want)
	}
	wantContains(t, c.greenproof("live", "save", "--backend", "other").wantExit(t, 0).stdout, "PASS save on other\n", "left: nothing")
}

func TestLiveNeverPassesWithoutProof(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		steps         steps
		result, cause string
	}{
		"the note is lost on restart": {nil, "FAIL", "after the flow and the restart"},
		"the flow is refused":         {steps{"drive": "exit 3"}, "FAIL", "exited with 3"},
		"the marker is only logged":   {steps{"read": "set -x; : $GREENPROOF_MARKER; todo list"}, "FAIL", "is not in the stored state"},
		"the read echoes":             {steps{"read": "echo $GREENPROOF_MARKER"}, "UNTESTED", "before it was saved"},
		"the read echoes later":       {steps{"read": `[ ! -f "$TODO_STORE" ] || echo "no $GREENPROOF_MARKER"`}, "UNTESTED", "never saved"},
		"the read fails at first":     {steps{"read": "todo list | grep $GREENPROOF_MARKER", "restart": ""}, "UNTESTED", "must succeed"},
		"the read fails afterwards":   {steps{"read": `todo list; [ ! -f "$TODO_STORE" ]`, "restart": ""}, "UNTESTED", "`read after` exited with 1"},
		"a line of a script fails":    {steps{"restart": "false\ntrue"}, "UNTESTED", "`restart` exited with 1"},
		"a tool is missing":           {steps{"drive": "./no-such-tool"}, "UNTESTED", "cannot be run"},
		"the read floods":             {steps{"read": "head -c 17000000 /dev/zero | tr '\\0' ' '", "leftovers": "true"}, "UNTESTED", "more than 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			replaced := steps(overlay(fakehub.Files(test.steps), fakehub.Files{"cleanup": `touch "$TRACE"; todo stop`}))
			c, trace := todoApp(t, todoPolicy(t, replaced), losesNotes)
			if got := c.live(2)[0]; got.Result != test.result || !strings.Contains(got.Cause, test.cause) || !exists(trace) {
				t.Errorf("got %+v, cleaned up: %v", got, exists(trace))
			}
		})
	}
}

func TestLiveRunsNothingOffScratch(t *testing.T) {
	t.Parallel()
	for _, datastore := range []string{"echo data/real.db", "todo where; echo data/real.db", `echo "$TODO_STORE/../../real.db"`, "true", "todo where; exit 1"} {
		const touch = `touch "$TRACE"`
		c, trace := todoApp(t, todoPolicy(t, steps{"datastore": datastore, "start": touch, "read": touch, "cleanup": touch}), keepsNotes)
		if got := c.live(2)[0]; got.Result != "UNTESTED" || !strings.Contains(got.Cause, "datastore") || exists(trace) {
			t.Errorf("%s: got %+v, and more ran: %v", datastore, got, exists(trace))
		}
	}
}

func TestLiveReportsWhatIsLeft(t *testing.T) {
	t.Parallel()
	c, _ := todoApp(t, todoPolicy(t, steps{"cleanup": "exit 4"}), keepsNotes)
	got := c.live(0)[0]
	wantContains(t, strings.Join(got.Left, "\n"), "exited with 4", got.Marker, "a process of the step `restart`")
	wantContains(t, wantFinding(t, c.verify(report.Fail), "live-missing", report.Warn).Message, "left something behind")
}

func TestLiveCleansUpAfterATimeout(t *testing.T) {
	t.Parallel()
	c, trace := todoApp(t, todoPolicy(t, steps{
		"timeout": "2s", "start": "", "read": "true", "drive": "trap '' TERM; sleep 600", "cleanup": `touch "$TRACE"`,
	}), keepsNotes)
	if got := c.live(2)[0]; got.Result != "UNTESTED" || !strings.Contains(got.Cause, "`drive` timed out after 2s") || !exists(trace) {
		t.Errorf("got %+v, cleaned up: %v", got, exists(trace))
	}
}

func TestLiveCleansUpWhenInterrupted(t *testing.T) {
	t.Parallel()
	c, trace := todoApp(t, todoPolicy(t, steps{"drive": `touch "$TRACE"; sleep 600`, "cleanup": `todo stop; rm "$TRACE"`}, "other"), keepsNotes)
	cmd := c.invocation().command(t, "live")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !exists(trace) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 143 || exists(trace) || len(c.receiptPaths()) != 1 {
		t.Fatalf("got %v and %v, cleaned up: %v", err, c.receiptPaths(), !exists(trace))
	}
	if got := c.lastReceipt().End.Live; got.Result != "UNTESTED" || !strings.Contains(got.Cause, "SIGTERM") {
		t.Errorf("got %+v", got)
	}
}

func TestLiveRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	c, _ := todoApp(t, todoPolicy(t, nil), keepsNotes)
	for want, args := range map[string][]string{
		`the nearest is "save"`: {"safe"}, `the backend "pg"`: {"--backend", "pg"},
		"there is no none.yml": {"--policy", "none.yml"}, "is no commit": {"--base", "none"},
	} {
		wantContains(t, c.greenproof(append([]string{"live"}, args...)...).wantExit(t, 1).stderr, want)
	}
	c.Write(gittest.Files{policy.DefaultPath: "version: 1\n"})
	wantContains(t, c.greenproof("live").wantExit(t, 1).stderr, "has no scenario")
}

// liveGap returns the items of the finding with which live-missing blocks.
func liveGap(t *testing.T, r report.Report) string {
	t.Helper()
	return strings.Join(wantFinding(t, r, "live-missing", report.Block).Items, "\n")
}

const passingSuite = "ok  \texample.com/todo\t0.01s\n"

func TestVerifyHoldsAChangeToItsLiveScenarios(t *testing.T) {
	t.Parallel()
	drive := `todo add "$GREENPROOF_MARKER"; printf '` + passingSuite + `'; [ ! -e "$TRACE" ]`
	c, trace := todoApp(t, todoPolicy(t, steps{"drive": drive}, "other"), keepsNotes)
	c.live(0, "--backend", "file")
	if gap := liveGap(t, c.verify(report.Fail)); gap != "save on other: no receipt" {
		t.Errorf("got %q", gap)
	}
	c.live(0, "--backend", "other")
	r := c.verify(report.Fail)
	wantNoFinding(t, r, "live-missing")
	wantFinding(t, r, "no-evidence", report.Block)

	if err := os.WriteFile(trace, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.live(2, "--backend", "file")
	wantContains(t, liveGap(t, c.verify(report.Fail)), "save on file: FAIL")
	if err := os.Remove(trace); err != nil {
		t.Fatal(err)
	}
	c.live(0, "--backend", "file")
	wantNoFinding(t, c.verify(report.Fail), "live-missing")

	c.Write(losesNotes)
	r = c.verify(report.Fail)
	wantContains(t, liveGap(t, r), "save on file: its receipt is stale")
	wantContains(t, wantFinding(t, r, "receipt-stale", report.Block).Fix, "Run `greenproof live save --backend")
}

// gateOn proposes the checkout's commit, with a run that passed its tests and uploaded its receipts.
func gateOn(t *testing.T, c checkout, basePolicy string, change gittest.Files) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", fakehub.Files{policy.DefaultPath: basePolicy, "store/fields.txt": "\n"})
	h.head = h.AddCommit(fakehub.Commit{SHA: strings.TrimSpace(c.Git("rev-parse", "HEAD")), Branch: "fix", Files: fakehub.Files(change)})
	h.pull = h.OpenPull(fakehub.Pull{Branch: "fix"})
	h.ci(fakehub.ScriptJob("unit", "go test ./...", passingSuite))
	h.AddRun(fakehub.Run{SHA: h.head, Workflow: ".github/workflows/live.yml", Jobs: []fakehub.Job{c.uploading("greenproof live", "")}})
	return h
}

func TestGateHoldsAChangeToItsLiveScenarios(t *testing.T) {
	t.Parallel()
	base := todoPolicy(t, nil)
	c, _ := todoApp(t, base, keepsNotes)
	wantContains(t, liveGap(t, gateOn(t, c, base, keepsNotes).verdict(t, report.Fail)), "save on file: no receipt")
	gateOn(t, c, base, gittest.Files{"web/page.txt": "x"}).verdict(t, report.Pass)

	c.live(0)
	r := gateOn(t, c, base, keepsNotes).verdict(t, report.Pass)
	wantNoFinding(t, r, "no-evidence")
	if len(r.Receipts) != 1 || !strings.HasPrefix(r.Receipts[0].Result, "PASS") {
		t.Errorf("got %+v", r.Receipts)
	}
	c.Commit(losesNotes)
	wantContains(t, liveGap(t, gateOn(t, c, base, losesNotes).verdict(t, report.Fail)), "stale")
}

func TestGateRefusesAWeakenedScenario(t *testing.T) {
	t.Parallel()
	base := todoPolicy(t, nil)
	change := gittest.Files{policy.DefaultPath: todoPolicy(t, steps{"restart": ""}), "store/fields.txt": losesNotes["store/fields.txt"]}
	c, _ := todoApp(t, base, change)
	c.live(0)
	r := gateOn(t, c, base, change).verdict(t, report.Fail)
	wantContains(t, liveGap(t, r), "another definition")
	wantContains(t, wantFinding(t, r, "live-missing", report.Block).Fix, "--base")

	c.live(2, "--base", "main")
	wantContains(t, liveGap(t, gateOn(t, c, base, change).verdict(t, report.Fail)), "FAIL")
	change["store/fields.txt"] = keepsNotes["store/fields.txt"]
	c.Commit(change)
	if err := os.RemoveAll(c.Path(receipt.DefaultFolder)); err != nil {
		t.Fatal(err)
	}
	c.live(0, "--base", "main")
	gateOn(t, c, base, change).verdict(t, report.Pass)
}
