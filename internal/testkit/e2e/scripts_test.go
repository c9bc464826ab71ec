package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/scripts, whose files read like a terminal. They have two more commands:
//
//	exits N CMD...   runs a program and wants this exit code
//	repository       commits the folder's files on main, and starts the branch "fix"
//
// The condition [TOOL] holds when that program is installed, or when CI promises that it is.
// $RECORDED is the folder of the ecosystems, which hold the recordings.
func TestScripts(t *testing.T) {
	t.Parallel()
	recordings, err := filepath.Abs("../../tool")
	cache, cacheErr := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err := errors.Join(err, cacheErr); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"),
				"GITHUB_API_URL=http://127.0.0.1:1", "RECORDED="+recordings, "TMPDIR="+t.TempDir(),
				"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t", "EMAIL=t@example.com",
				"GOCACHE="+strings.TrimSpace(string(cache)), "GOFLAGS=-trimpath -vet=off -buildvcs=false")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "repository": repository},
		Condition: func(tool string) (bool, error) {
			_, err := exec.LookPath(tool)
			return err == nil || os.Getenv("GREENPROOF_TEST_ALL_TOOLS") != "", nil
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("want exit code %s, got %d", args[0], code)
	}
}

func repository(ts *testscript.TestScript, _ bool, _ []string) {
	for _, command := range []string{"init -q -b main", "add -A", "commit -q --allow-empty -m base", "checkout -q -b fix"} {
		ts.Check(ts.Exec("git", strings.Fields(command)...))
	}
}
