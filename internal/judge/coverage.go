package judge

import (
	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

func describeCoverage(c *rules.Case, r *report.Report) {
	if c.Pending {
		return
	}
	if r.CoverageGap = rules.CoverageGap(c, c.Executed.Unknown()); !c.Executed.Measured() {
		return
	}
	r.Coverage = &report.Coverage{Files: []report.FileCoverage{}}
	r.Coverage.Executed, r.Coverage.Changed = c.Executed.Counts()
	for _, file := range c.Executed.Unexecuted() {
		numbers := list.Map(file.UnexecutedLines(), func(line analysis.CodeLine) int { return line.Number })
		r.Coverage.Files = append(r.Coverage.Files, report.FileCoverage{Path: file.Path, Unexecuted: numbers})
	}
}
