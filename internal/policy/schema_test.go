package policy_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/rules"
)

const (
	schemaFile = "../../docs/policy.schema.json"
	manualFile = "../../docs/policy.md"
)

var update = flag.Bool("update", false, "rewrite "+schemaFile)

func TestSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(policy.Schema(rules.IDs()), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(schemaFile, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(want), readText(t, schemaFile)); diff != "" {
		t.Errorf("run 'go test ./internal/policy -update':\n%s", diff)
	}
}

func TestSchemaAgreesWithParse(t *testing.T) {
	t.Parallel()
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]bool{
		"{}": true, "exempt:": true, "jobs: {require: test}": true, "template: {applies: }": true,
		"workflow: {}": false, "version: 2": false, "jobs: [test]": false, "jobs: {ignore: ['']}": false,
		"rules: {no-such-rule: warn}": false, "rules: {no-evidence: loud}": false, "template: {applies: some}": false,
		"skips: {allow: [{match: a}]}": false, "skips: {allow: [{match: a, why: b, until: soon}]}": false,
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readText(t, manualFile), -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no example")
	}
	for _, example := range examples {
		cases[example[1]] = true
	}
	for source, valid := range cases {
		_, parseErr := policy.Parse("policy.yml", []byte(source), rules.IDs())
		schemaErr := schema.Validate(asJSON(t, source))
		if (parseErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%s\nwant valid=%t; Parse: %v; schema: %v", source, valid, parseErr, schemaErr)
		}
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	t.Parallel()
	manual := readText(t, manualFile)
	for _, key := range policy.Keys() {
		if !strings.Contains(manual, "`"+key+"`") {
			t.Errorf("%s does not name `%s`", manualFile, key)
		}
	}
}

// asJSON reads YAML as an editor does, to which a date is a string.
func asJSON(t *testing.T, source string) any {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(source), &value); err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(value)
	if err == nil {
		value, err = jsonschema.UnmarshalJSON(bytes.NewReader(bytes.ReplaceAll(data, []byte("T00:00:00Z"), nil)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
