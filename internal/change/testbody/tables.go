package testbody

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Table is a list of cases that tests go through.
type Table struct {
	// Name is that of its variable or of the function that provides it. It is empty for one that is written in place.
	Name string
	Line int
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
	var tables []Table
	for _, use := range slices.Concat(f.looped(f.root), f.handedOver(), f.provided(), f.namedAsCases()) {
		table := f.tableOf(use)
		switch i := slices.IndexFunc(tables, table.isSameAs); {
		case table.Line == 0:
		case i < 0:
			tables = append(tables, table)
		case len(table.Cut) > 0:
			tables[i].Cut = table.Cut
		}
	}
	for _, table := range tables {
		f.addTable(table)
	}
	f.readMarkedRows()
}

// OutsideTables returns the body's code without its rows.
func (b *Body) OutsideTables() Code {
	return list.Filter(b.Code, func(token testsource.Piece) bool {
		return !slices.ContainsFunc(b.Tables, func(t Table) bool { return t.holds(token.Offset) })
	})
}

func (t Table) holds(offset int) bool {
	if len(t.Rows) == 0 {
		return false
	}
	last := t.Rows[len(t.Rows)-1]
	return t.Rows[0][0].Offset <= offset && offset <= last[len(last)-1].Offset
}

func (t Table) isSameAs(other Table) bool {
	return t.Line == other.Line && slices.EqualFunc(t.Rows, other.Rows, func(a, b Code) bool { return a[0].Offset == b[0].Offset })
}

func (f *File) addTable(table Table) {
	line := table.Line
	if test := f.testAt[line]; test != nil {
		test.Tables = append(test.Tables, table)
		return
	}
	if helper := f.helperAt[line]; helper != nil {
		table.Name = helper.Name
	}
	f.Tables = append(f.Tables, table)
}

// tableOf reads a list that is written out, or a variable that holds one.
func (f *File) tableOf(use Code) Table {
	table := Table{Cut: f.passedOver(use)}
	if use.Is(0, "&") {
		use = use[1:]
	}
	if use.Is(0, "Object", ".") || use.Is(0, "enumerate", "(") {
		use = use.Inside(use.Index("("))
	}
	// A list may be a part of another, which may be a variable in its turn.
	for range maxAliases {
		if whole, isCut := wholeOf(use); isCut {
			table.Cut, use = use, whole
		}
		isVariable := use.At(0).Kind == testsource.Word && (len(use) == 1 || use.Is(1, ".") || use.Is(1, "["))
		if value := f.valueOf(use.Cut(0, 1), f.bodyAt(use.At(0).Line)); isVariable && len(value) > 1 {
			table.Name, use = use[0].Text, value
		}
	}
	if table.Rows = rowsOf(use); len(table.Rows) > 0 {
		table.Line = table.Rows[0][0].Line
	} else if len(use) == 2 && use.Is(0, "[", "]") && table.Name != "" {
		table.Line, table.Cut = use[0].Line, f.Code.Within(use.Span())
	}
	return table
}

// passedOver returns the condition under which a loop over this list goes on to the next row before it declares its test.
func (f *File) passedOver(use Code) Code {
	if len(use) == 0 || f.testAt[use[0].Line] != nil {
		return nil
	}
	for _, b := range f.root.innermost(use[0].Offset).children {
		if b.kind != loop || !holds(b.head, use[0].Offset) {
			continue
		}
		if i := slices.IndexFunc(b.children, func(inner *block) bool { return inner.kind == branch && inner.body.Is(0, "continue") }); i >= 0 {
			return slices.Concat(b.children[i].head, b.children[i].body)
		}
	}
	return nil
}

const maxAliases = 2

// wholeOf returns the list of which the code takes only some rows.
func wholeOf(c Code) (whole Code, isCut bool) {
	if inner := c.Inside(0); inner.Index("for") > 0 && inner.Index("if") > inner.Index("in") {
		return inner.Cut(inner.Index("in")+1, inner.Index("if")), true
	}
	next := c.After(0)
	isSlice := c.Is(next, "[") && c.Inside(next).Index(":", ".") >= 0
	return c.Cut(0, next), isSlice || c.Is(next, ".") && cutting.Has(c.At(next+1).Text)
}

var casesName = lazyre.New(`^(?i:\w*(?:tests|cases|scenarios|vectors)|tt|tcs)$`)

// namedAsCases returns the lists whose name says that they are tables, since a helper elsewhere may go through them.
func (f *File) namedAsCases() (uses []Code) {
	for i, token := range f.Code {
		isUse := words.List(", (").Has(f.Code.At(i-1).Text) && words.List(", )").Has(f.Code.At(i+1).Text)
		if isUse && casesName.MatchString(token.Text) {
			uses = append(uses, f.Code[i:i+1])
		}
	}
	return uses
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
	if len(rows) == 1 && rows[0].Is(0, "new") && rows[0].Index("{") > 0 {
		// The list only wraps an array.
		return rowsOf(rows[0].From(rows[0].Index("{")))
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
		inner := f.looped(b)
		uses = slices.Concat(uses, inner, f.givenTo(b, inner))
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

// givenTo returns the lists that the file passes to a function which goes through one of its parameters.
func (f *File) givenTo(function *block, looped []Code) (uses []Code) {
	name := function.functionName(f.Declares)
	parameters := function.head.Arguments(function.head.Index("("))
	n := slices.IndexFunc(parameters, func(parameter Code) bool {
		return slices.ContainsFunc(looped, func(use Code) bool { return slices.Contains(texts(use), parameter.At(0).Text) })
	})
	if name == "" || n < 0 {
		return nil
	}
	for i := range f.Code {
		if f.Code.Is(i, name, "(") && !holds(function.head, f.Code[i].Offset) {
			uses = append(uses, f.Code.Argument(i+1, n))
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
			table.Line = table.Rows[0][0].Line
			f.addTable(table)
		}
	}
}
