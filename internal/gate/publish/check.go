package publish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// noFile is where Actions itself puts an annotation that belongs to no file.
const noFile = ".github"

// checkOf never concludes neutral or skipped: GitHub lets both merge.
func checkOf(r report.Report) github.CheckRun {
	check := github.CheckRun{
		SHA: r.SHA, Title: line(render.Headline(r), titleLimit), Summary: render.Markdown(r, bodyLimit),
	}
	if r.Verdict == report.Pending {
		return check
	}
	check.Conclusion = string(stateOf(r.Verdict))
	levels := map[report.Level]string{report.Block: "failure", report.Warn: "warning", report.Note: "notice"}
	for _, note := range Annotations(r) {
		check.Annotations = append(check.Annotations, github.Annotation{
			Path: cmp.Or(note.Path, noFile), Line: note.Line, EndLine: note.EndLine, Level: levels[note.Level], Title: note.Title, Message: note.Message,
		})
	}
	return check
}

// setCheck returns the address of the check run that it added, if it added one.
// A verdict also ends the check runs that stood for pending, which would
// otherwise spin for ever and hold up gates that wait for every check.
func (p *Publisher) setCheck(ctx context.Context, check github.CheckRun) (string, error) {
	check.Name, check.DetailsURL = CheckName, p.options.RunURL
	// This only tidies, so its faults must not cost the new check run.
	open, _ := p.client.OpenCheckRuns(ctx, check.SHA, CheckName)
	if check.Conclusion == "" && len(open) > 0 {
		return "", nil
	}
	for _, id := range open {
		_ = p.client.CloseCheckRun(ctx, id, check)
	}
	return p.client.CreateCheckRun(ctx, check)
}

// Annotation is a finding as plain text.
type Annotation struct {
	Level          report.Level
	Title, Message string
	// Path is empty for a finding about no file.
	Path string
	// EndLine is 0 for a single line.
	Line, EndLine int
}

// Annotations returns as many findings as GitHub takes, the weightiest first.
// A note is left out unless it is about a file.
func Annotations(r report.Report) []Annotation {
	// A finding's further ranges must not crowd out other findings.
	var all, further []Annotation
	for _, finding := range r.Findings {
		if finding.Pending || finding.Level == report.Note && finding.Path == "" {
			continue
		}
		level := finding.Level
		if level == report.Block && r.Override != nil {
			level = report.Warn
		}
		title := line(strings.TrimSuffix(finding.Rule+": "+finding.Subject, ": "), titleLimit)
		lines := slices.Concat([]string{finding.Message}, finding.Items, []string{finding.Fix})
		all = append(all, Annotation{
			Level: level, Path: finding.Path, Line: finding.Line, Title: title,
			Message: cut(render.Inert(strings.TrimSpace(strings.Join(lines, "\n"))), bodyLimit/16),
		})
		for i, span := range finding.Ranges {
			if i == 0 {
				all[len(all)-1].EndLine = span.EndLine
				continue
			}
			further = append(further, Annotation{
				Level: level, Path: span.Path, Line: span.Line, EndLine: span.EndLine, Title: finding.Rule, Message: render.Inert(span.Message),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b Annotation) int { return b.Level.Weight() - a.Level.Weight() })
	all = append(all, further...)
	return all[:min(len(all), github.MaxAnnotations)]
}
