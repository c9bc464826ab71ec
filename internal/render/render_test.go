package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/greenproof/greenproof/internal/report"
)

// reportWith has the text in every place where outside text can stand.
func reportWith(text string) report.Report {
	return report.Report{
		Verdict: report.Fail, SHA: "4f2a9c1d7e3b5a6f8c0d2e4b6a8c0e2f4a6b8c0d",
		Runs: []report.Run{{ID: 1, Attempt: 1, Workflow: text, Event: "push"}},
		Distinct: report.Distinct{
			Tasks: report.Tasks{Total: report.Exactly(41), Successful: report.Exactly(33)},
			Tests: report.Tests{Passed: report.Exactly(4164), Skipped: report.Exactly(862)},
		},
		Ledger:      &report.Ledger{Written: 1, Unknown: 1, Advice: "Add " + text, Tests: []report.LedgerEntry{{Path: text, Name: text, Why: text}}},
		Coverage:    &report.Coverage{Changed: 2, Executed: 1},
		CoverageGap: &report.CoverageGap{Files: []string{text}, Fix: "Upload " + text},
		Results:     []report.Result{{Name: text}, {Name: "other"}},
		SkipGroups:  []report.SkipGroup{{Name: text, Reason: text, Count: 25, Allowance: &report.Allowance{Why: text}}},
		Packages:    []report.Package{{Name: text, Status: report.PackageRan}},
		Claims:      []report.Claim{{Text: text, Observed: text}},
		Answers:     &report.Answers{Invariant: text, Proof: text, OracleState: report.OracleFailed, Owner: text},
		Receipts:    []report.Receipt{{Command: text, Result: text, Stderr: text}},
		Findings: []report.Finding{{
			Rule: "tests-failed", Level: report.Block, Message: "Found " + text + " and " + report.Code(text) + ".",
			Fix: "Mend " + text, Items: []string{text}, Paste: text, Where: text,
		}},
	}
}

func toHTML(t rapid.TB, markdown string) string {
	var out bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var (
	codeElement = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	tag         = regexp.MustCompile(`<[^>]+>`)
	reference   = regexp.MustCompile(`(?i)@owner|#12|GH-12|:tada:|:\+1:`)
	command     = regexp.MustCompile(`(?m)^\s*::|##\[`)
)

func TestOutsideTextStaysText(t *testing.T) {
	pieces := []string{
		"`", "```", "|", `\`, "\n", "\r", " ", "x", "**", "_", "~~", "# ", "- ", "<img src=x>", "</details>", "<!--", "&lt;",
		"[a](https://example.com)", "https://example.com", "www.example.com", "@owner", "#12", "GH-12", "gh-12", ":tada:", ":+1:", "::error::", "##[", "\x1b[2J", "\u202e",
	}
	shape := func(page string) string {
		return strings.Join(tag.FindAllString(codeElement.ReplaceAllString(page, ""), -1), "")
	}
	want := shape(toHTML(t, Markdown(reportWith("x"), NoLimit)))
	texts := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6)
	for seed := range 500 {
		text := strings.Join(texts.Example(seed), "") + "x"
		markdown := Markdown(reportWith(text), NoLimit)
		page := toHTML(t, markdown)
		if got := shape(page); got != want {
			t.Fatalf("%q changed the page's elements:\n%s", text, markdown)
		}
		if live := codeElement.ReplaceAllString(page, ""); reference.MatchString(live) {
			t.Fatalf("%q mentions someone, links an issue or draws an emoji:\n%s", text, markdown)
		}
		var encoded bytes.Buffer
		var decoded report.Report
		if err := JSON(&encoded, reportWith(text)); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(encoded.Bytes(), &decoded); err != nil || decoded.Claims[0].Text != text {
			t.Fatalf("JSON did not keep %q: %v", text, err)
		}
		for _, printed := range []string{markdown, Text(reportWith(text), false), Headline(reportWith(text)), encoded.String()} {
			if command.MatchString(printed) || strings.ContainsAny(printed, "\x1b\r") {
				t.Fatalf("%q can steer a runner or terminal:\n%s", text, printed)
			}
		}
	}
}

func TestMarkdownKeepsTheVerdictWithinAnyLimit(t *testing.T) {
	r := reportWith("päckage")
	for i := range 3000 {
		r.SkipGroups = append(r.SkipGroups, report.SkipGroup{Name: fmt.Sprint(strings.Repeat("ü", 100), i), Count: 1})
		r.Findings = append(r.Findings, report.Finding{Rule: "flaky", Level: report.Warn, Message: strings.Repeat("ü", 300)})
	}
	for _, limit := range []int{65535, 5000, 600, 20} {
		got := Markdown(r, limit)
		if len(got) > limit || !utf8.ValidString(got) || !strings.Contains(got, "Blocked") {
			t.Errorf("limit %d: %d bytes: %.200s", limit, len(got), got)
		}
		if strings.Count(got, "<details>") != strings.Count(got, "</details>") {
			t.Errorf("limit %d leaves a fold open", limit)
		}
	}
	if got := Markdown(r, 65535); !strings.Contains(got, "Skipped, so untested (3001)") || !strings.Contains(got, "→ Mend") {
		t.Errorf("the comment lost its totals or its fix: %.2000s", got)
	}
}

func TestColourOnlyWhenAsked(t *testing.T) {
	plain, coloured := Text(reportWith("x"), false), Text(reportWith("x"), true)
	if plain == coloured || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "") != plain {
		t.Errorf("colour should add escape codes and nothing else:\n%s\n%s", plain, coloured)
	}
}
