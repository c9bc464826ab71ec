package render

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/report"
)

// BacktestText is a backtest for a terminal.
func BacktestText(b report.Backtest, colour bool) string {
	t := &terminal{colour: colour}
	t.line("%s", t.paint(bold, backtestHeadline(b)))
	for _, table := range backtestTables(b) {
		t.table(table, math.MaxInt)
	}
	return t.String()
}

// BacktestMarkdown is a backtest for GitHub.
func BacktestMarkdown(b report.Backtest) string {
	blocks := []string{"## " + backtestHeadline(b)}
	for _, table := range backtestTables(b) {
		blocks = append(blocks, page{most: math.MaxInt}.table(table))
	}
	return joinBlocks(blocks)
}

func backtestHeadline(b report.Backtest) string {
	verdicts := map[report.Verdict]int{}
	for _, pull := range b.PullRequests {
		verdicts[pull.Verdict]++
	}
	n := len(b.PullRequests)
	headline := fmt.Sprintf("Of %d merged %s, %d would have passed and %d been blocked",
		n, noun(n, "pull request"), verdicts[report.Pass], verdicts[report.Fail])
	if open := n - verdicts[report.Pass] - verdicts[report.Fail]; open > 0 {
		headline += fmt.Sprintf("; %d got no verdict", open)
	}
	return fmt.Sprintf("%s (%d API %s)", headline, b.Requests, noun(b.Requests, "request"))
}

func backtestTables(b report.Backtest) []table {
	const maxTitle = 50
	pulls := table{title: "Pull requests", columns: []column{{"Number", true}, {"Title", false}, {"Verdict", false}, {"Blocked by", false}}}
	for _, pull := range b.PullRequests {
		pulls.rows = append(pulls.rows, []cell{
			{text: strconv.Itoa(pull.Number), url: pull.URL},
			quoted(oneLine(pull.Title, maxTitle)),
			{text: cmp.Or(string(pull.Verdict), "error"), alarming: pull.Verdict != report.Pass},
			plain(cmp.Or(quoted(pull.Error).text, strings.Join(pull.Blocks, ", "))),
		})
	}
	rules := table{title: "Commonest rules", columns: []column{{"Rule", false}, {"Blocked", true}, {"Warned", true}}}
	for _, record := range b.Rules {
		rules.rows = append(rules.rows, []cell{plain(record.Rule), plain(strconv.Itoa(record.Blocked)), plain(strconv.Itoa(record.Warned))})
	}
	return withRows(pulls, rules)
}
