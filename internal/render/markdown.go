package render

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// NoLimit lets Markdown be as long as it needs.
const NoLimit = 0

// A list longer than this is folded, so that the page keeps its shape.
const (
	maxOpenRows     = 8
	maxOpenFindings = 3
	maxOpenRuns     = 3
)

const cutNotice = "_Cut to fit. The JSON report has everything._"

// Markdown is the report for GitHub, in at most limit bytes. It shortens every
// list before it drops a section, and drops sections from the end, so that the
// verdict stays.
func Markdown(r report.Report, limit int) string {
	var blocks []string
	for _, most := range []int{math.MaxInt, 200, 50, 20, 5, 1} {
		blocks = page{most: most}.blocks(r)
		if text := joinBlocks(blocks); limit == NoLimit || len(text) <= limit {
			return text
		}
	}
	for n := len(blocks) - 1; n > 0; n-- {
		if text := joinBlocks(append(blocks[:n:n], cutNotice)); len(text) <= limit {
			return text
		}
	}
	title := "## " + verdictWord(r)
	return title[:min(len(title), limit)]
}

func joinBlocks(blocks []string) string { return Inert(strings.Join(blocks, "\n\n")) + "\n" }

// page lays out a report with at most so many entries in each list.
type page struct{ most int }

func (p page) blocks(r report.Report) []string {
	groups := groupFindings(r)
	blocks := []string{heading(r)}
	if r.Override != nil && r.Override.URL != "" {
		blocks = append(blocks, link("The override", r.Override.URL)+" holds for this commit only.")
	}
	blocks = append(blocks, stepLines(r))
	blockTitle := "What blocks"
	if r.Override != nil {
		blockTitle = "What would block"
	}
	// Beside a block, the rest is not what the reader came for.
	openReview := maxOpenFindings
	if len(groups.blocks) > 0 {
		openReview = 0
	}
	blocks = append(blocks, p.findings(blockTitle, groups.blocks, maxOpenFindings), p.refusals(r), p.findings("Waiting for", groups.waits, maxOpenFindings),
		p.findings("To review", groups.review, openReview), p.findings("Accepted", groups.accepted, maxOpenFindings))
	for _, t := range tables(r) {
		if !t.background {
			blocks = append(blocks, p.table(t))
		}
	}
	blocks = append(blocks, p.background(r, groups.notes), p.footer(r))
	return slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
}

// background is all that asks nothing of the reader, in one fold whose line names its parts.
func (p page) background(r report.Report, notes []report.Finding) string {
	var titles, sections []string
	add := func(title string, n int, section string) {
		titles, sections = append(titles, fmt.Sprintf("%s (%d)", title, n)), append(sections, section)
	}
	for _, t := range list.Filter(tables(r), func(t table) bool { return t.background }) {
		add(t.title, len(t.rows), p.table(t))
	}
	if len(notes) > 0 {
		add("Notes", len(notes), p.findings("Notes", notes, len(notes)))
	}
	if len(r.Runs) > maxOpenRuns {
		add("Runs", len(r.Runs), "### Runs\n\n- "+strings.Join(p.runs(r), "\n- "))
	}
	if noisy := list.Filter(r.Receipts, func(receipt report.Receipt) bool { return receipt.Stderr != "" }); len(noisy) > 0 {
		outputs := list.Map(noisy[:min(len(noisy), p.most)], func(receipt report.Receipt) string {
			return code(oneLine(receipt.Command, maxName)) + "\n\n" + fenced(receipt.Stderr, "text")
		})
		add("Standard error", len(noisy), "### Standard error\n\n"+strings.Join(outputs, "\n\n"))
	}
	if len(titles) == 0 {
		return ""
	}
	return fold(strings.Join(titles, " · "), strings.Join(sections, "\n\n"))
}

// heading names the commit, because the comment stays as it is while the runs of a newer one are under way.
func heading(r report.Report) string {
	text := fmt.Sprintf("## %s %s: %s", verdictIcon(r), verdictWord(r), prose(oneLine(cause(r), maxName)))
	if r.SHA != "" {
		text += " · commit " + code(report.ShortSHA(r.SHA)) + uncommitted(r)
	}
	return text
}

func verdictIcon(r report.Report) string {
	switch {
	case r.Override != nil:
		return "⚠️"
	case r.Verdict == report.Pass:
		return "✅"
	case r.Verdict == report.Pending:
		return "⏳"
	default:
		return "❌"
	}
}

var stepIcons = map[stepState]string{proven: "✅", partly: "⚠️", refuted: "❌", awaited: "⏳", unknown: "❔"}

func stepLines(r report.Report) string {
	return strings.Join(list.Map(steps(r), func(s step) string {
		return stepIcons[s.state] + " " + prose(oneLine(s.sentence(), maxSentence))
	}), "\\\n")
}

