package e2e

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/local/live"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

const releasedFolder = "../../../testdata/released"

func released(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(releasedFolder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestReleasedReceiptsStillProveTheirTree(t *testing.T) {
	t.Parallel()
	onMain := maps.Clone(shopOnMain)
	onMain[".github/greenproof.yml"] = released(t, "policy.yml")
	c := newCheckout(t, onMain)
	c.Write(gittest.Files{"sum.go": fixedSum, "sum_test.go": sumTest("TestSum", "Sum(2, 3) != 5"), "greenproof-receipts/.gitignore": "*\n"})
	wantFinding(t, c.verify(report.Fail), "live-missing", report.Block)

	var want report.Report
	if err := json.Unmarshal([]byte(released(t, "reports/verify.json")), &want); err != nil || len(want.Receipts) != 3 {
		t.Fatalf("want a report of three receipts: %v", err)
	}
	for _, stored := range want.Receipts {
		content := released(t, "receipts/"+path.Base(stored.File))
		c.Write(gittest.Files{stored.File: strings.ReplaceAll(content, `"/srv/shop"`, strconv.Quote(c.Dir))})
	}
	got := c.verify(report.Pass, "--max-age", "1000000h")
	if diff := cmp.Diff([]any{want.Receipts, want.Results}, []any{got.Receipts, got.Results}); diff != "" {
		t.Error(diff)
	}
}

func TestReleasedReportsOpenWhole(t *testing.T) {
	t.Parallel()
	for name, into := range map[string]any{
		"verify.json": new(report.Report),
		"demo.json":   new([]report.Report),
		"live.json": new(struct {
			Passed    bool          `json:"passed"`
			Scenarios []live.Result `json:"scenarios"`
		}),
	} {
		stored := []byte(released(t, "reports/"+name))
		var before, after any
		decodeErr := json.Unmarshal(stored, into)
		again, err := json.Marshal(into)
		if err := errors.Join(decodeErr, err, json.Unmarshal(stored, &before), json.Unmarshal(again, &after)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if lost := missing(before, after, ""); len(lost) > 0 {
			t.Errorf("%s lost %v", name, lost)
		}
	}
}

func TestTheReleasedPolicyOpensWhole(t *testing.T) {
	t.Parallel()
	stored := []byte(released(t, "policy.yml"))
	parsed, err := policy.Parse("policy.yml", stored, rules.IDs())
	if err != nil {
		t.Fatal(err)
	}
	var before, after any
	again, err := yaml.Marshal(parsed)
	if err := errors.Join(err, yaml.Unmarshal(stored, &before), yaml.Unmarshal(again, &after)); err != nil {
		t.Fatal(err)
	}
	if lost := missing(before, after, ""); len(lost) > 0 {
		t.Errorf("lost %v in:\n%s", lost, again)
	}
}

// missing lists the values of a decoded document that another, which may have more keys, lacks.
func missing(before, after any, path string) (lost []string) {
	switch before := before.(type) {
	case map[string]any:
		after, _ := after.(map[string]any)
		for key, value := range before {
			lost = append(lost, missing(value, after[key], path+"."+key)...)
		}
	case []any:
		after, _ := after.([]any)
		if len(after) != len(before) {
			return []string{path}
		}
		for i := range before {
			lost = append(lost, missing(before[i], after[i], path+"[]")...)
		}
	default:
		if !cmp.Equal(before, after) {
			return []string{path}
		}
	}
	return lost
}
