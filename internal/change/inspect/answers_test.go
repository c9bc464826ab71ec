package inspect

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read"
)

func oracleProject(t *testing.T) (files change.MapTree, outputs map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/oracles.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, outputs = change.MapTree{}, map[string]string{}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, "output/"); ok {
			outputs[name] = string(file.Data)
		} else {
			files[file.Name] = string(file.Data)
		}
	}
	return files, outputs
}

// answerFindings inspects and judges a description, and lists the findings of the rules with this prefix.
func answerFindings(t *testing.T, facts analysis.Facts, head change.Tree, prefix string) string {
	t.Helper()
	facts.PullRequest = &analysis.PullRequest{Number: 7}
	if facts.Policy.Version == 0 {
		facts.Policy = policy.Default()
	}
	if err := Repository(t.Context(), &facts, Trees{Head: head}); err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, finding := range judge.Facts(facts).Findings {
		if rule, ok := strings.CutPrefix(finding.Rule, prefix); ok {
			found = append(found, fmt.Sprintf("%s %s", rule, finding.Level))
		}
	}
	return strings.Join(found, ", ")
}

func TestOracleAgainstRealOutput(t *testing.T) {
	t.Parallel()
	const (
		ran     = ""
		missing = "missing block"
		notRun  = "not-run block"
		unsure  = "not-run warn"
	)
	files, outputs := oracleProject(t)
	for _, c := range []struct{ outputs, oracle, want string }{
		{"pytest pytest-v pytest-junit", "tests/test_text.py", ran},
		{"pytest pytest-v pytest-junit", "tests/test_text.py::test_slug", ran},
		{"pytest-v pytest-junit", "tests/test_cart.py::TestTax::test_rate", ran},
		{"pytest-v pytest-junit", "tests/test_cart.py::TestTax", ran},
		{"pytest-v pytest-junit", "tests/test_cart.py::test_price", ran},
		{"pytest-v pytest-junit", "tests/test_cart.py::test_price[2]", ran},
		{"pytest-v pytest-junit", "tests.test_cart.TestTax.test_rate", ran},
		{"pytest-v", "tests/test_cart.py:5", ran},
		{"pytest-v", "test_text.py (new)", ran},
		{"pytest-v", "/workspace/demo/tests/test_text.py", ran},
		{"pytest-v", "`test_slug`", ran},
		{"pytest-v", "tests/test_te*.py", ran},
		{"pytest-v", "`tests/test_text.py`, which covers `text.py` and I/O", ran},
		{"pytest-v", "https://github.com/o/r/blob/1a2b3c4/tests/test_text.py#L5", ran},
		{"pytest-v pytest-junit pytest-rs", "tests/test_cart.py::TestDuty::test_rate", notRun},
		{"pytest-v", "tests/test_cart.py:20", notRun},
		{"pytest-v pytest-junit", "tests/test_cart.py::test_price[3]", notRun},
		{"pytest pytest-v pytest-junit pytest-rs", "tests/test_db.py", notRun},
		{"pytest-k", "tests/test_cart.py::test_total", notRun},
		{"pytest-k", "tests/test_cart.py::test_price[2]", notRun},
		{"pytest-one-file", "tests/test_cart.py", notRun},
		{"pytest-one-file", "tests/test_text.py and tests/test_cart.py", notRun},
		{"pytest-one-file", "tests/", ran},
		{"go-v vitest node", "tests/test_text.py", notRun},
		{"pytest-q", "tests/test_text.py", unsure},
		{"pytest", "tests/test_cart.py::test_total", unsure},
		{"pytest pytest-v", "tests/test_cart.py", unsure},
		{"pytest-v", "tests/test_carts.py", missing},
		{"pytest-v", "tests/test_cart.py::test_totals", missing},
		{"pytest-v", "tests/test_cart.py::TestTax::test_total", missing},
		{"pytest-v", "`tests/test_cart.py` (`test_totals`)", missing},
		{"pytest-v", "test_totals", missing},
		{"pytest-v", "the unit tests", missing},

		{"go-v go-json go-run", "lease/lease_test.go (TestGrant)", ran},
		{"go-v go-json", "TestGrant in ./lease", ran},
		{"go-v", "example.com/demo/lease TestGrant", ran},
		{"go-v", "lease.TestGrant", ran},
		{"go-v go-json", "lease/lease_test.go::TestRenew/fresh", ran},
		{"go-v go-json", "lease/lease_test.go::TestRenew/expired", notRun},
		{"go-v go-json", "lease/lease_test.go#TestStore", notRun},
		{"go-run", "lease/lease_test.go#TestRenew", notRun},
		{"go", "lease/lease_test.go#TestStore", unsure},
		{"go-v", "TestRevoke in ./lease", missing},

		{"vitest-verbose vitest-junit", "web/src/cart.test.js > cart > adds up", ran},
		{"vitest-verbose vitest-junit", "src/cart.test.js (adds up)", ran},
		{"vitest-verbose vitest-junit", "`src/cart.test.js > prices 2`", ran},
		{"vitest-verbose", "web/src/cart.test.js > cart > adds up when asked nicely", missing},
		{"vitest-verbose vitest-junit", "web/src/cart.test.js > cart > saves", notRun},
		{"vitest", "web/src/cart.test.js > cart > saves", unsure},
		{"vitest vitest-verbose", "web/test/queue.test.js", notRun},
		{"node", "web/test/queue.test.js > queue > drains", ran},
		{"node", "web/test/queue.test.js > persists", notRun},
		{"node", "web/src/cart.test.js", notRun},
	} {
		for name := range strings.FieldsSeq(c.outputs) {
			facts := analysis.Facts{
				Description: "Oracle test path: " + c.oracle,
				Evidence:    join.Accounts(read.File(evidence.Origin{File: name}, strings.NewReader(outputs[name]))),
			}
			if got := answerFindings(t, facts, files, "oracle-"); got != c.want {
				t.Errorf("%s over %s: got %q, want %q", c.oracle, name, got, c.want)
			}
		}
	}
}

