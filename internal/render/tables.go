package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// table is a part of the report that Markdown and text both lay out as a grid.
type table struct {
	title   string
	columns []column
	rows    [][]cell
	// background is set for a table that holds nothing to act on.
	background bool
}

type column struct {
	title   string
	numeric bool
}

// cell holds a sentence in the form of a finding's message.
type cell struct {
	text, url string
	// alarming draws the eye to it.
	alarming bool
}

func plain(text string) cell { return cell{text: text} }

// quoted is a cell of text from outside.
func quoted(text string) cell {
	if text == "" {
		return cell{}
	}
	return cell{text: report.Code(oneLine(text, maxName))}
}

// number leaves an unknown count out, since a column of "unknown" hides the known ones.
func number(n report.Count) cell {
	if !n.Known {
		return plain("–")
	}
	return plain(n.String())
}

// tables returns the report's tables that have rows, those in the background last.
func tables(r report.Report) []table {
	touched := skipTable("Skipped where the change is", list.Filter(r.SkipGroups, isTouched))
	others := skipTable("Skipped, so untested", slices.DeleteFunc(slices.Clone(r.SkipGroups), isTouched))
	// Without a commit there is no change, and the skips are what the reader asked about.
	others.background = r.SHA != ""
	all := withRows(touched, ledgerTable(r), packageTable(r), others, claimTable(r), answerTable(r), receiptTable(r), resultTable(r))
	return slices.Concat(list.Filter(all, func(t table) bool { return !t.background }), list.Filter(all, func(t table) bool { return t.background }))
}

func isTouched(group report.SkipGroup) bool { return group.Touched }

func withRows(all ...table) []table {
	return slices.DeleteFunc(all, func(t table) bool { return len(t.rows) == 0 })
}

func packageTable(r report.Report) table {
	t := table{title: "Changed packages", columns: []column{{"Package", false}, {"Tests", false}, {"Passed", true}, {"Failed", true}, {"Skipped", true}}, background: true}
	if hasRepeats(r) {
		t.columns[2].title = "Passed, repeats included"
	}
	for _, p := range r.Packages {
		status := cell{text: string(p.Status), alarming: p.Status == report.PackageNeverStarted || p.Status == report.PackageSkipped}
		t.rows = append(t.rows, []cell{quoted(cmp.Or(p.Name, p.Dir)), status, number(p.Passed), number(p.Failed), number(p.Skipped)})
	}
	return t
}

func ledgerTable(r report.Report) table {
	t := table{title: "Tests that the change touches", columns: []column{{"Test", false}, {"Change", false}, {"Result", false}}, background: true}
	if r.Ledger == nil {
		return t
	}
	for _, test := range r.Ledger.Tests {
		name, result := cmp.Or(test.Path, test.Package), test.Fate
		if test.Name != "" {
			name = strings.TrimPrefix(name+" > "+test.Name, " > ")
		} else if test.Count > 0 {
			name += ": " + words.Count(test.Count, "test")
		}
		if test.Doubted {
			result = "perhaps " + result
		}
		if test.Why != "" {
			result += ": " + test.Why
		}
		t.rows = append(t.rows, []cell{quoted(name), plain(test.Edit), plain(result)})
	}
	return t
}

func skipTable(title string, groups []report.SkipGroup) table {
	t := table{title: title, columns: []column{{"Group", false}, {"Tests", true}, {"Reason", false}}}
	for _, group := range groups {
		reason := cmp.Or(quoted(group.Reason).text, quoted(group.Condition).text, "not given")
		if group.Reason != "" && group.Condition != "" {
			reason += ", " + quoted(group.Condition).text
		}
		if allowance := group.Allowance; allowance != nil {
			reason += "; " + allowancePhrase(*allowance)
		}
		t.rows = append(t.rows, []cell{quoted(group.Name), plain(strconv.Itoa(group.Count)), plain(reason)})
	}
	return t
}

func allowancePhrase(allowance report.Allowance) string {
	switch why := quoted(allowance.Why).text; {
	case allowance.Expired:
		return fmt.Sprintf("allowance ended on %s: %s", allowance.Until, why)
	case allowance.Until != "":
		return fmt.Sprintf("allowed until %s: %s", allowance.Until, why)
	default:
		return "allowed: " + why
	}
}

func claimTable(r report.Report) table {
	t := table{title: "Claims", columns: []column{{"Claimed", false}, {"Observed", false}, {"Result", false}}, background: true}
	for _, claim := range r.Claims {
		status := cell{text: string(claim.Status), alarming: claim.Status == report.Contradicted}
		t.rows = append(t.rows, []cell{quoted(claim.Text), plain(claim.Observed), status})
	}
	return t
}

func answerTable(r report.Report) table {
	t := table{title: "Template", columns: []column{{"Field", false}, {"Answer", false}}, background: true}
	if r.Answers == nil {
		return t
	}
	for _, row := range [][]cell{
		{plain("Invariant"), quoted(r.Answers.Invariant)},
		{plain("Oracle"), quoted(r.Answers.Oracle)},
		{plain("Pinned command"), plain(r.Answers.Pin)},
		{plain("Reproduced"), plain(r.Answers.Reproduced)},
		{plain("Owner"), quoted(r.Answers.Owner)},
	} {
		if row[1].text != "" {
			t.rows = append(t.rows, row)
		}
	}
	return t
}

func receiptTable(r report.Report) table {
	t := table{title: "Receipts", columns: []column{{"Command", false}, {"Result", false}}}
	for _, receipt := range r.Receipts {
		t.rows = append(t.rows, []cell{quoted(receipt.Command), plain(receipt.Result)})
	}
	return t
}

// resultTable shows jobs and matrix legs apart, once there is more than one.
func resultTable(r report.Report) table {
	t := table{
		title: "Results by source", background: true,
		columns: []column{{"Source", false}, {"Tasks", true}, {"Passed", true}, {"Failed", true}, {"Skipped", true}},
	}
	if len(r.Results) < 2 {
		return t
	}
	for _, result := range r.Results {
		name, tasks := quoted(resultName(r, result)), plain("–")
		name.url = result.URL
		if result.Tasks.Total.Known {
			tasks = plain(fmt.Sprintf("%s of %s", result.Tasks.Successful, result.Tasks.Total))
		}
		failed := result.Tests.Failed
		failed.N += result.Tests.Errors.N
		t.rows = append(t.rows, []cell{name, tasks, number(result.Tests.Passed), number(failed), number(result.Tests.Skipped)})
	}
	return t
}
