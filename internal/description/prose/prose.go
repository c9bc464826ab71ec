// Package prose flattens Markdown into what its author says in their own voice,
// as GitHub shows it. Comments, quotes and struck-out text are left out.
package prose

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Block is one paragraph, heading, code block, table or divider.
type Block struct {
	Kind Kind
	// Level is a heading's level. The summary of a <details> is a heading of level 6.
	Level int
	// Depth is the number of lists around the block.
	Depth int
	// Item is set on the first block of a list item, and Box is that item's checkbox.
	Item bool
	Box  Box
	// Lines holds the text of anything but a table.
	Lines []Line
	// Rows holds a table, header first.
	Rows [][]Cell
}

// Kind is the kind of a block.
type Kind uint8

// The kinds of Block.
const (
	Paragraph Kind = iota
	Heading
	Code
	Table
	// Divider is a horizontal rule or the end of a <details>.
	Divider
)

// Box is the state of a list item's checkbox.
type Box uint8

// The states of a checkbox.
const (
	NoBox Box = iota
	Unticked
	Ticked
)

// Line is one line of text without its emphasis. Inline code keeps one backtick
// on each side, and a link is written as [label](url).
type Line struct {
	Text string
	// Lead is the length of Text up to the end of its first emphasised part, or 0.
	Lead int
}

// Cell is the lines of one table cell.
type Cell []Line

// String joins the lines with spaces.
func (c Cell) String() string {
	texts := make([]string, len(c))
	for i, line := range c {
		texts[i] = line.Text
	}
	return strings.Join(texts, " ")
}

var (
	markdown = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))

	// plainSpace undoes what editors and clipboards do to white space.
	plainSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ",
		"\ufeff", "", "\u200b", "", "\ufe0f", "")
)

// Parse returns the blocks of a Markdown text in reading order.
func Parse(source string) []Block {
	var w walker
	w.document(tamed(plainSpace.Replace(strings.ToValidUTF8(source, "\ufffd"))), 0)
	return w.blocks
}

var deepQuote = lazyre.New(`(?:> ?){32,}`)

// tamed removes the two shapes that take goldmark quadratic time: quotes nested
// without end, and thousands of links, which then stay text.
func tamed(source string) string {
	const maxLinks = 2000
	if strings.Count(source, "](") > maxLinks {
		source = strings.ReplaceAll(source, "](", `]\(`)
	}
	return deepQuote.ReplaceAllString(source, "> ")
}

type walker struct {
	blocks []Block
	// itemOpen is set between the start of a list item and its first block.
	itemOpen bool
	html     htmlState
	// inHTML is set while the Markdown that an HTML block became is walked.
	inHTML bool
}

func (w *walker) document(source string, depth int) {
	bytes := []byte(source)
	w.children(markdown.Parser().Parse(text.NewReader(bytes)), bytes, depth)
}

func (w *walker) children(parent ast.Node, source []byte, depth int) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.List:
			w.children(node, source, depth+1)
		case *ast.ListItem:
			w.itemOpen = true
			w.children(node, source, depth)
			w.itemOpen = false
		case *ast.Paragraph, *ast.TextBlock:
			w.add(Block{Kind: Paragraph, Depth: depth, Box: boxOf(node), Lines: inlineLines(node, source)})
		case *ast.Heading:
			w.add(Block{Kind: Heading, Depth: depth, Level: node.Level, Lines: inlineLines(node, source)})
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			w.add(Block{Kind: Code, Depth: depth, Lines: codeLines(node, source)})
		case *gfm.Table:
			w.add(Block{Kind: Table, Depth: depth, Rows: tableRows(node, source)})
		case *ast.ThematicBreak:
			w.add(Block{Kind: Divider, Depth: depth})
		case *ast.HTMLBlock:
			w.htmlBlock(node, source, depth)
		}
	}
}

func (w *walker) add(block Block) {
	if !w.inHTML && w.html.hidden > 0 || block.Kind == Paragraph && len(block.Lines) == 0 {
		return
	}
	block.Item, w.itemOpen = w.itemOpen, false
	w.blocks = append(w.blocks, block)
}

func (w *walker) htmlBlock(node *ast.HTMLBlock, source []byte, depth int) {
	if w.inHTML {
		return
	}
	raw := string(node.Lines().Value(source))
	if node.HasClosure() {
		raw += string(node.ClosureLine.Value(source))
	}
	w.inHTML = true
	w.document(w.html.toMarkdown(raw), depth)
	w.inHTML = false
}

func boxOf(paragraph ast.Node) Box {
	box, ok := paragraph.FirstChild().(*gfm.TaskCheckBox)
	switch {
	case !ok:
		return NoBox
	case box.IsChecked:
		return Ticked
	default:
		return Unticked
	}
}

func codeLines(node ast.Node, source []byte) []Line {
	var lines []Line
	for line := range strings.Lines(string(node.Lines().Value(source))) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, Line{Text: line})
		}
	}
	return lines
}

func tableRows(table ast.Node, source []byte) [][]Cell {
	var rows [][]Cell
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []Cell
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, inlineLines(cell, source))
		}
		rows = append(rows, cells)
	}
	return rows
}
