package js

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/tool"
)

// nxTree is a repository in which the manifests of the folder "libs/unread" were not fetched.
type nxTree struct {
	tool.Repository
	files map[string]string
}

func (t nxTree) Paths() []string      { return slices.Sorted(maps.Keys(t.files)) }
func (t nxTree) Has(file string) bool { _, ok := t.files[file]; return ok }
func (t nxTree) Manifest(dir, name string) ([]byte, bool) {
	text, ok := t.files[path.Join(dir, name)]
	return []byte(text), ok && dir != "libs/unread"
}

func TestNxProjectsArePackages(t *testing.T) {
	t.Parallel()
	tree := nxTree{files: map[string]string{
		"nx.json": "{}", "package.json": `{"name": "demo"}`,
		"libs/named/package.json": `{"name": "@demo/named"}`, "libs/named/project.json": `{"name": "short"}`,
		"apps/api/project.json": `{"name": "server", "targets": {"test": {}}}`, "apps/api/src/a.spec.ts": "",
		"apps/api-e2e/project.json": `{"name": "e2e", "targets": {"e2e": {}}}`, "apps/api-e2e/src/a.spec.ts": "",
		"libs/inferred/project.json": `{}`, "libs/inferred/jest.config.ts": "", "libs/inferred/a.spec.ts": "",
		"libs/unread/project.json": `{"name": "far"}`, "libs/unread/a.spec.ts": "",
		"libs/other/project.json": `{"name": "other"}`, "libs/other/main.go": "",
	}}
	describe := func() (got []string) {
		found := []*tool.Package{{Dir: ".", Tests: tool.HasTests}, {Dir: "libs/named"}}
		for _, p := range withNxProjects(tree, found) {
			tests := [...]string{tool.MayHaveTests: "perhaps", tool.HasTests: "tests", tool.HasNoTests: "none"}[p.Tests]
			got = append(got, fmt.Sprint(p.Title(), " ", p.Aliases, " ", tests))
		}
		return got
	}
	want := []string{
		". [] none", "libs/named [short] perhaps",
		"e2e [] none", "server [] tests", "inferred [] tests", "libs/unread [] perhaps",
	}
	if diff := cmp.Diff(want, describe()); diff != "" {
		t.Error(diff)
	}
	tree.files["src/own.spec.ts"] = ""
	if got := describe()[0]; got != ". [] tests" {
		t.Errorf("a root with tests of its own is %q", got)
	}
	delete(tree.files, "nx.json")
	if got := describe(); len(got) != 2 {
		t.Errorf("without nx, found %q", got)
	}
}
