package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	const prefix = "github.com/greenproof/greenproof/internal/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	doesIO := []string{"os", "os/exec", "net/http", "github", "git", "collect", "publish"}
	forbidden := map[string][]string{
		"evidence": slices.Concat(doesIO, []string{"read", "rules", "report"}),
		"report":   slices.Concat(doesIO, []string{"evidence", "rules", "render"}),
		"rules":    slices.Concat(doesIO, []string{"read", "inspect", "render"}),
		"render":   slices.Concat(doesIO, []string{"evidence", "rules", "policy"}),
		"read":     {"net/http", "github", "collect", "rules", "render"},
	}
	checked := map[string]bool{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), prefix, "")) {
		names := strings.Fields(line)
		stage, _, _ := strings.Cut(names[0], "/")
		checked[stage] = true
		for _, imported := range names[1:] {
			if slices.Contains(forbidden[stage], imported) {
				t.Errorf("%s imports %s", names[0], imported)
			}
		}
	}
	for stage := range forbidden {
		if !checked[stage] {
			t.Errorf("there is no package %s", stage)
		}
	}
}
