package render

import "strings"

// Outline is a result that is no report: a headline and the lines that back it.
// Text from outside stands between backticks, as in a finding.
type Outline struct {
	Headline string
	Lines    []string
}

// Text writes the outline for a terminal.
func (o Outline) Text() string {
	var text strings.Builder
	text.WriteString(oneLine(o.Headline, maxSentence) + "\n")
	for _, line := range o.Lines {
		text.WriteString("  " + oneLine(line, maxSentence) + "\n")
	}
	return text.String()
}

// Markdown writes the outline as a paragraph and a list.
func (o Outline) Markdown() string {
	var text strings.Builder
	text.WriteString(prose(oneLine(o.Headline, maxSentence)) + "\n\n")
	for _, line := range o.Lines {
		text.WriteString("- " + prose(oneLine(line, maxSentence)) + "\n")
	}
	return strings.TrimRight(text.String(), "\n") + "\n\n"
}