func TestOracleIsNotItsNamesake(t *testing.T) {
	t.Parallel()
	files, outputs := oracleProject(t)
	files["billing/tests/test_text.py"] = files["tests/test_text.py"]
	for _, name := range []string{"pytest", "pytest-v", "pytest-junit"} {
		facts := analysis.Facts{
			Description: "Oracle test path: billing/tests/test_text.py",
			Evidence:    join.Accounts(read.File(evidence.Origin{File: name}, strings.NewReader(outputs[name]))),
		}
		if got := answerFindings(t, facts, files, "oracle-"); got != "not-run block" {
			t.Errorf("over %s: got %q, want a block", name, got)
		}
	}
}

// dimTree lists nothing when cut is set, and reads nothing when blind is set.
type dimTree struct {
	change.MapTree
	cut, blind bool
}

func (d dimTree) Paths(ctx context.Context) ([]string, bool, error) {
	if d.cut {
		return nil, false, nil
	}
	return d.MapTree.Paths(ctx)
}

func (d dimTree) Read(ctx context.Context, path string) ([]byte, error) {
	if d.blind {
		return nil, change.ErrNotRead
	}
	return d.MapTree.Read(ctx, path)
}

func TestAnswersOnlyWarnWhereTheTreeCannotBeRead(t *testing.T) {
	t.Parallel()
	files, _ := oracleProject(t)
	files["repro.sh"] = "pytest\n"
	for _, c := range []struct {
		tree                      dimTree
		description, prefix, want string
	}{
		{dimTree{files, true, false}, "Oracle test path: src/cart.test.js", "oracle-missing", " warn"},
		{dimTree{files, true, false}, "Oracle test path: web/src/cart.test.js", "oracle-missing", ""},
		{dimTree{files, false, true}, "Oracle test path: tests/test_cart.py::test_other", "oracle-missing", " warn"},
		{dimTree{files, false, true}, "Failing command hash: " + prtemplate.HashOf(nil) + " repro.sh", "pin-", "mismatch warn"},
		{dimTree{files, true, false}, "Failing command hash: " + prtemplate.HashOf(nil), "pin-", "mismatch warn"},
	} {
		if got := answerFindings(t, analysis.Facts{Description: c.description}, c.tree, c.prefix); got != c.want {
			t.Errorf("%s: got %q, want %q", c.description, got, c.want)
		}
	}
}

func TestPinFindsItsScript(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\npytest tests/test_cart.py\n"
	files := change.MapTree{"tools/repro.sh": script, "tools/other.sh": "true\n"}
	many := maps.Clone(files)
	var names []string
	for i := range 2 * maxAnswerReads {
		names = append(names, fmt.Sprintf("src/module%d.py", i))
		many[names[i]] = "pass\n"
	}
	answer := "Failing command hash: " + prtemplate.HashOf([]byte(script))
	scriptsAnd := func(file string) change.MapTree {
		tree := change.MapTree{file: script}
		for i := range maxSearchedScripts {
			tree[fmt.Sprintf("ops/task%d.sh", i)] = "true\n"
		}
		return tree
	}
	ranIt := evidence.Set{Steps: []evidence.Step{{Script: "bash ./tools/repro.sh"}}}
	listed := policy.Default()
	listed.Pins.Scripts = policy.PathGlobs{"tools/*"}
	for name, c := range map[string]struct {
		facts analysis.Facts
		files change.MapTree
		want  string
	}{
		"named in the answer":      {analysis.Facts{Description: answer + " (`repro.sh`)"}, files, "not-run warn"},
		"named in the description": {analysis.Facts{Description: "See tools/repro.sh.\n\n" + answer}, files, "not-run warn"},
		"run by CI":                {analysis.Facts{Description: answer, Evidence: ranIt}, files, ""},
		"listed in the policy":     {analysis.Facts{Description: answer, Policy: listed}, files, "not-run warn"},
		"among many named files":   {analysis.Facts{Description: strings.Join(names, " ") + "\n\n" + answer, Evidence: ranIt}, many, ""},
		"only in the tree":         {analysis.Facts{Description: answer}, many, "not-run warn"},
		"beside a named test":      {analysis.Facts{Description: answer + " (runs test_a.py)"}, change.MapTree{"test_a.py": "", "bin/check": script}, "not-run warn"},
		"in another language":      {analysis.Facts{Description: answer}, change.MapTree{"scripts/total.py": script}, "not-run warn"},
		"another one is named":     {analysis.Facts{Description: answer + " (other.sh)"}, files, "mismatch block"},
		"not in the tree":          {analysis.Facts{Description: answer}, change.MapTree{"tools/other.sh": "true\n"}, "mismatch block"},
		"likeliest of too many":    {analysis.Facts{Description: answer}, scriptsAnd("z/repro-total.sh"), "not-run warn"},
		"lost among too many":      {analysis.Facts{Description: answer}, scriptsAnd("z/z.sh"), "mismatch warn"},
		"edited since":             {analysis.Facts{Description: answer, Evidence: ranIt}, change.MapTree{"tools/repro.sh": script + "exit 0\n"}, "mismatch block"},
		"no hash":                  {analysis.Facts{Description: "Failing command hash: none: a new feature"}, files, ""},
	} {
		if got := answerFindings(t, c.facts, c.files, "pin-"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
