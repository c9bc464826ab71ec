package claims

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// section is what a heading or a lead-in says about the text under it.
type section uint8

const (
	plain section = iota
	// testReport makes a bare result, such as "Not run", a statement about tests.
	testReport
	// handReport tells of checks that no runner made.
	handReport
	// instructions lists commands for the reader to run.
	instructions
	// elsewhere is about the past, a wish or somebody else's words.
	elsewhere
)

var (
	testingTitle      = lazyre.New(`\b(?:test(?:s|ing|ed)?|verif\w+|validat\w+|qa|suite|pass(?:ed)?)\b`)
	instructionsTitle = lazyre.New(`\bhow to\b|\bto (?:test|verify|reproduce|run|check|try)\b|\b(?:usage|instructions|reviewers?|steps|setup|dependencies|changes)\b|^running\b`)
	elsewhereTitle    = lazyre.New(`^(?:the )?(?:problem|bug|root cause|background|current behaviou?r|expected(?: \w+)?|examples?(?: \w+)?|sample \w+|` +
		`acceptance criteria|definition of done|requirements|goals?|to ?do|next steps|follow-?ups?|repro(?:duction)?|steps to reproduce)$`)
	// borrowedTitle names a <details> that a tool fills with other people's text.
	borrowedTitle = lazyre.New(`^(?:original (?:prompt|issue|request|task)|release notes|changelog|commits)\b`)
	titleTrim     = lazyre.New(`^\PL+|\PL+$`)
)

func sectionOf(title string) section {
	title = titleTrim.ReplaceAllString(strings.ToLower(title), "")
	switch {
	case elsewhereTitle.MatchString(title), isTemplateLabel(title),
		past.MatchString(title) && !present.MatchString(title):
		return elsewhere
	case instructionsTitle.MatchString(title):
		return instructions
	case byHand.MatchString(title):
		return handReport
	case testingTitle.MatchString(title):
		return testReport
	default:
		return plain
	}
}

// isTemplateLabel reports whether the text starts with a field of the template
// that describes the red run or the rule, and so claims nothing.
func isTemplateLabel(text string) bool {
	label, _, _ := strings.Cut(text, ":")
	label, _, _ = strings.Cut(label, "(")
	role := prtemplate.RoleOf(titleTrim.ReplaceAllString(label, ""))
	return role != prtemplate.Custom && role != prtemplate.ShipCheck
}

// Extract returns the claims of a Markdown or plain text, in reading order.
func Extract(source string) []Claim {
	return slices.DeleteFunc(WithExcuses(source), func(c Claim) bool { return c.Kind == Excuse })
}

// WithExcuses adds the statements that claim no success, and yet imply a run: "The suite passed apart from one test."
func WithExcuses(source string) []Claim {
	found, _ := read(source)
	return found
}

func read(source string) ([]Claim, remarks) {
	var d document
	for _, block := range joinTallies(prose.Parse(withoutColour(source))) {
		d.block(block)
	}
	d.flush()
	return distinct(d.remarks.qualify(d.claims, d.admissions)), d.remarks
}

// document follows the structure that statements stand in.
type document struct {
	reader
	// heading is the section of the last heading, to which a lead-in's section gives way again.
	heading  section
	borrowed bool
	// borrowsDetails is set under a heading such as "Release Notes", whose every <details> is borrowed.
	borrowsDetails bool
	// muted is the last statement, if what it introduces or holds is no claim either.
	muted *prose.Block
	// depth is that of the last paragraph, and introduces is set if that ended in a colon.
	depth      int
	introduces bool
}

func (d *document) block(block prose.Block) {
	if block.Kind == prose.Divider {
		d.flush()
		d.borrowed, d.muted, d.heading, d.section = false, nil, plain, plain
	}
	if d.borrowed || d.isMuted(block) {
		return
	}
	switch block.Kind {
	case prose.Heading:
		d.title(block)
	case prose.Paragraph:
		d.paragraph(block)
	case prose.Code:
		if d.section != elsewhere {
			d.output(block.Lines)
		}
	case prose.Table:
		if d.section != elsewhere {
			d.table(block.Rows)
		}
	case prose.Divider:
	}
}

func (d *document) isMuted(block prose.Block) bool {
	if d.muted == nil {
		return false
	}
	if block.Depth > d.muted.Depth && (d.muted.Depth > 0 || d.introduces) || block.Kind == prose.Code {
		return true
	}
	d.muted = nil
	return false
}

