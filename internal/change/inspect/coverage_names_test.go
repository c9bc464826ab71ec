package inspect

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/js"
)

func namesakesTree() change.MapTree {
	tree := change.MapTree{"package.json": `{"workspaces": ["packages/*"]}`, "svc/go.mod": "module example.com/shop/v2", "pom.xml": "<project/>"}
	for file := range strings.FieldsSeq(`index.js packages/api/package.json packages/web/package.json
		packages/api/src/index.js packages/api/src/routes.js packages/web/src/index.js packages/web/src/page.js packages/web/src/VeryLongComponentName.js
		src/shop/util.py src/shop/cart.py src/admin/util.py setup.py svc/db/db.go svc/main.go
		core/src/main/java/com/acme/Cart.java core/src/main/java/com/acme/tax/Cart.java app/src/main/kotlin/Screen.kt`) {
		tree[file] = "{}"
	}
	return tree
}

func TestNamesInCoverageAreMapped(t *testing.T) {
	t.Parallel()
	const api, web = "packages/api/src/index.js", "packages/web/src/index.js"
	type report = evidence.Coverage
	uploaded := func(file string) report { return report{Origin: evidence.Origin{File: file}} }
	for name, c := range map[string]struct {
		report report
		// want holds what the first of the names may mean.
		names, ranIn, want string
	}{
		"from the root":                 {names: api, want: api},
		"in a runner's checkout":        {names: "/home/runner/work/demo/demo/" + api, want: api},
		"in a checkout's own folder":    {names: "/home/runner/work/demo/demo/main/" + api, want: api},
		"on Windows":                    {names: `D:\a\demo\demo\packages\api\src\index.js`, want: api},
		"relative on Windows":           {names: `.\src\shop\cart.py`, want: "src/shop/cart.py"},
		"in a container":                {names: "/app/" + web, want: web},
		"one package in a container":    {names: "/app/src/page.js", want: "packages/web/src/page.js"},
		"in a receipt's checkout":       {report: report{Checkout: "/home/me/packages/web/src"}, names: "/home/me/packages/web/src/index.js", want: "index.js"},
		"build output":                  {names: "/home/runner/work/demo/demo/dist/index.js"},
		"build output in a container":   {names: "/app/dist/index.js /app/packages/api/src/routes.js"},
		"a dependency":                  {names: "/app/node_modules/left-pad/index.js"},
		"an installed copy":             {names: ".tox/py/lib/python3.12/site-packages/shop/util.py", want: "src/shop/util.py"},
		"another project's module":      {names: "/usr/lib/python3/site-packages/requests/setup.py"},
		"from a source root":            {report: report{Roots: []string{"/home/runner/work/demo/demo/src/shop"}}, names: "util.py", want: "src/shop/util.py"},
		"from either of two roots":      {report: report{Roots: []string{"src/shop", "src/admin"}}, names: "util.py cart.py", want: "src/admin/util.py src/shop/util.py"},
		"an import path":                {names: "example.com/shop/v2/db/db.go", want: "svc/db/db.go"},
		"another module's import path":  {names: "example.com/other/db/db.go"},
		"a Java package":                {names: "com/acme/Cart.java", want: "core/src/main/java/com/acme/Cart.java"},
		"a package that is no folder":   {names: "com/acme/Screen.kt", want: "app/src/main/kotlin/Screen.kt"},
		"a generated class's namesake":  {names: "com/generated/Cart.java com/acme/Cart.java com/acme/tax/Cart.java"},
		"two packages":                  {names: "src/index.js", want: api + " " + web},
		"by the report's other files":   {names: "src/index.js src/page.js", want: web},
		"two packages' reports joined":  {names: "src/index.js src/page.js src/routes.js src/VeryLongComponentName.js", want: api + " " + web},
		"by the report's folder":        {report: uploaded("coverage/packages/web/coverage/lcov.info"), names: "src/index.js", want: web},
		"by the artifact's name":        {report: uploaded("coverage-api/lcov.info"), names: "src/index.js", want: api},
		"by where the tests ran":        {names: "src/index.js", ranIn: "packages/web", want: web},
		"tests ran in both":             {names: "src/index.js", ranIn: "packages/api packages/web", want: api + " " + web},
		"by the table's own run":        {report: report{Floating: true, RunLine: 2}, names: "index.js", ranIn: "packages/api packages/web", want: web},
		"not another package's file":    {report: report{Floating: true, RunLine: 1}, names: "page.js", ranIn: "packages/api packages/web"},
		"a table's bare name":           {report: report{Floating: true}, names: "index.js", want: "index.js " + api + " " + web},
		"below the checkout's name":     {report: report{Floating: true}, names: "demo/index.js demo/" + api, want: "index.js"},
		"a name that was cut":           {report: report{Floating: true}, names: "...es/web/src/...nentName.js", want: "packages/web/src/VeryLongComponentName.js"},
		"cut below the checkout's name": {report: report{Floating: true}, names: "demo/packages/web/src/...Name.js demo/index.js", want: "packages/web/src/VeryLongComponentName.js"},
		"a cut that fits two":           {report: report{Floating: true}, names: ".../src/index.js", want: api + " " + web},
	} {
		tree := namesakesTree()
		diff := change.Between(nil, tree)
		facts := analysis.Facts{Subject: analysis.Commit, Change: &diff}
		c.report.Files = list.Map(strings.Fields(c.names), func(name string) evidence.CoveredFile { return evidence.CoveredFile{Path: name} })
		c.report.Files[0].Others = evidence.LineExecuted
		facts.Evidence.Coverage = []evidence.Coverage{c.report}
		for i, dir := range strings.Fields(c.ranIn) {
			facts.Evidence.Executions = append(facts.Evidence.Executions, evidence.Execution{Origin: evidence.Origin{Line: i + 1}, Runner: js.Vitest, Dir: dir})
		}
		if err := Repository(t.Context(), &facts, Trees{Head: tree}); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, code := range facts.Code {
			for _, reading := range code.Readings {
				if ambiguous := reading.Doubt == analysis.AmbiguousName; ambiguous || reading.States[0] == evidence.LineExecuted {
					if got = append(got, code.Path); ambiguous != strings.Contains(c.want, " ") {
						t.Errorf("%s: %s is ambiguous: %t", name, code.Path, ambiguous)
					}
				}
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
