package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func describe(p *tool.Package) string {
	switch {
	case p == nil:
		return "none"
	case p.Excluded:
		return "excluded"
	}
	text := p.Title() + [...]string{tool.MayHaveTests: ", may have tests", tool.HasTests: "", tool.HasNoTests: ", no tests"}[p.Tests]
	if p.Loose {
		text += ", loose"
	}
	return text
}

func npm(name, test string) string {
	return fmt.Sprintf(`{"name": %q, "scripts": {"test": %q}}`, name, test)
}

func pnpmTree() change.MapTree {
	return change.MapTree{
		"package.json":                         npm("root", "turbo run test"),
		"pnpm-workspace.yaml":                  "packages:\n  - './packages/*'\n  - '!packages/legacy'\n",
		"packages/api/package.json":            "\xef\xbb\xbf" + npm("@demo/api", "vitest run"),
		"packages/api/fixtures/a/package.json": npm("fixture", "jest"),
		"packages/api/test/app/package.json":   npm("input", "jest"),
		"packages/new/package.json":            npm("@demo/new", `echo "Error: no test specified" && exit 1`),
		"packages/lax/package.json":            npm("@demo/lax", "vitest run --passWithNoTests"),
		"packages/ui/package.json":             `{"name": "@demo/ui"}`,
		"packages/ui/button.test.tsx":          "",
		"packages/legacy/package.json":         npm("legacy", "jest"),
		"packages/broken/package.json":         "{",
		"website/package.json":                 npm("website", "echo start && jest"),
	}
}

func TestOwners(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		tree change.MapTree
		want map[string]string
	}{
		"pnpm": {pnpmTree(), map[string]string{
			"packages/api/src/a.ts": "@demo/api", "packages/api/fixtures/a/index.js": "@demo/api",
			"packages/api/test/app/a.js": "@demo/api", "packages/new/a.js": "@demo/new, no tests",
			"packages/lax/a.js": "@demo/lax, no tests", "packages/ui/a.css": "@demo/ui", "packages/legacy/a.js": "excluded",
			"packages/broken/a.js": "packages/broken, may have tests", "website/a.js": "website, loose",
			"scripts/a.js": "root, no tests, loose", ".github/workflows/ci.yml": "none",
		}},
		"npm": {
			change.MapTree{"package.json": `{"workspaces": ["apps/**"]}`, "apps/x/y/package.json": npm("y", "mocha")},
			map[string]string{"apps/x/y/a.js": "y"},
		},
		"yarn below the root": {
			change.MapTree{"js/package.json": `{"workspaces": {"packages": ["p/*", "!p/b"]}}`, "js/p/a/package.json": npm("a", "jest"), "js/p/b/package.json": "{}"},
			map[string]string{"js/p/a/a.js": "a", "js/p/b/a.js": "excluded", "infra/main.tf": "none"},
		},
		"single package with pnpm settings": {
			change.MapTree{"package.json": npm("one", "jest"), "pnpm-workspace.yaml": "onlyBuiltDependencies: [esbuild]"},
			map[string]string{"src/a.js": "one", "android/Main.java": "none"},
		},
		"go modules": {
			change.MapTree{
				"go.mod": "module example.com/m\r\n", "main.go": "", "db/db.go": "", "db/db_test.go": "", "db/testdata/x/go.mod": "",
				"tools/go.mod": "module example.com/t/v2", "tools/gen/gen_test.go": "", "_old/a_test.go": "",
			},
			map[string]string{
				"main.go": "example.com/m, no tests", "db/db.go": "example.com/m/db", "db/sql/a.sql": "example.com/m/db",
				"db/testdata/x/a.go": "example.com/m/db", "tools/gen/gen.go": "example.com/t/v2/gen",
				"db/removed/a.go": "none", "deploy/a.yaml": "none", "_old/a_test.go": "none",
			},
		},
		"cargo": {
			change.MapTree{
				"Cargo.toml":     "[workspace]\nmembers = ['c/*']\nexclude = ['fuzz']",
				"c/a/Cargo.toml": "[package]\nname = 'a-b'\nversion.workspace = true", "c/a/src/lib.rs": "", "c/a/src/z.rs": "#[test] fn t() {}",
				"c/b/Cargo.toml": "[package]\nname = 'b'", "c/b/src/lib.rs": "// #[test]",
				"c/c/Cargo.toml": "[package]\nname = 'c'", "c/c/tests/api.rs": "", "fuzz/Cargo.toml": "",
			},
			map[string]string{"c/a/src/lib.rs": "a-b", "c/b/src/lib.rs": "b, no tests", "c/c/src/lib.rs": "c", "fuzz/a.rs": "excluded", "Cargo.lock": "none"},
		},
		"python beside npm": {
			change.MapTree{
				"package.json": npm("front", "jest"), "pyproject.toml": "[project]\nname = 'shop'", "tests/test_a.py": "",
				"plugins/a/setup.py": "", "plugins/b/pyproject.toml": "[tool.poetry]\nname = 'b'", "plugins/b/test_b.py": "",
			},
			map[string]string{"shop/a.py": "shop", "uv.lock": "shop", "shop/a.js": "front", "plugins/a/a.py": "shop", "plugins/b/b.py": "b"},
		},
		"python without a project": {change.MapTree{"tools/test_a.py": ""}, map[string]string{"tools/a.py": "., loose"}},
	} {
		w, err := Load(t.Context(), tc.tree, slices.Sorted(maps.Keys(tc.want)))
		got := map[string]string{}
		for file := range tc.want {
			got[file] = describe(w.Owner(file))
		}
		if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, diff:\n%s", name, err, diff)
		}
	}
}

