package inspect

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/golang"
)

func mixedTree() change.MapTree {
	return change.MapTree{
		"package.json": `{"workspaces": ["packages/*"]}`, "packages/api/package.json": `{"name": "@demo/server"}`, "packages/web/package.json": "{}",
		"packages/api/src/index.test.js": "", "packages/web/src/index.test.js": "", "packages/web/src/page.test.js": "",
		"backend/pyproject.toml": "", "backend/tests/test_rows.py": "", "go.mod": "module example.com/m", "db/db.go": "",
	}
}

func TestExecutionsArePlaced(t *testing.T) {
	t.Parallel()
	const index = "src/index.test.js"
	for name, tc := range map[string]struct {
		execution evidence.Execution
		test      evidence.Test
		want      string
	}{
		"by task":             {evidence.Execution{Task: "@demo/server#test"}, evidence.Test{File: index}, "packages/api/" + index},
		"by a like folder":    {evidence.Execution{Task: "@demo/web#test"}, evidence.Test{File: index}, "packages/web/" + index},
		"by its only file":    {evidence.Execution{}, evidence.Test{File: `src\page.test.js`}, "packages/web/src/page.test.js"},
		"by a container path": {evidence.Execution{Dir: "/app/packages/web"}, evidence.Test{File: index}, "packages/web/" + index},
		"by an absolute file": {evidence.Execution{}, evidence.Test{File: `C:\src\packages\web\src\index.test.js`}, "packages/web/" + index},
		"by the report":       {evidence.Execution{Origin: evidence.Origin{File: "junit/packages/web/out/junit.xml"}}, evidence.Test{File: index}, "packages/web/" + index},
		"by a dotted class":   {evidence.Execution{}, evidence.Test{Suite: "tests.test_rows.TestSave"}, "backend/tests/test_rows.py"},
		"by an import path":   {evidence.Execution{Runner: golang.GoTest, Package: "example.com/m/db"}, evidence.Test{File: "db_test.go"}, "db/db_test.go"},
		"by gotestsum's name": {evidence.Execution{Runner: golang.GoTest, Package: "db"}, evidence.Test{File: "db_test.go"}, "db/db_test.go"},
		"not at all":          {evidence.Execution{}, evidence.Test{File: index}, index},
	} {
		set := func() evidence.Set {
			tc.execution.Tests = []evidence.Test{tc.test}
			return evidence.Set{Executions: []evidence.Execution{tc.execution}}
		}
		facts := analysis.Facts{
			Change:   &change.Change{Files: []change.File{{Path: "packages/api/src/index.js"}}},
			Evidence: set(), Base: &analysis.CommitEvidence{Evidence: set()}, Earlier: []analysis.CommitEvidence{{Evidence: set()}},
		}
		if err := inspectChange(t.Context(), &facts, Trees{Head: mixedTree()}); err != nil {
			t.Fatal(err)
		}
		for _, placed := range []evidence.Set{facts.Evidence, facts.Base.Evidence, facts.Earlier[0].Evidence} {
			if e := placed.Executions[0]; e.Path(e.Tests[0].File) != tc.want {
				t.Errorf("%s: got %s, want %s", name, e.Path(e.Tests[0].File), tc.want)
			}
		}
	}
}

func TestWrittenTestsWithAndWithoutPatches(t *testing.T) {
	t.Parallel()
	base := change.MapTree{"test_a.py": "def test_kept(): a()\ndef test_edited(): b()\ndef test_moved(): c()\n"}
	head := change.MapTree{
		"test_a.py": "def test_kept():\n    a()\ndef test_edited(): b(1)\n",
		"test_b.py": "def test_renamed(): c()\ndef test_copy(): a()\n",
	}
	for _, patches := range []bool{true, false} {
		diff := change.Between(base, head)
		trees := Trees{Head: head}
		if !patches {
			diff.Files[0].Patch, diff.Files[1].Patch, trees.Base = "", "", base
		}
		facts := analysis.Facts{Change: &diff}
		err := inspectChange(t.Context(), &facts, trees)
		var written []string
		for _, file := range diff.Paths() {
			for _, test := range list.Filter(facts.Sources[file].Tests, facts.Sources[file].IsWritten) {
				written = append(written, test.Name)
			}
		}
		if diff := cmp.Diff([]string{"test_edited", "test_copy"}, written); err != nil || diff != "" {
			t.Errorf("patches %v: error %v, diff:\n%s", patches, err, diff)
		}
	}
}

func TestWhatATestFileIsAbout(t *testing.T) {
	t.Parallel()
	const api = "packages/api/"
	for _, tc := range []struct {
		test, imported, source string
		want                   bool
	}{
		{api + "test/todos.integration.test.js", "", api + "src/todos.js", true},
		{api + "src/cart/utils.test.js", "", api + "src/user/utils.js", false},
		{api + "src/utils.test.js", "./utils", api + "src/user/utils.js", false},
		{"packages/web/src/todos.test.js", "", api + "src/todos.js", false},
		{api + "test/a.test.ts", "../src/db.js", api + "src/db.ts", true},
		{api + "test/a.test.ts", "@/db", api + "src/db/index.ts", true},
		{"packages/web/a.test.js", "@demo/server", api + "src/index.js", true},
		{api + "test/a.test.js", "./helpers.js", api + "test/helpers.js", false},
		{"backend/tests/test_a.py", "shop.db", "backend/src/shop/db.py", true},
		{"backend/shop/tests/test_a.py", "..db", "backend/shop/db.py", true},
		{"backend/tests/test_a.py", "json", "backend/shop/json.py", false},
		{"e2e/a_test.go", "example.com/m/db", "db/db.go", true},
	} {
		w, err := workspace.Load(t.Context(), mixedTree(), []string{tc.source})
		if got := isAbout(w, tc.test, []string{tc.imported}, tc.source); err != nil || got != tc.want {
			t.Errorf("%+v: got %v, %v", tc, got, err)
		}
	}
}

// refusingTree counts the reads of test files, and fails them.
type refusingTree struct {
	change.MapTree
	reads int
	err   error
}

func (r *refusingTree) Read(context.Context, string) ([]byte, error) {
	r.reads++
	return nil, r.err
}

func TestSourceReadsAreBounded(t *testing.T) {
	t.Parallel()
	tree := &refusingTree{MapTree: change.MapTree{}, err: change.ErrNotRead}
	facts := analysis.Facts{Change: &change.Change{}}
	for i := range 2 * maxSourceReads {
		file := fmt.Sprintf("test_%d.py", i)
		tree.MapTree[file], facts.Change.Files = "", append(facts.Change.Files, change.File{Path: file, Status: change.Modified})
	}
	if err := inspectChange(t.Context(), &facts, Trees{Head: tree}); err != nil || tree.reads != maxSourceReads || facts.Sources["test_0.py"].Read {
		t.Errorf("%d reads, error %v", tree.reads, err)
	}
	tree.err = errors.New("502")
	if err := inspectChange(t.Context(), &facts, Trees{Head: tree}); !errors.Is(err, tree.err) {
		t.Errorf("an outage must not read as a file without skips; got %v", err)
	}
}
