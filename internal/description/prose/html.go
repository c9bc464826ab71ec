package prose

import (
	"html"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	// htmlToken matches a comment, closed or not, or a tag.
	htmlToken = lazyre.New(`(?s)<!--.*?(?:-->|$)|</?[A-Za-z][^<>]*>`)
	tagStart  = lazyre.New(`^<(/?)([A-Za-z][A-Za-z0-9]*)(?:\s*/?>|\s+(?:open\b|[\w-]+\s*=))`)
	// knownTag matches the tags that GitHub renders. Anything else in angle
	// brackets is text: a placeholder, or a type such as List<T>.
	knownTag = lazyre.New(`^(?:a|b|blockquote|br|code|dd|del|details|div|dl|dt|em|h[1-6]|hr|i|img|ins|kbd|li|` +
		`ol|p|picture|pre|s|samp|source|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul)$`)
)

func tagName(tag string) (name string, closing bool) {
	match := tagStart.FindStringSubmatch(tag)
	if match == nil {
		return "", false
	}
	return strings.ToLower(match[2]), match[1] == "/"
}

// htmlState is what stays open from one HTML block to the next.
type htmlState struct {
	// hidden counts the open <blockquote> elements.
	hidden int
	inPre  bool
	inRow  bool
	// rows and cells count what the current table has so far.
	rows, cells int
}

// toMarkdown rewrites an HTML block as the Markdown of the same structure.
func (s *htmlState) toMarkdown(raw string) string {
	var out strings.Builder
	at := 0
	for _, span := range htmlToken.FindAllStringIndex(raw, -1) {
		out.WriteString(s.text(raw[at:span[0]]))
		out.WriteString(s.token(raw[span[0]:span[1]]))
		at = span[1]
	}
	out.WriteString(s.text(raw[at:]))
	return out.String()
}

var indentation = lazyre.New(`\n[ \t]+`)

func (s *htmlState) text(text string) string {
	switch {
	case s.hidden > 0, s.rows > 0 && (!s.inRow || s.cells == 0) && strings.TrimSpace(text) == "":
		return ""
	case s.inPre:
		return html.UnescapeString(text)
	case s.inRow:
		return strings.NewReplacer("\n", " ", "|", `\|`).Replace(text)
	default:
		return indentation.ReplaceAllString(text, "\n")
	}
}

func (s *htmlState) token(token string) string {
	name, closing := tagName(token)
	switch {
	case strings.HasPrefix(token, "<!--"):
		return ""
	case name == "blockquote" && closing:
		s.hidden = max(s.hidden-1, 0)
		return "\n\n"
	case name == "blockquote":
		s.hidden++
		return ""
	case s.hidden > 0, s.inPre && name != "pre":
		return ""
	case !knownTag.MatchString(name):
		return `\` + token
	default:
		return s.structure(name, closing)
	}
}

func (s *htmlState) structure(name string, closing bool) string {
	either := func(opens, closes string) string {
		if closing {
			return closes
		}
		return opens
	}
	switch name {
	case "table", "tr", "td", "th":
		return s.table(name, closing)
	case "pre":
		s.inPre = !closing
		return "\n~~~~~~\n"
	case "summary", "dt":
		return either("\n\n###### ", "\n\n")
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return either("\n\n"+strings.Repeat("#", int(name[1]-'0'))+" ", "\n\n")
	case "details":
		return either("\n\n", "\n\n***\n\n")
	case "hr":
		return "\n\n***\n\n"
	case "li":
		return either("\n- ", "")
	case "code", "kbd", "tt":
		return "`"
	case "b", "strong":
		return "**"
	case "del", "s", "strike":
		return "~~"
	case "br", "p", "div", "ul", "ol", "dd":
		return s.text("\n")
	default:
		return ""
	}
}

func (s *htmlState) table(name string, closing bool) string {
	switch {
	case name == "table":
		s.rows, s.inRow = 0, false
		return "\n\n"
	case name == "tr" && !closing:
		s.rows, s.cells, s.inRow = s.rows+1, 0, true
	case name == "tr":
		s.inRow = false
		if s.rows == 1 {
			return "|\n" + strings.Repeat("|-", s.cells) + "|\n"
		}
		return "|\n"
	case !closing:
		s.cells++
		return "|"
	}
	return ""
}
