package workflow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

func TestPatternsFollowGitHubsCheatSheet(t *testing.T) {
	t.Parallel()
	for patterns, texts := range map[string][2]string{
		"*":                       {"README.md", "docs/a.md"},
		"*.jsx?":                  {"page.js page.jsx", "page.jsxx"},
		"**.js":                   {"index.js src/js/app.js", "a.json"},
		"docs/*":                  {"docs/a.txt", "docs/x/a.txt"},
		"docs/**/*.md":            {"docs/README.md docs/a/b/c.md", "docs.md"},
		"**/docs/**":              {"docs/hello.md dir/docs/a/b", "mydocs/a"},
		"**/*-post.md":            {"my-post.md path/their-post.md", "post.md"},
		"v[12].[0-9]+.[0-9]+":     {"v1.10.1 v2.0.0", "v3.0.0 v1x1x1"},
		`app/\[id\]/** (é)/*`:     {"app/[id]/a (é)/b", "app/i/a"},
		"*.md !README.md":         {"hello.md", "README.md docs/hello.md"},
		"*.md !README.md README*": {"README.md README.doc", "a.doc"},
	} {
		matches := workflow.Patterns(strings.Fields(patterns)).Matcher()
		if !list.All(strings.Fields(texts[0]), matches) || slices.ContainsFunc(strings.Fields(texts[1]), matches) {
			t.Errorf("%s: want it to match %s, and not %s", patterns, texts[0], texts[1])
		}
	}
}

func TestForecast(t *testing.T) {
	t.Parallel()
	pull := workflow.Occasion{Pushed: "fix", Bases: []string{"main"}, Paths: []string{"LICENSE", "web/a.js"}}
	with := func(change func(*workflow.Occasion)) workflow.Occasion {
		o := pull
		change(&o)
		return o
	}
	fork := with(func(o *workflow.Occasion) { o.Pushed = "" })
	for _, test := range []struct {
		on       string
		occasion workflow.Occasion
		want     workflow.Chance
		obstacle string
	}{
		{"pull_request", pull, workflow.Surely, ""},
		{"[push]", pull, workflow.Surely, ""},
		{"[push]", fork, workflow.Never, ""},
		{"{schedule: [cron: '0 0 * * *'], workflow_dispatch: {inputs: {a: {}}}}", pull, workflow.Never, ""},
		{"{push: {tags: [v*]}}", pull, workflow.Never, ""},
		{"{push: {branches: main}, pull_request: {paths: [api/**]}}", pull, workflow.Never, "`paths: [api/**]`"},
		{"{push: {paths: [web/**]}}", pull, workflow.Perhaps, ""},
		{"{pull_request: {paths: ['**', '!web/**', '!LICENSE']}}", pull, workflow.Never, "paths"},
		{"{pull_request: {paths-ignore: [LICENSE]}}", pull, workflow.Surely, ""},
		{"{pull_request: {paths-ignore: [LICENSE, '**.js']}}", pull, workflow.Never, "paths-ignore"},
		{"{pull_request: {branches-ignore: [ma*]}}", pull, workflow.Never, "branches-ignore"},
		{"{pull_request: {branches: [main]}}", with(func(o *workflow.Occasion) { o.Bases = []string{"layer", "main"} }), workflow.Perhaps, ""},
		{"{pull_request: {types: [labeled]}}", pull, workflow.Never, "types"},
		{"{pull_request: {types: [opened]}}", pull, workflow.Perhaps, ""},
		{"pull_request_target", pull, workflow.Perhaps, ""},
		{"[push, pull_request]", with(func(o *workflow.Occasion) { o.Message = "Fix [Skip CI]" }), workflow.Never, "[Skip CI]"},
		{"pull_request", with(func(o *workflow.Occasion) { o.Message = "Fix\n\nskip-checks: true\n" }), workflow.Never, "skip-checks"},
		{"{pull_request: {paths: [web/**]}}", with(func(o *workflow.Occasion) { o.Paths = append(make([]string, 300), "web/a.js") }), workflow.Perhaps, "first 300"},
		{"{pull_request: {paths: [api/**]}}", with(func(o *workflow.Occasion) { o.Cut = true }), workflow.Perhaps, "first 300"},
		{"merge_group", pull, workflow.Never, ""},
		{"[pull_request, merge_group]", workflow.Occasion{Queue: "main"}, workflow.Surely, ""},
		{"pull_request", workflow.Occasion{Queue: "main"}, workflow.Never, ""},
	} {
		file, err := workflow.Parse([]byte("on: "+test.on+"\njobs: {test: {steps: [run: pytest]}}"), nil)
		if err != nil {
			t.Fatalf("%s: %v", test.on, err)
		}
		if got := file.On.Forecast(test.occasion); got.Chance != test.want || !strings.Contains(got.Obstacle, test.obstacle) {
			t.Errorf("%s: got %+v", test.on, got)
		}
	}
}

func TestTestsAreFoundInGroupsAndInLocalActions(t *testing.T) {
	t.Parallel()
	load := func(file string) []byte {
		return map[string][]byte{
			"ci/check/action.yaml":       []byte("runs: {using: composite, steps: [run: pytest]}"),
			".github/workflows/part.yml": []byte("jobs: {a: {steps: [run: pytest]}}"),
		}[file]
	}
	for _, job := range []string{
		"{steps: [parallel: [run: ruff check, run: pytest]]}",
		"{steps: [uses: ./ci/check]}",
		"{steps: [uses: $/ci/check]}",
		"{uses: $/.github/workflows/part.yml}",
	} {
		if file, err := workflow.Parse([]byte("jobs: {job: "+job+"}"), load); err != nil || !file.Has(purpose.Tests) {
			t.Errorf("%s: no tests found (%v)", job, err)
		}
	}
}
