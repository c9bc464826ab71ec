package policy

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var someRules = []string{"no-evidence", "tasks-cached", "tests-skipped"}

const fullExample = `version: 1
workflows: {require: [ci.yml], ignore: [preview.yml]}   # jobs and steps: the same, by name glob
template: {applies: agents}                             # agents | all | never; fields are configurable
exempt: ["docs/**", "**/*.md"]                          # a change wholly inside these needs no tests and no template
skips:
  allow: [{match: "*windows*", why: "needs Windows", until: 2027-06-01}]   # on name or reason
commands: {require: ["pnpm test"]}
rules: {tasks-cached: block}                            # block | warn | note | off
`

func TestParse(t *testing.T) {
	t.Parallel()
	june := time.Date(2027, time.June, 1, 0, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		source string
		change func(*Policy)
	}{
		"empty file":                 {"", func(*Policy) {}},
		"comments only":              {"# nothing yet\n", func(*Policy) {}},
		"empty keys keep defaults":   {"---\nexempt:\ntemplate:\n  # applies: all\nagents: ~\n---\n", func(*Policy) {}},
		"an empty list clears":       {"exempt: []", func(p *Policy) { p.Exempt = PathGlobs{} }},
		"a sibling keeps its values": {"template: {require-hash: true}", func(p *Policy) { p.Template.RequireHash, p.Template.Stated = true, true }},
		"quoted number and boolean":  {"version: '1'\ntemplate: {require-hash: 'true'}", func(p *Policy) { p.Template.RequireHash, p.Template.Stated = true, true }},
		"a lone value is a list":     {"jobs: {require: 3.10}", func(p *Policy) { p.Jobs.Require = NameGlobs{"3.10"} }},
		"no-break space":             {"jobs:\u00a0{require: a}", func(p *Policy) { p.Jobs.Require = NameGlobs{"a"} }},
		"off is no boolean":          {"rules: {tests-skipped: off}", func(p *Policy) { p.Rules = map[string]Level{"tests-skipped": Off} }},
		"alias": {"jobs: {ignore: &noisy [lint]}\nsteps: {ignore: *noisy}", func(p *Policy) {
			p.Jobs.Ignore, p.Steps.Ignore = NameGlobs{"lint"}, NameGlobs{"lint"}
		}},
		"quoted date": {"skips: {allow: [{match: a, why: b, until: '2027-06-01'}]}", func(p *Policy) {
			p.Skips.Allow = []Allowance{{Match: "a", Why: "b", Until: june}}
		}},
		"full example": {fullExample, func(p *Policy) {
			p.Workflows = Selection{Require: NameGlobs{"ci.yml"}, Ignore: NameGlobs{"preview.yml"}}
			p.Skips.Allow = []Allowance{{Match: "*windows*", Why: "needs Windows", Until: june}}
			p.Commands.Require = []string{"pnpm test"}
			p.Template.Stated = true
			p.Rules = map[string]Level{"tasks-cached": Block}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Parse("policy.yml", []byte(test.source), someRules)
			if err != nil {
				t.Fatal(err)
			}
			want := Default()
			test.change(&want)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseNamesTheFault(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		source string
		line   int
		want   string
	}{
		{"version: 1\nworkflow: {}", 2, `unknown key "workflow" in the policy; the nearest valid key is "workflows"`},
		{"jobs:\n  Required: [a]", 2, `in jobs; the nearest valid key is "require"`},
		{"template:\n  require_hash: true", 2, `"require-hash"`},
		{"rules:\n  task-cached: warn", 2, `unknown rule "task-cached"; the nearest is "tasks-cached"`},
		{"rules:\n  tasks-cached: warning", 2, `the nearest valid value is "warn"`},
		{"template:\n\n  applies: agent", 3, `the nearest valid value is "agents"`},
		{"template: {require-hash: maybe}", 1, "true or false"},
		{"version: 2", 1, `version cannot be "2"`},
		{"version: 1.5", 1, "a whole number"},
		{"exempt: []\njobs: {}\nexempt: []", 3, `"exempt" is already set on line 1`},
		{"rules:\n  tasks-cached: warn\n  tasks-cached: off", 3, "already set on line 2"},
		{"exempt:\n  - docs/**\n  - 'src/[a'", 3, "not a valid glob"},
		{"exempt: [docs/]", 1, `write "docs/**"`},
		{"pins: {scripts: [./ci/*.sh]}", 1, `write "ci/*.sh"`},
		{"exempt: ['**.md']", 1, "whole folders"},
		{"exempt:\n  - docs/**\n  - **/*.md", 3, "needs quotes"},
		{"version: 1\njobs: {ignore: [*lint]}", 2, "needs quotes"},
		{"exempt:\n  - docs/**\n  - !docs/conf.py", 3, "needs quotes"},
		{"exempt:\n  -\n  - a", 2, "empty item"},
		{"jobs: {ignore: ['']}", 1, "some text"},
		{"jobs: [test]", 1, "jobs must hold keys and values, not a list"},
		{"commands:\n  require:\n    - echo a: b", 3, "needs quotes"},
		{"skips:\n  allow:\n    - match: a\n      why: b\n    - match: c", 5, `needs "why"`},
		{"skips: {allow: [{why: b}]}", 1, `needs "match"`},
		{"skips:\n  allow:\n    - match: a\n      why: b\n      until: 01/06/2027", 5, "a date such as"},
		{"skips: {allow: [{match: a, why: b, until: 2027-02-30}]}", 1, "a date such as"},
		{"jobs:\n\tignore: [a]", 2, "has a tab"},
		{"version: 1\njobs: a: b", 2, "not valid YAML"},
		{"version: 1\n---\nexempt: []", 2, "second YAML document"},
		{"```yaml\nversion: 1", 1, "not valid YAML"},
		{"just words", 1, "the policy must hold keys and values"},
		{strings.Repeat("#\n", MaxSize), 0, "over the limit of 256 KiB"},
	} {
		_, err := Parse("policy.yml", []byte(test.source), someRules)
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.Line != test.line || !strings.Contains(err.Error(), test.want) || !strings.HasPrefix(err.Error(), "policy.yml") {
			t.Errorf("%.60q: want %q on line %d, got %v", test.source, test.want, test.line, err)
		}
	}
}

func TestParseReadsAnyOrdinaryEncoding(t *testing.T) {
	t.Parallel()
	const source = "skips:\r\n  allow:\r\n    - match: a\r\n      why: café fermé\r\n"
	for name, codec := range map[string]encoding.Encoding{
		"UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16LE":       unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":       unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"Latin-1":        charmap.ISO8859_1,
	} {
		data, err := codec.NewEncoder().Bytes([]byte(source))
		if err != nil {
			t.Fatal(err)
		}
		got, err := Parse("policy.yml", data, nil)
		if err != nil || !cmp.Equal(got.Skips.Allow, []Allowance{{Match: "a", Why: "café fermé"}}) {
			t.Errorf("%s: got %+v, %v", name, got.Skips, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullExample))
	f.Add([]byte("jobs: &a {ignore: *a}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Parse("policy.yml", data, someRules)
		if err == nil && got.Version != 1 {
			t.Errorf("accepted version %d", got.Version)
		}
	})
}
