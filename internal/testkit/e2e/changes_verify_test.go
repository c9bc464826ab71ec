package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
)

func TestVerifyHoldsReceiptsAgainstTheChange(t *testing.T) {
	t.Parallel()
	in := invocation{dir: t.TempDir()}
	write := func(name, content string) {
		file := filepath.Join(in.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module example.com/shop\n\ngo 1.22\n")
	for _, name := range []string{"cart", "store"} {
		write(name+"/plain_test.go", "package "+name+"\n\nimport \"testing\"\n\nfunc TestPlain(t *testing.T) {}\n")
	}
	for _, args := range [][]string{
		{"init", "-b", "main"},
		{"add", "."},
		{"-c", "user.name=maintainer", "-c", "user.email=maintainer@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "Start"},
	} {
		git := exec.CommandContext(t.Context(), "git", args...)
		git.Dir, git.Env = in.dir, in.command(t).Env
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	write("store/rows_test.go", `package store

import ("os"; "testing")

func TestRows(t *testing.T) {
	if os.Getenv("SHOP_DB") != "1" {
		t.Skip()
	}
}
`)
	verifyAfter := func(want report.Verdict, packages string) report.Report {
		in.run(t, "run", "--", "go", "test", "-v", packages).wantExit(t, 0)
		return in.run(t, "verify", "--base", "main", "--format", "json").wantVerdict(t, want)
	}
	wantContains(t, wantFinding(t, verifyAfter(report.Fail, "./cart"), "change-untested", report.Block).Fix,
		"greenproof run -- go test example.com/shop/store")
	wantContains(t, wantFinding(t, verifyAfter(report.Fail, "./store"), "skip-covers-change", report.Block).Message,
		"skipped unless SHOP_DB is 1")
	in.env = []string{"SHOP_DB=1"}
	wantNoFinding(t, verifyAfter(report.Pass, "./..."), "skip-covers-change")
}