func TestMayAffectTests(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		".github/CODEOWNERS": false, "LICENSE": false, "packages/api/LICENSE": false, "packages/new/a.js": false, "infra/main.tf": false,
		"pnpm-lock.yaml": true, "turbo.json": true, ".github/workflows/ci.yml": true, "config/vitest.config.ts": true,
		"packages/api/a.css": true, "packages/broken/a.js": true, "android/Main.java": true,
	} {
		w, err := Load(t.Context(), pnpmTree(), []string{file})
		if got := w.MayAffectTests(file); err != nil || got != want {
			t.Errorf("%s: got %v, %v", file, got, err)
		}
	}
}

// watchedTree records reads, and can fail them or cut its list short.
type watchedTree struct {
	change.MapTree
	reads []string
	err   error
	cut   bool
}

func (w *watchedTree) Paths(ctx context.Context) ([]string, bool, error) {
	paths, _, err := w.MapTree.Paths(ctx)
	return paths, !w.cut, err
}

func (w *watchedTree) Read(ctx context.Context, path string) ([]byte, error) {
	w.reads = append(w.reads, path)
	if w.err != nil {
		return nil, w.err
	}
	return w.MapTree.Read(ctx, path)
}

func TestReadsOnlyRootAndChangedManifests(t *testing.T) {
	t.Parallel()
	tree := &watchedTree{MapTree: pnpmTree()}
	_, err := Load(t.Context(), tree, []string{"packages/api/src/a.ts"})
	if diff := cmp.Diff([]string{"package.json", "pnpm-workspace.yaml", "packages/api/package.json"}, tree.reads); err != nil || diff != "" {
		t.Errorf("error %v, diff:\n%s", err, diff)
	}
}

func TestRationsManifests(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		packages, placed, reads int
	}{
		"a few are all read":              {fewManifests, fewManifests, fewManifests},
		"those that ran there are spared": {1000, 997, 3},
		"many, and the end in reach":      {mostManifests, 0, mostManifests},
		"too many to settle":              {1000, 0, sampledManifests},
	} {
		tree := &watchedTree{MapTree: change.MapTree{}}
		var seen []Sighting
		for i := range c.packages {
			tree.MapTree[fmt.Sprintf("p%d/package.json", i)] = fmt.Sprintf(`{"name": "n%d"}`, i)
			if i < c.placed {
				seen = append(seen, Sighting{Name: fmt.Sprint("n", i), Dir: fmt.Sprint("p", i), Language: catalog.LanguageOf("a.js"), Ran: true})
			}
		}
		w, err := Load(t.Context(), tree, slices.Collect(maps.Keys(tree.MapTree)), seen...)
		if err != nil || len(tree.reads) != c.reads || w.At("p0")[0].Name != "n0" {
			t.Errorf("%s: %d reads, p0 is %q, error %v", name, len(tree.reads), w.At("p0")[0].Name, err)
		}
	}
}

func TestCannotTell(t *testing.T) {
	t.Parallel()
	const file = "packages/new/a.js"
	for _, tree := range []*watchedTree{{MapTree: pnpmTree(), cut: true}, {MapTree: pnpmTree(), err: change.ErrNotRead}} {
		w, err := Load(t.Context(), tree, []string{file})
		if err != nil || w.Owner(file).Tests != tool.MayHaveTests || !w.MayAffectTests(file) {
			t.Errorf("got %s, error %v", describe(w.Owner(file)), err)
		}
	}
	outage := errors.New("502")
	if _, err := Load(t.Context(), &watchedTree{MapTree: pnpmTree(), err: outage}, []string{file}); !errors.Is(err, outage) {
		t.Errorf("got %v", err)
	}
}

func TestATestScriptThatRunsNoJavaScriptTests(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]tool.Presence{
		"tsc --noEmit && npm run lint": tool.HasNoTests, "go test ./...": tool.HasNoTests,
		"tsc && vitest run": tool.HasTests, "node check.js": tool.HasTests,
	} {
		tree := change.MapTree{"package.json": `{"scripts": {"test": "` + script + `"}}`}
		if w, err := Load(t.Context(), tree, []string{"a.js"}); err != nil || w.Owner("a.js").Tests != want {
			t.Errorf("%s: want presence %d, got %+v, %v", script, want, w.Owner("a.js"), err)
		}
	}
}
