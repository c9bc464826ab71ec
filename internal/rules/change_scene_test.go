package rules_test

import (
	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
	"github.com/greenproof/greenproof/internal/tool/js"
)

// monorepoScene is a green job, so far without steps, in a workspace of two packages.
func monorepoScene(changed ...string) *scene {
	s := greenJobScene().changing(changed...)
	s.Workspace = workspace.Of(
		&tool.Package{
			Name: "demo", Dir: ".", Language: js.Language, Tests: tool.HasNoTests, Loose: true,
			Scripts: map[string]string{"test": "TZ=UTC turbo run test --concurrency=1 --summarize", "ci": "pnpm test", "loop": "pnpm loop"},
		},
		npmPackage("api"), npmPackage("web"),
	)
	return s
}

func npmPackage(name string) *tool.Package {
	return &tool.Package{
		Name: "@demo/" + name, Dir: "packages/" + name, Language: js.Language, Tests: tool.HasTests,
		Scripts: map[string]string{"test": "vitest run"},
	}
}

// vitestIn is a run in one package, of the one file src/NAME.test.js.
func vitestIn(name string, counts evidence.Counts) evidence.Execution {
	return evidence.Execution{
		Runner: js.Vitest, Dir: "packages/" + name, Counts: counts,
		Files: []evidence.TestFile{{Path: "src/" + name + ".test.js", Counts: counts}}, AllFiles: true,
	}
}

func (s *scene) passing(name string, tests int) *scene {
	return s.step("pnpm --filter @demo/" + name + " test").ran(vitestIn(name, evidence.Counts{Passed: tests}))
}

// holding gives the facts a test file. Every test of an added one is written by the change.
func (s *scene) holding(path, src string, status change.Status) *scene {
	source := &analysis.TestSource{File: catalog.Parse(path, []byte(src)), Read: true, Status: status}
	if status == change.Added {
		source.Edits = testdiff.Compare([]testdiff.Revision{{Before: new(testdiff.Version), After: testdiff.Read(path, []byte(src))}})
		s.Change.Files = append(s.Change.Files, change.File{Path: path, Status: status})
	}
	s.Sources = map[string]*analysis.TestSource{path: source}
	return s
}

// since gives the base commit a run with these executions.
func (s *scene) since(executions ...evidence.Execution) *scene {
	base := greenJobScene().step("pnpm test")
	for _, e := range executions {
		base.ran(e)
	}
	s.Base = &analysis.CommitEvidence{SHA: "9b1e7c3a5d2f4e6a8b0c1d3e5f7a9b2c4d6e8f0a", Evidence: base.Evidence}
	return s
}
