package testbody

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// block is a stretch of code with the head that says when it runs.
type block struct {
	kind       blockKind
	head, body Code
	children   []*block
	// branches are the blocks of one statement, itself included: if and else, try and catch.
	branches *[]*block
}

type blockKind uint8

const (
	// plain is a function, a class or a literal.
	plain blockKind = iota
	// arguments are in round or square brackets.
	arguments
	branch
	loop
	attempt
	handler
	// scope only runs its body: with, finally.
	scope
)

var keywords = map[blockKind]words.List{
	branch:  "if else elif elsif elseif unless switch match case when select guard",
	loop:    "for foreach while until",
	attempt: "try begin",
	handler: "catch except rescue",
	scope:   "with finally ensure using",
}

const (
	// following keywords go on with the statement before them.
	following words.List = "else elif elsif elseif catch except rescue finally ensure"
	// continuing tokens leave a line unfinished.
	continuing words.List = `\ . , ( [ = := + && || == != => -> ?`
)

func kindOf(keyword string) blockKind {
	for kind, names := range keywords {
		if names.Has(keyword) {
			return kind
		}
	}
	return plain
}

// outline finds the blocks of a file.
func outline(c Code, indented bool) *block {
	root := &block{body: c}
	if indented {
		root.readIndented(c, 0)
	} else {
		root.readBraced(c, 0)
	}
	return root
}

func (b *block) add(kind blockKind, head, body Code) *block {
	child := &block{kind: kind, head: head, body: body, branches: new([]*block)}
	if following.Has(head.At(0).Text) && len(b.children) > 0 {
		child.branches = b.children[len(b.children)-1].branches
	}
	*child.branches = append(*child.branches, child)
	b.children = append(b.children, child)
	return child
}

func (b *block) readBraced(c Code, depth int) {
	start := 0
	for i := 0; i < len(c) && depth < testsource.MaxNesting; {
		if endsStatement(c, i) {
			start = i
		}
		if open, end, ok := controlled(c, i); ok {
			body := c.Cut(open, end)
			if c.Is(open, "{") {
				body = c.Inside(open)
			}
			b.add(kindOf(c[i].Text), c[i:open], body).readBraced(body, depth+1)
			i, start = end, end
			continue
		}
		switch body := c.Inside(i); {
		case c.Is(i, "{"):
			b.add(plain, c[start:i], body).readBraced(body, depth+1)
		case len(body) > 0:
			b.add(arguments, c[start:i], body).readBraced(body, depth+1)
		}
		i = c.After(i)
	}
}

// endsStatement reports whether a statement, or an item of a list, ends before i.
func endsStatement(c Code, i int) bool {
	previous := c.At(i - 1)
	goesOn := continuing.Has(previous.Text) || words.List("{ . throws").Has(c[i].Text)
	return previous.Text == ";" || previous.Text == "," || previous.EndLine() < c[i].Line && !goesOn
}

// controlled returns where the body of a keyword at i opens and where it ends.
func controlled(c Code, i int) (open, end int, ok bool) {
	if c[i].Kind != testsource.Word || kindOf(c[i].Text) == plain || c.Is(i, "case") || c.Is(i-1, ".") || c.Is(i-1, "->") || c.Is(i+1, ":") {
		return 0, 0, false
	}
	open = i + 1
	if c.Is(i, "else", "if") || c.Is(i, "for", "await") {
		open++
	}
	if c.Is(open, "(") {
		open = c.After(open)
	}
	takesStatement := words.List("if else for foreach while").Has(c[i].Text) && (c.Is(open-1, ")") || c.Is(open-1, "else")) && !c.Is(open, "in")
	switch {
	case c.Is(open, "{"):
		return open, c.After(open), true
	case takesStatement && c.At(open).Kind == testsource.Word:
		end = c.StatementEnd(open)
		return open, end, end > open
	}
	// The head has no brackets of its own, and may hold a literal in braces.
	for ; open < len(c) && (c[open].Line == c[open-1].EndLine() || continuing.Has(c[open-1].Text)); open = c.After(open) {
		end = c.After(open)
		isLiteral := c.At(end).Line == c.At(end-1).Line && words.List("{ ; . ) != == && ||").Has(c.At(end).Text) && c.At(end+1).Line == c.At(end).Line
		if c.Is(open, "{") && !isLiteral && !c.Is(end, "{") {
			return open, end, true
		}
	}
	return 0, 0, false
}

