package claims

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	// countTitle matches a header or row label that says what a bare number counts.
	countTitle = lazyre.New(`(?i)^\W*(?:tests? )?(pass(?:ed|ing)?|fail(?:ed|ing|ures)?|errors|skip(?:ped)?|total|tests|count)(?: tests)?\W*$`)
	bareNumber = lazyre.New(`^\W*(\d[\d,]*(?: ?/ ?\d[\d,]*)?)[^\w%]*$`)
	unrealCell = lazyre.New(`(?i)\b(?:expected|target|goal|delta|diff|change|description|purpose|notes?|duration|time)$|Δ`)
)

// table reads each row as one statement. Where the row labels name counts, each column is a run.
func (r *reader) table(cells [][]prose.Cell) {
	rows := make([][]string, len(cells))
	for i, row := range cells {
		for _, cell := range row {
			rows[i] = append(rows[i], cell.String())
		}
	}
	if slices.ContainsFunc(rows[1:], namesOutcome) {
		rows = columnsOf(rows)
	}
	outer := r.section
	header := rows[0]
	if outer == plain && testingTitle.MatchString(strings.ToLower(strings.Join(header, " "))) {
		r.section = testReport
	}
	for _, row := range rows[1:] {
		r.flush()
		if len(row) > 0 && !isTemplateLabel(row[0]) {
			r.statement(rowText(header, row), prose.NoBox)
			r.draft.pasted = true
		}
	}
	r.flush()
	r.section = outer
}

func namesOutcome(row []string) bool {
	if len(row) < 2 || !bareNumber.MatchString(row[len(row)-1]) && !bareNumber.MatchString(row[1]) {
		return false
	}
	match := countTitle.FindStringSubmatch(strings.ToLower(row[0]))
	return match != nil && (strings.HasPrefix(match[1], "pass") || strings.HasPrefix(match[1], "fail"))
}

// columnsOf turns a table of counts by run into a table of runs.
func columnsOf(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for i, row := range rows {
		if i > 0 && !countTitle.MatchString(row[0]) {
			continue
		}
		for j, cell := range row[:min(len(row), len(columns))] {
			lower := strings.ToLower(cell)
			if i == 0 && j > 0 && unrealCell.MatchString(cell) && !present.MatchString(lower) {
				cell = "expected to"
			} else if i == 0 && !past.MatchString(lower) {
				cell = "Tests"
			}
			columns[j] = append(columns[j], cell)
		}
	}
	columns[0][0] = ""
	return columns
}

func rowText(header, row []string) string {
	var parts []string
	for i, cell := range row[:min(len(row), len(header))] {
		title := strings.ToLower(header[i])
		isPast := past.MatchString(strings.Trim(title, "`")) || unrealCell.MatchString(title)
		onlyPast := i > 0 && isPast && !present.MatchString(title)
		if cell == "" || onlyPast || isTemplateLabel(title) {
			continue
		}
		number, counts := bareNumber.FindStringSubmatch(cell), countTitle.FindStringSubmatch(title)
		switch {
		case number != nil && counts == nil && cell == number[1] && !strings.Contains(cell, "/"):
			// A number of something else: tasks, files, seconds.
			continue
		case number == nil || counts == nil:
		case counts[1] == "count" || counts[1] == "tests":
			cell = number[1] + " tests"
		default:
			cell = number[1] + " " + counts[1]
		}
		parts = append(parts, strings.TrimRight(cell, "."))
	}
	return strings.Join(parts, " | ")
}
