package claims

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"
)

func gists(claims []Claim) []string {
	var lines []string
	for _, c := range claims {
		lines = append(lines, fmt.Sprintf("%s %s %d %d", c.Kind, c.Scope, value(c.Passed), value(c.Failed)))
	}
	slices.Sort(lines)
	return lines
}

type description struct {
	name, body string
	want       []string
}

func descriptions(tb testing.TB) []description {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/descriptions.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	var all []description
	for _, file := range archive.Files {
		parts := strings.Split(strings.TrimSpace(string(file.Data)), "\n=> ")
		all = append(all, description{file.Name, parts[0], slices.Sorted(slices.Values(parts[1:]))})
	}
	return all
}

func TestExtractDescriptions(t *testing.T) {
	t.Parallel()
	for _, d := range descriptions(t) {
		for _, body := range []string{d.body, strings.ReplaceAll(d.body, "\n", "\r\n")} {
			if got := gists(Extract(body)); !slices.Equal(got, d.want) {
				t.Errorf("%s: got %q, want %q", d.name, got, d.want)
				break
			}
		}
	}
}

// example is a model-written and model-labelled description.
type example struct {
	ID, Body  string
	Claims    []Claim
	Ambiguous bool
}

// examples returns those on which readers would agree.
func examples(t *testing.T, file string) []example {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	for line := range strings.Lines(string(data)) {
		var e example
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		if !e.Ambiguous {
			all = append(all, e)
		}
	}
	return all
}

func TestExtractCorpus(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t, "testdata/claims.jsonl") {
		var got []Claim
		for _, c := range Extract(e.Body) {
			got = append(got, Claim{Kind: c.Kind, Scope: c.Scope, Passed: c.Passed, Failed: c.Failed, Skipped: c.Skipped, Command: c.Command})
		}
		if diff := cmp.Diff(e.Claims, got, cmpopts.IgnoreFields(Claim{}, "Total"), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", e.ID, diff)
		}
	}
}

func TestExtractPhrasings(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t, "testdata/phrasings.jsonl") {
		if got, want := gists(Extract(e.Body)), gists(e.Claims); !slices.Equal(got, want) {
			t.Errorf("%s %q: got %q, want %q", e.ID, e.Body, got, want)
		}
	}
}

func TestAssertsGreen(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"All tests pass.":                       true,
		"41 passed in 12.08s":                   true,
		"`pytest`: 40 passed, 1 skipped":        true,
		"`rspec`: 120 examples, 0 failures":     true,
		"`pytest`: 40 passed, 1 failed":         false,
		"`pytest`: 40 passed, 2 errors":         false,
		"58/61 tests pass.":                     false,
		"All tests pass except the flaky one.":  false,
		"The tests pass, except `test_upload`.": false,
		"I could not run the tests.":            false,
		"Ran `pytest`.":                         false,
		"Renamed a variable.":                   false,
	} {
		if got := AssertsGreen(Extract(text)); got != want {
			t.Errorf("AssertsGreen(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestAdmissionsKnowWhetherTheyGiveACause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"I could not run the tests.": false,
		"## Testing\n- Not run":      false,
		"Testing: not run":           false,
		"I could not run the e2e tests because Docker is missing.": true,
		"I could not run the tests. The sandbox has no database.":  true,
		"## Testing\n- Not run (docs only)":                        true,
		"- ⚠️ `pnpm test` (no Redis here)":                         true,
	} {
		got := Extract(text)
		if len(got) != 1 || got[0].Kind != NotRun || got[0].Explained != want {
			t.Errorf("Extract(%q) = %+v, want one admission with Explained %v", text, got, want)
		}
	}
}

func TestExtractIgnoresColour(t *testing.T) {
	t.Parallel()
	got := gists(Extract("\x1b[32m\x1b[1m41 passed\x1b[0m in 2s\n"))
	if want := []string{"count suite 41 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Splicing whole words reaches states of the grammar that mutating bytes rarely does.
func TestExtractSurvivesSplicedDescriptions(t *testing.T) {
	t.Parallel()
	all := descriptions(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var text strings.Builder
		for range 4 {
			words := strings.SplitAfter(all[random.IntN(len(all))].body, " ")
			start := random.IntN(len(words))
			text.WriteString(strings.Join(words[start:min(len(words), start+1+random.IntN(12))], ""))
		}
		for _, c := range Extract(text.String()) {
			if c.Kind == "" || c.Scope == "" || c.Text == "" {
				t.Errorf("%q gives the incomplete claim %+v", text.String(), c)
			}
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, d := range descriptions(f) {
		f.Add(d.body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range Extract(text) {
			if c.Kind == "" || c.Scope == "" || c.Text == "" {
				t.Errorf("incomplete claim %+v", c)
			}
		}
		quoted := "> " + strings.NewReplacer("\n", "\n> ", "\r", "\n> ").Replace(text)
		if got := Extract(quoted); len(got) > 0 {
			t.Errorf("a quote makes claims: %+v", got)
		}
	})
}

// BenchmarkExtract reads a description of the greatest length that GitHub allows.
func BenchmarkExtract(b *testing.B) {
	var all strings.Builder
	for _, d := range descriptions(b) {
		all.WriteString(d.body + "\n\n")
	}
	text := strings.Repeat(all.String(), 20)[:65536]
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Extract(text)
	}
}