func (b *block) readIndented(c Code, depth int) {
	for start := 0; start < len(c) && depth < testsource.MaxNesting; {
		headEnd := lineEnd(c, start)
		end := headEnd
		for end < len(c) && c[end].Column > c[start].Column {
			end = lineEnd(c, end)
		}
		head, body := c[start:headEnd], c[headEnd:end]
		if head.Is(0, "async") && len(head) > 1 {
			head = head[1:]
		}
		kind := kindOf(head[0].Text)
		if head.Index("each", "each_with_index", "each_pair", "times") > 0 {
			kind = loop
		}
		modifier, colon := head.Index("if", "unless"), head.Index(":", "then")
		switch {
		case len(body) > 0 || kind == handler && colon < 0:
			b.add(kind, head, body).readIndented(body, depth+1)
		case colon > 0 && (kind != plain || head.Is(0, "def")):
			b.add(kind, head[:colon], head[colon+1:])
		case modifier > 0 && head.Index("else") < 0:
			b.add(branch, head[modifier:], head[:modifier])
		}
		start = end
	}
}

// lineEnd returns the index after the logical line that starts at i.
func lineEnd(c Code, i int) int {
	for i = c.After(i); i < len(c); i = c.After(i) {
		if c[i].Line > c[i-1].EndLine() && !continuing.Has(c[i-1].Text) && !c.Is(i, ".") {
			return i
		}
	}
	return len(c)
}

// around returns the blocks that hold a place, outermost first.
func (b *block) around(offset int) []*block {
	later, _ := slices.BinarySearchFunc(b.children, offset, func(child *block, offset int) int { return child.end() - offset })
	if later == len(b.children) || !holds(b.children[later].body, offset) {
		return nil
	}
	return append([]*block{b.children[later]}, b.children[later].around(offset)...)
}

// end is the place of the block's last token.
func (b *block) end() int {
	return max(b.head.At(len(b.head)-1).Offset, b.body.At(len(b.body)-1).Offset)
}

// innermost returns the smallest block that holds a place.
func (b *block) innermost(offset int) *block {
	if around := b.around(offset); len(around) > 0 {
		return around[len(around)-1]
	}
	return b
}

// isInHead reports whether a place lies in the head of an if, a loop or a try, as one in a callback there does.
func (b *block) isInHead(offset int) bool {
	return slices.ContainsFunc(b.innermost(offset).children, func(child *block) bool {
		return child.kind != plain && child.kind != arguments && holds(child.head, offset)
	})
}

// openedBy returns the body of the statement, such as "with", whose head holds a place.
func (b *block) openedBy(offset int) Code {
	for _, child := range b.innermost(offset).children {
		if child.kind != arguments && holds(child.head, offset) {
			return child.body
		}
	}
	return nil
}

// functionName returns the name of the function whose body this is, or "".
func (b *block) functionName(declares string) string {
	head := b.head
	if b.kind != plain || len(b.body) == 0 || head.Index("class", "new", "struct", "interface", "impl") >= 0 {
		return ""
	}
	if equals := head.Index("="); equals > 0 {
		if head.From(equals).Index("=>", "function") < 0 {
			return ""
		}
		return head[equals-1].Text
	}
	if at := head.Index(declares, "fun", "def"); at >= 0 && head.At(at+1).Kind == testsource.Word {
		return head[at+1].Text
	}
	// A type or a modifier stands before a method's name, and nothing before that of a call.
	for i := head.After(0); i < len(head); i = head.After(i) {
		if head[i].Kind == testsource.Word && head.Is(i+1, "(") && !words.List("@ . async func function").Has(head[i-1].Text) && head[i].Text != declares {
			return head[i].Text
		}
	}
	return ""
}
