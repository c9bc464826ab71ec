package testbody

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Table is a list of cases that tests go through.
type Table struct {
	// Name is that of its variable or of the function that provides it. It is empty for one that is written in place.
	Name string
	Rows []Code
	// Cut is the code that takes only some of the rows, if there is any.
	Cut Code
}

const (
	// iterating methods go through the list before them, and cutting ones leave some of it out.
	iterating words.List = "forEach each each_with_index each_pair for_each"
	cutting   words.List = "slice filter take skip first reject select Take Skip Where"
)

func (f *File) readTables() {
	seen := map[int]bool{}
	for _, use := range slices.Concat(f.looped(f.root), f.handedOver(), f.provided()) {
		table := f.tableOf(use)
		if len(table.Rows) > 0 && len(table.Rows[0]) > 0 && !seen[table.Rows[0][0].Offset] {
			seen[table.Rows[0][0].Offset] = true
			f.addTable(table)
		}
	}
	f.readMarkedRows()
}

func (f *File) addTable(table Table) {
	line := table.Rows[0][0].Line
	if test := innermost(f.Tests, line); test != nil {
		test.Tables = append(test.Tables, table)
		return
	}
	if helper := innermost(f.Helpers, line); helper != nil {
		table.Name = helper.Name
	}
	f.Tables = append(f.Tables, table)
}

// tableOf reads a list that is written out, or a variable that holds one.
func (f *File) tableOf(use Code) Table {
	var table Table
	if use.Is(0, "&") {
		use = use[1:]
	}
	if use.Is(0, "Object", ".") || use.Is(0, "enumerate", "(") {
		use = use.Inside(use.Index("("))
	}
	isVariable := use.At(0).Kind == testsource.Word && (len(use) == 1 || use.Is(1, ".") || use.Is(1, "["))
	if value := f.resolve(use.Cut(0, 1), innermost(f.Bodies(), use.At(0).Line)); isVariable && len(value) > 1 {
		if use.Is(1, "[") && use.Inside(1).Index(":", ".") >= 0 || use.Is(1, ".") && cutting.Has(use.At(2).Text) {
			table.Cut = use
		}
		table.Name, use = use[0].Text, value
	}
	table.Rows = rowsOf(use)
	return table
}

// listMakers are the calls whose arguments are the items of a list.
const listMakers words.List = "of asList listOf arrayOf setOf mapOf List Seq array"

// rowsOf returns the items of a list, or the lines of a table in a text.
func rowsOf(c Code) []Code {
	if len(c) == 1 && c[0].Kind == testsource.String {
		return textRows(c[0])
	}
	var rows []Code
	for i := 0; i < len(c); i = c.After(i) {
		follows := c.At(i-1).Kind == testsource.Word || c.Is(i-1, ")")
		isType := c.Is(i-1, "struct") || c.Is(i, "[") && c.At(c.After(i)).Kind == testsource.Word && !c.Is(c.After(i), "as")
		isList := c.Is(i, "{") || (c.Is(i, "[") || c.Is(i, "(")) && !follows && !c.Is(i-1, "]") || c.Is(i, "(") && listMakers.Has(c.At(i-1).Text)
		switch {
		case c.Is(i, "for") || c.Is(i, "=>"), isList && c.Inside(i).Index("for") >= 0:
			return nil
		case isList && !isType:
			rows = append(rows, c.Inside(i).Split(",")...)
		case len(rows) > 0 && c.Is(i, "."):
			return rows
		}
	}
	return slices.DeleteFunc(rows, func(row Code) bool { return len(row) == 0 })
}

// textRows makes a row of each line of a text that spans several.
func textRows(text testsource.Piece) []Code {
	var rows []Code
	lines := strings.Split(text.Value(), "\n")
	for i, line := range lines {
		if line = strings.Join(strings.Fields(line), " "); line != "" && len(lines) > 1 {
			rows = append(rows, Code{{Token: testsource.Token{Kind: testsource.Verbatim, Text: line, Offset: text.Offset + i, Line: text.Line + i}}})
		}
	}
	return rows
}

// looped returns what the loops go through that check something or declare tests.
func (f *File) looped(parent *block) []Code {
	var uses []Code
	for _, b := range parent.children {
		uses = append(uses, f.looped(b)...)
		head := b.head
		method := head.Find(0, func(i int) bool { return head.Is(i, ".") && iterating.Has(head.At(i+1).Text) })
		if b.kind != loop && method == len(head) || !f.testsIn(b.body) {
			continue
		}
		if method < len(head) {
			uses = append(uses, head[:method])
			continue
		}
		if head = testsource.Unwrap(head.From(1)); head.Is(len(head)-1, ":") {
			head = head[:len(head)-1]
		}
		if at := head.Index("range", "in", "of", ":"); at >= 0 {
			uses = append(uses, head[at+1:])
		} else if at := head.Index("as"); at > 0 {
			uses = append(uses, head[:at])
		}
	}
	return uses
}

// testsIn reports whether the code holds an assertion or a test, or hands the tester on.
func (f *File) testsIn(c Code) bool {
	span := c.Span()
	return slices.ContainsFunc(f.Bodies(), func(b *Body) bool {
		return span.Contains(b.Span.Start) && len(b.Expectations) > 0 ||
			b.Span.Contains(span.Start) && slices.ContainsFunc(b.Expectations, func(e Expectation) bool { return !e.Guard && holds(c, e.Code[0].Offset) })
	}) || f.TesterFirst && slices.ContainsFunc(c, func(token testsource.Piece) bool { return token.Text == "Run" })
}

// handedOver returns the lists that are given to a runner, for it to make a test of each row.
func (f *File) handedOver() []Code {
	var uses []Code
	c := f.Code
	for i, token := range c {
		if token.Kind != testsource.Word || !f.TableCalls.Has(token.Text) || !c.Is(i-1, ".") && !c.Is(i-1, "@") && !c.Is(i-1, "->") {
			continue
		}
		open := i + 1
		if c.Is(open, "<") {
			open += c.From(open).Index(">") + 1
		}
		if c.At(open).Kind == testsource.String {
			uses = append(uses, c[open:open+1])
		}
		for _, argument := range c.Arguments(open) {
			label := ""
			if argument.Is(1, "=") {
				label, argument = argument[0].Text, argument[2:]
			}
			isColumns := len(c.Arguments(open)) > 1 && label == "" && argument.At(0).Offset == c[open+1].Offset
			if !isColumns && label != "ids" && label != "indirect" {
				uses = append(uses, argument)
			}
		}
	}
	return uses
}

// provided returns the lists that the helpers return which a test's attribute names as its source of cases.
func (f *File) provided() []Code {
	var uses []Code
	for _, helper := range f.Helpers {
		if at := slices.IndexFunc(helper.Code, func(token testsource.Piece) bool { return token.Text == "return" }); at >= 0 && f.Provides != nil && f.Provides(helper.Code) {
			uses = append(uses, helper.Code.Cut(at+1, helper.Code.StatementEnd(at)))
		}
	}
	return uses
}

// readMarkedRows makes a table of the rows of each body that stand alone, such as attributes.
func (f *File) readMarkedRows() {
	if f.Row == nil {
		return
	}
	for _, b := range f.Bodies() {
		var table Table
		for i := range b.Code {
			if row := f.Row(b.Code, i); len(row) > 0 {
				table.Rows = append(table.Rows, row)
			}
		}
		if len(table.Rows) > 0 {
			f.addTable(table)
		}
	}
}
