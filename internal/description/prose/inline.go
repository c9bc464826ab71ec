package prose

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Link matches a link in a Line's text. Its groups are the label and the URL.
var Link = lazyre.New(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^\s()]*)\)`)

// Unlink replaces each link with its label.
func Unlink(text string) string { return Link.ReplaceAllString(text, "$1") }

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20")

type inlineWriter struct {
	source []byte
	lines  []Line
	text   []byte
	lead   int
	// struck is set between <del> and </del>.
	struck bool
}

func inlineLines(parent ast.Node, source []byte) []Line {
	w := inlineWriter{source: source}
	w.children(parent)
	w.endLine()
	return w.lines
}

func (w *inlineWriter) write(text string) {
	if w.struck {
		return
	}
	if len(w.text) == 0 {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	w.text = append(w.text, text...)
}

func (w *inlineWriter) endLine() {
	if text := strings.TrimSpace(string(w.text)); text != "" {
		w.lines = append(w.lines, Line{Text: text, Lead: min(w.lead, len(text))})
	}
	w.text, w.lead = w.text[:0], 0
}

func (w *inlineWriter) endEmphasis() {
	if w.lead == 0 {
		w.lead = len(w.text)
	}
}

func (w *inlineWriter) children(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			value := util.UnescapePunctuations(node.Value(w.source))
			w.write(string(util.ResolveEntityNames(util.ResolveNumericReferences(value))))
			if node.SoftLineBreak() || node.HardLineBreak() {
				w.endLine()
			}
		case *ast.CodeSpan:
			w.codeSpan(node)
		case *ast.Emphasis:
			w.emphasis(node)
		case *ast.Link:
			w.write("[")
			w.children(node)
			w.write("](" + urlEscaper.Replace(string(node.Destination)) + ")")
		case *ast.AutoLink:
			w.write(string(node.URL(w.source)))
		case *ast.RawHTML:
			w.tag(string(node.Segments.Value(w.source)))
		case *ast.Image, *gfm.Strikethrough:
		default:
			w.children(node)
		}
	}
}

func (w *inlineWriter) codeSpan(span *ast.CodeSpan) {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if part, ok := child.(*ast.Text); ok {
			code = append(code, part.Value(w.source)...)
		}
	}
	w.write("`" + strings.NewReplacer("\n", " ", "`", "'").Replace(string(code)) + "`")
}

// emphasis keeps the underscores of a path such as src/__tests__/a.js, which
// Markdown takes for bold.
func (w *inlineWriter) emphasis(node *ast.Emphasis) {
	marks := strings.Repeat("_", node.Level)
	if word, ok := node.FirstChild().(*ast.Text); ok && node.ChildCount() == 1 {
		before, after := w.source[:word.Segment.Start], w.source[word.Segment.Stop:]
		if bytes.HasSuffix(before, []byte("/"+marks)) || bytes.HasPrefix(after, []byte(marks+"/")) {
			w.write(marks + string(word.Value(w.source)) + marks)
			return
		}
	}
	w.children(node)
	w.endEmphasis()
}

func (w *inlineWriter) tag(raw string) {
	if strings.HasPrefix(raw, "<!") {
		return
	}
	switch name, closing := tagName(raw); name {
	case "br", "li", "p":
		w.endLine()
	case "code", "kbd", "tt":
		w.write("`")
	case "b", "strong", "em", "i":
		if closing {
			w.endEmphasis()
		}
	case "del", "s", "strike":
		w.struck = !closing
	default:
		if !knownTag.MatchString(name) {
			w.write(strings.ReplaceAll(raw, "\n", " "))
		}
	}
}
