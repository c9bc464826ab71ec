package e2e

import (
	"maps"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestWhatAPathFilterMayLeaveOut(t *testing.T) {
	t.Parallel()
	const workflow = "on: {pull_request: {paths: ['only/**']}}\njobs: {test: {runs-on: ubuntu-latest, steps: [run: make test]}}\n"
	single := fakehub.Files{"pyproject.toml": "[project]\nname = \"cart\"\n", "cart/a.py": "", "tests/test_a.py": "", "docs/conf.py": ""}
	module := fakehub.Files{"go.mod": "module example.com/m\n", "a/a.go": "", "a/a_test.go": "package a\nfunc TestA(t *testing.T) {}\n"}
	for _, c := range []struct {
		repository fakehub.Files
		file       string
		want       report.Verdict
	}{
		{turboRepository(), "pnpm-lock.yaml", report.Pass},
		{turboRepository(), "eslint.config.js", report.Pass},
		{turboRepository(), ".github/actions/setup/action.yml", report.Pass},
		{turboRepository(), "packages/api/a.js", report.Fail},
		{turboRepository(), "packages/api/package.json", report.Fail},
		{turboRepository(), "packages/api/fixtures/a.json", report.Fail},
		{single, "Makefile", report.Pass},
		{single, "assets/logo.png", report.Pass},
		{single, "cart/rates.json", report.Fail},
		{single, "tests/data/a.json", report.Fail},
		{single, "cart/a.py", report.Fail},
		{single, "pyproject.toml", report.Fail},
		{module, "Dockerfile", report.Pass},
		{module, "go.mod", report.Fail},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			files := maps.Clone(c.repository)
			files[".github/workflows/ci.yml"] = workflow
			pullOn(t, files, fakehub.Files{c.file: files[c.file] + "\n"}).verdict(t, c.want)
		})
	}
}
