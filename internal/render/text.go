package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// maxTextRows keeps a long list from scrolling the verdict away.
const maxTextRows = 25

// The SGR codes of the colours in use.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

// terminal collects the lines of a text report.
type terminal struct {
	strings.Builder
	colour bool
}

// Text is the report for a terminal or a job log.
func Text(r report.Report, colour bool) string {
	t := &terminal{colour: colour}
	verdictColour := map[report.Verdict]string{report.Pass: green, report.Pending: yellow, report.Fail: red}[r.Verdict]
	t.line("%s: %s", t.paint(verdictColour, verdictWord(r)), oneLine(cause(r), maxName))
	t.steps(r)

	groups := groupFindings(r)
	t.findings(red, "block", groups.blocks)
	for _, refused := range r.Refusals {
		t.line("\n%s %s", t.paint(yellow, "refused"), oneLine(refusal(refused), maxSentence))
	}
	t.findings(yellow, "wait", groups.waits)
	t.findings(yellow, "warn", list.Filter(groups.review, func(f report.Finding) bool { return f.Level == report.Warn }))
	t.findings(yellow, "review", list.Filter(groups.review, func(f report.Finding) bool { return f.Level != report.Warn }))
	t.findings(green, "accepted", groups.accepted)
	for _, table := range tables(r) {
		t.table(table, maxTextRows)
	}
	t.findings(dim, "note", groups.notes)
	for _, receipt := range r.Receipts {
		if receipt.Stderr != "" {
			t.line("\n%s", t.paint(bold, "Standard error of "+oneLine(receipt.Command, maxName)))
			t.line("%s", indent(Inert(strings.TrimRight(receipt.Stderr, "\n")), "  | "))
		}
	}
	t.footer(r)
	return t.String()
}

func (t *terminal) line(format string, args ...any) {
	t.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

func (t *terminal) paint(style, text string) string {
	if !t.colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

var stepMarks = map[stepState]struct{ style, sign string }{
	proven: {green, "✓"}, partly: {yellow, "!"}, refuted: {red, "✗"}, awaited: {yellow, "…"}, unknown: {dim, "?"},
}

func (t *terminal) steps(r report.Report) {
	for _, s := range steps(r) {
		mark := stepMarks[s.state]
		t.line("  %s %s", t.paint(mark.style, mark.sign), oneLine(s.sentence(), maxSentence))
	}
}

func (t *terminal) findings(style, label string, findings []report.Finding) {
	for _, f := range findings[:min(len(findings), maxTextRows)] {
		t.line("\n%s %s", t.paint(style, label), t.paint(bold, oneLine(f.Rule, maxName)))
		t.line("  %s", oneLine(f.Message, maxSentence))
		for _, item := range f.Items[:min(len(f.Items), maxTextRows)] {
			t.line("    - %s", oneLine(item, maxName))
		}
		t.more("    ", len(f.Items)-maxTextRows)
		if f.Fix != "" {
			t.line("  fix: %s", oneLine(f.Fix, maxSentence))
		}
		if f.Paste != "" {
			t.line("\n%s", indent(Inert(strings.Trim(f.Paste, "\n")), "    "))
		}
		if place := oneLine(f.Where+" "+f.URL, maxSentence); place != "" {
			t.line("  %s", t.paint(dim, "at: "+place))
		}
	}
	t.more("\n", len(findings)-maxTextRows)
}

func (t *terminal) more(prefix string, left int) {
	if left > 0 {
		t.line("%s… and %d more, which --format json lists", prefix, left)
	}
}

func (t *terminal) table(table table, most int) {
	grid := [][]string{nil}
	for _, c := range table.columns {
		grid[0] = append(grid[0], c.title)
	}
	for _, cells := range table.rows[:min(len(table.rows), most)] {
		var texts []string
		for _, c := range cells {
			texts = append(texts, oneLine(strings.ReplaceAll(c.text, "`", ""), maxSentence))
		}
		grid = append(grid, texts)
	}
	widths := make([]int, len(table.columns))
	for _, texts := range grid {
		for i, text := range texts {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	t.line("\n%s", t.paint(bold, table.title))
	for _, texts := range grid {
		for i, text := range texts {
			if table.columns[i].numeric {
				texts[i] = fmt.Sprintf("%*s", widths[i], text)
			} else {
				texts[i] = fmt.Sprintf("%-*s", widths[i], text)
			}
		}
		t.line("  %s", strings.Join(texts, "  "))
	}
	t.more("  ", len(table.rows)-most)
}

func (t *terminal) footer(r report.Report) {
	if r.SHA == "" {
		return
	}
	subject := "Commit " + oneLine(r.SHA, maxName) + uncommitted(r)
	if r.PullRequest != 0 {
		subject += fmt.Sprintf(", pull request %d", r.PullRequest)
	}
	if r.Requests > 0 {
		subject += fmt.Sprintf(", %d API %s", r.Requests, noun(r.Requests, "request"))
	}
	t.line("\n%s", t.paint(dim, subject))
	for _, run := range r.Runs {
		t.line("  %s", t.paint(dim, oneLine(fmt.Sprintf("%s (%s, attempt %d) %s %s", run.Workflow, run.Event, run.Attempt, run.State, run.URL), maxSentence)))
	}
}
