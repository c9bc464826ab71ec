package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/monorepo"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func TestOneOfManyChangedPackagesIsUntested(t *testing.T) {
	t.Parallel()
	numbered := func(i int) string { return fmt.Sprint("lib-", i) }
	nextFolder := func(i int) string { return monorepo.Folder(i + 1) }
	for name, c := range map[string]struct {
		monorepo.Repository
		locked bool
		// named is set when the finding can name the package.
		named    bool
		requests int
	}{
		"60 without folders":       {Repository: monorepo.Repository{Kind: monorepo.NodeTest, Size: 60}, named: true, requests: 150},
		"60 crates":                {Repository: monorepo.Repository{Kind: monorepo.Cargo, Size: 60}, named: true, requests: 150},
		"1000 with folders":        {Repository: monorepo.Repository{Kind: monorepo.Vitest, Size: 1000}, named: true, requests: 100},
		"1000 in one suite":        {Repository: monorepo.Repository{Kind: monorepo.Pytest, Size: 1000}, named: true, requests: 100},
		"1000 in a lock file":      {Repository: monorepo.Repository{Kind: monorepo.Jest, Size: 1000}, locked: true, named: true, requests: 100},
		"1000 with like names":     {Repository: monorepo.Repository{Kind: monorepo.Jest, Size: 1000, NameOf: numbered}, named: true, requests: 150},
		"1000 with no clue":        {Repository: monorepo.Repository{Kind: monorepo.NodeTest, Size: 1000}, requests: 150},
		"1000 named after another": {Repository: monorepo.Repository{Kind: monorepo.Jest, Size: 1000, NameOf: nextFolder}, requests: 150},
		"1000 modules":             {Repository: monorepo.Repository{Kind: monorepo.Go, Size: 1000}, requests: 150},
	} {
		if c.NameOf == nil {
			c.NameOf = monorepo.Unrelated
		}
		judge := func(t *testing.T, leftOut int, want report.Verdict) report.Report {
			t.Helper()
			files := c.Files()
			if c.locked {
				files["yarn.lock"] = yarnLock(c.Repository)
			}
			log, _ := c.Run(leftOut)
			h := pullOn(t, files, c.Change())
			h.ci(fakehub.ScriptJob("test", c.Command, log))
			r := h.verdict(t, want)
			if n := len(h.Requests("")); n > c.requests {
				t.Errorf("%d requests, want at most %d", n, c.requests)
			}
			return r
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			judge(t, -1, report.Pass)
			last := 9 * c.Size / 10
			finding := wantFinding(t, judge(t, last, report.Fail), "change-untested", report.Block)
			namesIt := strings.HasSuffix(finding.Subject, c.NameOf(last)) || strings.HasSuffix(finding.Subject, monorepo.Folder(last))
			if c.named != namesIt || !c.named && !strings.HasPrefix(finding.Message, "At least 1 changed package ") {
				t.Errorf("got %s", finding.Message)
			}
		})
	}
}

func yarnLock(repo monorepo.Repository) string {
	var lock strings.Builder
	for i := range repo.Size {
		fmt.Fprintf(&lock, "\"@demo/%[1]s@workspace:packages/%[2]s\":\n  resolution: \"@demo/%[1]s@workspace:packages/%[2]s\"\n\n", repo.NameOf(i), monorepo.Folder(i))
	}
	return lock.String()
}

func TestADependencyBumpWithZeroTasks(t *testing.T) {
	t.Parallel()
	manifest := func(test, prettier string) string {
		return "{\n  \"scripts\": {\n    \"test\": \"" + test + "\"\n  },\n  \"devDependencies\": {\n    \"prettier\": \"" + prettier + "\"\n  }\n}\n"
	}
	base := fakehub.Files{
		"package.json": manifest("turbo run test", "^3.1.0"), "pnpm-workspace.yaml": "packages: [packages/*]\n", "pnpm-lock.yaml": "a: 1\n", "turbo.json": "{}\n",
		"packages/api/package.json": `{"name": "@demo/api", "scripts": {"test": "vitest"}}`, "packages/api/a.test.js": "", "packages/docs/package.json": "{}",
		"Cargo.toml": "[workspace]\n", "Cargo.lock": "a\n", "crates/a/Cargo.toml": "[package]\nname = \"a\"\n", "crates/a/tests/a.rs": "",
	}
	lock := fakehub.Files{"pnpm-lock.yaml": "a: 2\n"}
	and := func(name, content string) fakehub.Files {
		files := maps.Clone(lock)
		files[name] = content
		return files
	}
	noPackage, onlyDocs := recorded.File(t, "turbo/affected-nothing/output.log"), recorded.File(t, "turbo/zero-no-test-script/output.log")
	everyPackage := strings.Replace(onlyDocs, "@demo/docs", "@demo/api, @demo/docs", 1)
	for name, c := range map[string]struct {
		change      fakehub.Files
		script, log string
		want        report.Verdict
	}{
		"chosen in a script":         {lock, "./scripts/test-changed.sh", noPackage, report.Pass},
		"chosen by a variable":       {lock, `pnpm turbo run test --filter="$CHANGED"`, noPackage, report.Pass},
		"chosen by the environment":  {lock, "pnpm test", noPackage, report.Pass},
		"only a package with none":   {lock, "pnpm test", onlyDocs, report.Pass},
		"with the root's manifest":   {and("package.json", manifest("turbo run test", "^3.2.0")), "pnpm test", noPackage, report.Pass},
		"a filter that is fixed":     {lock, "pnpm turbo run test --filter=@old/*", noPackage, report.Fail},
		"every package, and no task": {lock, "pnpm test", everyPackage, report.Fail},
		"the test script changes":    {and("package.json", manifest("./test.sh", "^3.1.0")), "pnpm test", noPackage, report.Fail},
		"the task runner's settings": {and("turbo.json", "{\"tasks\": {}}\n"), "pnpm test", noPackage, report.Fail},
		"a tested package's own":     {and("packages/api/package.json", `{"name": "@demo/api", "version": "2"}`), "pnpm test", noPackage, report.Fail},
		"another language's lock":    {fakehub.Files{"Cargo.lock": "b\n"}, "pnpm test", noPackage, report.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, maps.Clone(base), c.change)
			h.ci(fakehub.ScriptJob("test", c.script, c.log))
			h.verdict(t, c.want)
		})
	}
}