// findings lists the first few in the open and folds the rest.
func (p page) findings(title string, findings []report.Finding, open int) string {
	if len(findings) == 0 {
		return ""
	}
	var entries []string
	for _, finding := range findings[:min(len(findings), p.most)] {
		entries = append(entries, p.finding(finding))
	}
	if left := len(findings) - len(entries); left > 0 {
		entries = append(entries, fmt.Sprintf("- … and %d more", left))
	}
	switch {
	case open == 0:
		return fold(fmt.Sprintf("%s (%d)", title, len(findings)), strings.Join(entries, "\n\n"))
	case len(entries) <= open+1:
		return "### " + title + "\n\n" + strings.Join(entries, "\n\n")
	default:
		rules := slices.Compact(list.Map(findings[open:], func(f report.Finding) string { return f.Rule }))
		summary := fmt.Sprintf("%d more: %s", len(findings)-open, html.EscapeString(oneLine(strings.Join(rules, ", "), maxName)))
		return "### " + title + "\n\n" + strings.Join(entries[:open], "\n\n") + "\n\n" + fold(summary, strings.Join(entries[open:], "\n\n"))
	}
}

// refusals are in the open while they may be why the commit is blocked.
func (p page) refusals(r report.Report) string {
	if len(r.Refusals) == 0 {
		return ""
	}
	const title, most = "Refused commands", 20
	entries := list.Map(r.Refusals[max(len(r.Refusals)-min(p.most, most), 0):], func(refused report.Refusal) string {
		return fmt.Sprintf("- %s (%s)", prose(oneLine(refusal(refused), maxSentence)), link("comment", refused.URL))
	})
	if r.Verdict == report.Pass {
		return fold(fmt.Sprintf("%s (%d)", title, len(r.Refusals)), strings.Join(entries, "\n"))
	}
	return "### " + title + "\n\n" + strings.Join(entries, "\n")
}

// maxOpenItems is how many of a finding's items show without a click.
const maxOpenItems = 3

func (p page) finding(f report.Finding) string {
	text := fmt.Sprintf("**%s:** %s", prose(f.Rule), prose(oneLine(f.Message, maxSentence)))
	if f.URL != "" {
		text += " (" + link(prose(oneLine(f.Where, maxName)), f.URL) + ")"
	} else if f.Where != "" {
		text += " (" + prose(oneLine(f.Where, maxName)) + ")"
	}
	var items []string
	for _, item := range f.Items[:min(len(f.Items), p.most)] {
		items = append(items, code(oneLine(item, maxName)))
	}
	if left := len(f.Items) - len(items); left > 0 {
		items = append(items, fmt.Sprintf("… and %d more", left))
	}
	lines := []string{text}
	if len(f.Items) <= maxOpenItems {
		lines = append(lines, items...)
	}
	if f.Fix != "" {
		lines = append(lines, "→ "+prose(oneLine(f.Fix, maxSentence)))
	}
	text = strings.Join(lines, "\\\n")
	if len(f.Items) > maxOpenItems {
		text += "\n\n" + fold(fmt.Sprintf("All %d", len(f.Items)), "- "+strings.Join(items, "\n- "))
	}
	if f.Paste != "" {
		text += "\n\n" + fenced(f.Paste, "markdown")
	}
	return "- " + indent(text, "  ")[2:]
}

func (p page) table(t table) string {
	var titles, rules []string
	for _, c := range t.columns {
		rule := "---"
		if c.numeric {
			rule = "--:"
		}
		titles, rules = append(titles, c.title), append(rules, rule)
	}
	lines := []string{row(titles), row(rules)}
	for _, cells := range t.rows[:min(len(t.rows), p.most)] {
		var texts []string
		for _, c := range cells {
			texts = append(texts, markdownCell(c))
		}
		lines = append(lines, row(texts))
	}
	if left := len(t.rows) - p.most; left > 0 {
		lines = append(lines, row([]string{fmt.Sprintf("… and %d more", left)}))
	}
	if len(t.rows) > maxOpenRows {
		return fold(fmt.Sprintf("%s (%d)", t.title, len(t.rows)), strings.Join(lines, "\n"))
	}
	return "### " + t.title + "\n\n" + strings.Join(lines, "\n")
}

func markdownCell(c cell) string {
	text := prose(oneLine(c.text, maxSentence))
	if c.url != "" {
		text = link(text, c.url)
	}
	if c.alarming {
		text = "**" + text + "**"
	}
	return text
}

// footer says what the verdict rests on.
func (p page) footer(r report.Report) string {
	parts := []string{"greenproof"}
	if len(r.Runs) <= maxOpenRuns {
		parts = append(parts, p.runs(r)...)
	}
	if r.Requests > 0 {
		parts = append(parts, words.Count(r.Requests, "API request"))
	}
	return "<sub>" + strings.Join(parts, " · ") + "</sub>"
}

func (p page) runs(r report.Report) []string {
	return list.Map(r.Runs[:min(len(r.Runs), p.most)], func(run report.Run) string {
		label := link(prose(oneLine(baseName(run.Workflow), maxName)), run.URL)
		return fmt.Sprintf("%s (%s, attempt %d)", label, prose(oneLine(run.Event, maxName)), run.Attempt)
	})
}