func (d *document) title(block prose.Block) {
	title := prose.Cell(block.Lines).String()
	const summaryLevel = 6
	borrows := borrowedTitle.MatchString(strings.ToLower(title))
	if block.Level != summaryLevel {
		d.flush()
		d.borrowsDetails = borrows
	}
	d.borrowed = block.Level == summaryLevel && (borrows || d.borrowsDetails)
	d.heading, d.local = sectionOf(title), ownSetting.MatchString(strings.ToLower(title))
	d.section, d.depth, d.introduces = d.heading, 0, false
	if d.section != elsewhere && (block.Level == summaryLevel || len(strings.Fields(title)) > 2) {
		d.statement(title, prose.NoBox)
		d.draft.sure = d.draft.sure && d.draft.result.any()
		d.introduces = len(d.draft.commands) > 0
	}
}

func (d *document) paragraph(block prose.Block) {
	if block.Depth == 0 && d.depth > 0 {
		d.section = d.heading
	}
	// A result may stand under its command: in a nested item, or after a colon.
	nested := block.Depth > d.depth && (d.depth > 0 || d.introduces)
	under := nested || block.Depth == d.depth && !block.Item && d.introduces
	inSameItem := block.Depth > 0 && !block.Item
	for i, text := range statements(block.Lines) {
		goesOn := len(d.draft.commands) > 0 && (i > 0 || inSameItem || resultLabel.MatchString(text))
		if (i > 0 || !under) && !goesOn {
			d.flush()
		}
		d.line(block, text)
	}
	d.depth = block.Depth
}

func (d *document) line(block prose.Block, text string) {
	d.introduces, d.muted = strings.HasSuffix(text, ":"), nil
	isTitle := len(strings.Fields(text)) <= 5 && block.Depth == 0 &&
		(d.introduces || block.Lines[0].Lead == len(text) || testingOnly.MatchString(text))
	if isTitle {
		d.leadIn(text)
	}
	if block.Box == prose.Unticked && !admits(text) || isTemplateLabel(text) || d.section == elsewhere {
		d.muted = &block
	} else if void := d.statement(text, block.Box); void && (d.introduces || !d.draft.result.stated()) {
		d.muted = &block
	}
	// "Before:" reaches only what it introduces.
	if isTitle && d.section == elsewhere && d.introduces {
		d.section = d.heading
	}
}

// leadIn takes a short line such as "Testing:" or a bold "After" for a heading.
func (d *document) leadIn(text string) {
	d.local = d.local || ownSetting.MatchString(strings.ToLower(text))
	switch own := sectionOf(text); {
	case own != plain:
		d.section = own
	case d.heading == elsewhere && present.MatchString(strings.ToLower(text)):
		d.section = plain
	default:
		d.section = d.heading
	}
}

var (
	resultLabel = lazyre.New(`(?i)^\W*(?:results?|outcome|output)\b`)
	testingOnly = lazyre.New(`(?i)^(?:tests?|testing|test plan|verification|validation)$`)
	wrapped     = lazyre.New(`^[\p{Ll}\d(]`)
	complete    = lazyre.New(`(?i)(?:[.!?:✅❌)]|\b(?:pass(?:e[sd])?|passing|green|failed|skipped|clean|ok))$`)
)

// admits reports whether an unticked box says why it is not ticked.
func admits(text string) bool { return notRun.MatchString(strings.ToLower(text)) }

// statements joins the lines that were only wrapped.
func statements(lines []prose.Line) []string {
	var texts []string
	var current strings.Builder
	for i, line := range lines {
		if i > 0 {
			last := lines[i-1].Text
			startsCommand := bareCommand.FindStringIndex(line.Text)
			goesOn := wrapped.MatchString(line.Text) && (startsCommand == nil || startsCommand[0] > 0) || dangling.MatchString(last)
			if !goesOn || complete.MatchString(last) && !wrappedOn.MatchString(line.Text) {
				texts = append(texts, current.String())
				current.Reset()
			} else {
				current.WriteByte(' ')
			}
		}
		current.WriteString(line.Text)
	}
	return append(texts, current.String())
}

var (
	dangling  = lazyre.New(`(?:,|\b(?:and|with|the|ran|run|of|in|via|that|to|should|not|if|once|when))$`)
	wrappedOn = lazyre.New(`^(?:and|but|on|in|with|without|before|after|if|once|except)\b`)
)
