package prtemplate

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// entry is one appearance of a field with the lines that belong to it.
type entry struct {
	field int
	lines []string
}

// partLabel matches the labels that name a part of an answer and not a new topic.
var partLabel = lazyre.New(`(?i)^(?:owners?|none|sha-?256|hash|script|command|file|path|tests?|reason|yes|no|ci|sandbox)\b`)

type scanner struct {
	labels  labels
	entries []entry
	// open is the block that holds the last entry's label, while more of its value may follow.
	open *prose.Block
	// blocks counts the blocks that gave the last entry some of its value.
	blocks int
}

func scan(blocks []prose.Block, labels labels) []entry {
	s := scanner{labels: labels}
	for i := range blocks {
		block := &blocks[i]
		if s.open != nil && !s.continues(block) {
			s.open = nil
		}
		switch block.Kind {
		case prose.Paragraph, prose.Heading:
			for _, line := range block.Lines {
				s.line(block, line)
			}
		case prose.Code:
			for _, line := range block.Lines {
				s.extend("`" + strings.ReplaceAll(line.Text, "`", "'") + "`")
			}
		case prose.Table:
			s.table(block.Rows)
		case prose.Divider:
		}
		if s.open != nil && len(s.last().lines) > 0 {
			s.blocks++
		}
	}
	return s.entries
}

func (s *scanner) last() *entry { return &s.entries[len(s.entries)-1] }

// continues reports whether the block lies under the open label.
func (s *scanner) continues(block *prose.Block) bool {
	switch {
	case block.Kind == prose.Divider, block.Kind == prose.Heading:
		return false
	case block.Depth > s.open.Depth, startsWithOwner(block):
		return true
	case s.open.Depth > 0:
		// A fence that is not indented still belongs to the bare label above it.
		return block.Depth == s.open.Depth && !block.Item || block.Kind == prose.Code && s.blocks == 0
	default:
		return s.blocks == 0 || block.Kind == prose.Code && s.open.Kind == prose.Heading || s.announced()
	}
}

// announced reports whether the value so far ends in a colon, so that the answer is still to come.
func (s *scanner) announced() bool {
	lines := s.last().lines
	return strings.HasSuffix(lines[len(lines)-1], ":")
}

func startsWithOwner(block *prose.Block) bool {
	return len(block.Lines) > 0 && strings.HasPrefix(strings.ToLower(block.Lines[0].Text), "owner")
}

func (s *scanner) line(block *prose.Block, line prose.Line) {
	field, rest, ok := s.labels.match(line)
	if !ok {
		if isOtherLabel(line) && s.open != nil && s.open.Kind != prose.Heading && block.Depth <= s.open.Depth {
			s.open = nil
		}
		if block.Box != prose.Unticked || block == s.open {
			s.extend(line.Text)
		}
		return
	}
	for ok {
		own, next := s.labels.cutNext(rest)
		s.entries, s.open, s.blocks = append(s.entries, entry{field: field}), block, 0
		s.extend(own)
		field, rest, ok = s.labels.match(prose.Line{Text: next})
	}
}

// isOtherLabel reports whether the line starts with a bold label that is not one of the fields.
func isOtherLabel(line prose.Line) bool {
	lead, rest := line.Text[:line.Lead], line.Text[line.Lead:]
	return lead != "" && (strings.HasSuffix(lead, ":") || strings.HasPrefix(rest, ":")) && !partLabel.MatchString(lead)
}

func (s *scanner) extend(text string) {
	if s.open != nil && text != "" {
		s.last().lines = append(s.last().lines, text)
	}
}

// table reads labels across the header with values below, or down a column with values beside.
func (s *scanner) table(rows [][]prose.Cell) {
	labelled := 0
	for _, cell := range rows[0] {
		if _, rest, ok := s.cellLabel(cell); ok && rest == "" {
			labelled++
		}
	}
	if labelled > 1 || labelled == 1 && len(rows[0]) == 1 {
		rows = transpose(rows)
	}
	for _, row := range rows {
		s.row(row)
	}
	s.open = nil
}

func (s *scanner) cellLabel(cell prose.Cell) (field int, rest string, ok bool) {
	if len(cell) == 0 {
		return 0, "", false
	}
	return s.labels.match(prose.Line{Text: cell.String(), Lead: cell[0].Lead})
}

func (s *scanner) row(row []prose.Cell) {
	for i, cell := range row {
		field, rest, ok := s.cellLabel(cell)
		if !ok {
			continue
		}
		s.entries, s.open = append(s.entries, entry{field: field}), &prose.Block{}
		s.extend(rest)
		for _, line := range slices.Concat(row[i+1:]...) {
			s.extend(line.Text)
		}
		s.open = nil
		return
	}
	if len(row) > 0 && startsWithOwner(&prose.Block{Lines: row[0]}) && len(s.entries) > 0 {
		s.last().lines = append(s.last().lines, slices.Concat(row...).String())
	}
}

func transpose(rows [][]prose.Cell) [][]prose.Cell {
	columns := make([][]prose.Cell, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row[:min(len(row), len(columns))] {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}
