package difflint

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
)

// tokens is a stretch of code without its comments.
type tokens []testsource.Token

func lex(language testsource.Language, src []byte) tokens {
	return slices.DeleteFunc(testsource.Lex(language, src), func(t testsource.Token) bool { return t.Kind == testsource.Comment })
}

// text returns the token at i, or "" beyond either end.
func (ts tokens) text(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Text
}

// key is equal for code that differs only in layout and kind of quotes.
func (ts tokens) key() string {
	var key strings.Builder
	for _, token := range ts {
		if token.Kind == testsource.String {
			key.WriteByte('"')
		}
		key.WriteString(token.Value() + " ")
	}
	return key.String()
}

// String is the code on one line, as it was spaced.
func (ts tokens) String() string {
	var text strings.Builder
	for i, token := range ts {
		if i > 0 && token.Offset > ts[i-1].Offset+len(ts[i-1].Text) {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

// within returns the tokens that start on the span's lines.
func (ts tokens) within(span testsource.Span) tokens {
	byLine := func(t testsource.Token, line int) int { return t.Line - line }
	start, _ := slices.BinarySearchFunc(ts, span.Start, byLine)
	end, _ := slices.BinarySearchFunc(ts, span.End+1, byLine)
	return ts[start:max(start, end)]
}

func depthChange(token testsource.Token) int {
	switch token.Text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	default:
		return 0
	}
}

// find returns the position of the first token from start on, outside
// brackets, that stop accepts or that closes a bracket opened before start.
func (ts tokens) find(start int, stop func(i int) bool) int {
	depth := 0
	for i := start; i < len(ts); i++ {
		if depth == 0 && stop(i) {
			return i
		}
		if depth += depthChange(ts[i]); depth < 0 {
			return i
		}
	}
	return len(ts)
}

// closing returns the position of the bracket that closes the one at open.
func (ts tokens) closing(open int) int { return ts.find(open+1, func(int) bool { return false }) }

// statementEnd returns the position after the statement that holds start.
func (ts tokens) statementEnd(start int) int {
	return ts.find(start, func(i int) bool {
		continued := ts.text(i) == "." || slices.Contains([]string{`\`, ".", "=", "+", "&&", "||", "=="}, ts.text(i-1))
		return ts.text(i) == ";" || i > start && ts[i].Line > ts[i-1].EndLine() && !continued
	})
}

// split cuts the code at each separator outside brackets.
func (ts tokens) split(separators ...string) []tokens {
	var parts []tokens
	for start := 0; start < len(ts); {
		end := ts.find(start, func(i int) bool { return slices.Contains(separators, ts[i].Text) })
		parts = append(parts, ts[start:end])
		start = end + 1
	}
	return parts
}

// arguments returns the arguments of the call whose bracket is at open.
func (ts tokens) arguments(open int) []tokens {
	if ts.text(open) != "(" {
		return nil
	}
	return ts[open+1 : ts.closing(open)].split(",")
}

// calls returns the names of the functions that the code calls.
func (ts tokens) calls() []string {
	var names []string
	for i, token := range ts {
		if token.Kind == testsource.Word && ts.text(i+1) == "(" && !slices.Contains([]string{"def", "func", "function"}, ts.text(i-1)) {
			names = append(names, token.Text)
		}
	}
	return names
}
