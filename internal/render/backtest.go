package render

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// BacktestText is a backtest for a terminal.
func BacktestText(b report.Backtest, colour bool) string {
	t := &terminal{colour: colour}
	t.line("%s", t.paint(bold, backtestHeadline(b)))
	for _, table := range backtestTables(b) {
		t.table(table, math.MaxInt)
	}
	if len(b.Causes) > 0 {
		t.line("\n%s", t.paint(bold, causesTitle))
	}
	for _, cause := range b.Causes {
		t.line("  %s\n    %s\n    %s", causeTitle(cause), oneLine(cause.Message, maxSentence), causeRemedy(cause))
	}
	if b.Policy != "" {
		t.line("\n%s\n\n%s", policyLeadIn(b), Inert(b.Policy))
	}
	return t.String()
}

// BacktestMarkdown is a backtest for GitHub.
func BacktestMarkdown(b report.Backtest) string {
	blocks := []string{"## " + backtestHeadline(b)}
	for _, table := range backtestTables(b) {
		blocks = append(blocks, page{most: math.MaxInt}.table(table))
	}
	causes := table{title: causesTitle, columns: []column{{"Cause", false}, {"For example", false}, {"What to do", false}}}
	for _, cause := range b.Causes {
		causes.rows = append(causes.rows, []cell{plain(causeTitle(cause)), plain(cause.Message), plain(causeRemedy(cause))})
	}
	for _, table := range withRows(causes) {
		blocks = append(blocks, page{most: math.MaxInt}.table(table))
	}
	if b.Policy != "" {
		blocks = append(blocks, policyLeadIn(b), indent(Inert(b.Policy), "    "))
	}
	return joinBlocks(blocks)
}

const causesTitle = "What would have blocked"

func causeTitle(cause report.Cause) string {
	numbers := list.Map(cause.PullRequests, strconv.Itoa)
	return fmt.Sprintf("%s, in %s %s", words.And(cause.Rules), noun(len(numbers), "pull request"), words.And(numbers))
}

func causeRemedy(cause report.Cause) string {
	if cause.Policy == "" {
		return oneLine(cause.Fix, maxSentence)
	}
	return "If that should not block, set " + report.Code(Inert(cause.Policy)) + " in the policy."
}

func policyLeadIn(b report.Backtest) string {
	return fmt.Sprintf("With these lines in the policy, %d of %d would have passed. Each replaces the key of its name:", b.PassedWithPolicy, len(b.PullRequests))
}

func backtestHeadline(b report.Backtest) string {
	passed, blocked := b.Count(report.Pass), b.Count(report.Fail)
	n := len(b.PullRequests)
	headline := fmt.Sprintf("Of %d merged %s, %d would have passed and %d been blocked",
		n, noun(n, "pull request"), passed, blocked)
	if open := n - passed - blocked; open > 0 {
		headline += fmt.Sprintf("; %d got no verdict", open)
	}
	return fmt.Sprintf("%s (%d API %s)", headline, b.Requests, noun(b.Requests, "request"))
}

func backtestTables(b report.Backtest) []table {
	const maxTitle = 50
	pulls := table{title: "Pull requests", columns: []column{{"Number", true}, {"Title", false}, {"Verdict", false}, {"Blocked by", false}}}
	for _, pull := range b.PullRequests {
		blockedBy := strings.Join(pull.Blocks, ", ")
		if pull.Expired {
			blockedBy += " (its logs have expired)"
		}
		pulls.rows = append(pulls.rows, []cell{
			{text: strconv.Itoa(pull.Number), url: pull.URL},
			quoted(oneLine(pull.Title, maxTitle)),
			{text: cmp.Or(string(pull.Verdict), "error"), alarming: pull.Verdict != report.Pass},
			plain(cmp.Or(quoted(pull.Error).text, blockedBy)),
		})
	}
	rules := table{title: "Commonest rules", columns: []column{{"Rule", false}, {"Blocked", true}, {"Warned", true}}}
	for _, record := range b.Rules {
		rules.rows = append(rules.rows, []cell{plain(record.Rule), plain(strconv.Itoa(record.Blocked)), plain(strconv.Itoa(record.Warned))})
	}
	return withRows(pulls, rules)
}
