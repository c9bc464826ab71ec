package render

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	// escapeProse also breaks what GitHub would turn into a link or a mention.
	escapeProse = strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "$", `\$`, "`", "\\`",
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", "&#124;", "://", "\u200b://", "www.", "www\u200b.", "@", "@\u200b", "#", "#\u200b",
	)
	// shorthand matches the rest of that: an emoji such as ":tada:", and a reference such as "GH-12".
	shorthand      = lazyre.New(`:[\w+:-]*[\w+-]:|(?i:GH-\d)`)
	breakShorthand = strings.NewReplacer(":", ":\u200b", "-", "-\u200b")
	escapeURL      = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", "\n", "", `\`, "%5C", "`", "%60")
	backticks      = lazyre.New("`+")
)

// prose turns one line of a message into Markdown: what stands between
// backticks is code, and the rest is literal.
func prose(line string) string {
	parts := strings.Split(line, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = code(part)
		} else {
			parts[i] = literal(part)
		}
		// Two code spans that touch would read as one longer delimiter.
		if part == "" && i%2 == 0 && i > 0 && i < len(parts)-1 {
			parts[i] = " "
		}
	}
	return strings.Join(parts, "")
}

// literal is text that shows as it is written.
func literal(text string) string {
	return escapeProse.Replace(shorthand.ReplaceAllStringFunc(text, breakShorthand.Replace))
}

// code is a code span that the line cannot end early.
func code(line string) string {
	if strings.TrimSpace(line) == "" {
		return " "
	}
	if !strings.Contains(line, "`") {
		return "`" + line + "`"
	}
	fence := fenceFor(line, 1)
	return fence + " " + line + " " + fence
}

// fenced is a code block that the text cannot end early.
func fenced(text, language string) string {
	text = strings.Trim(Inert(text), "\n")
	fence := fenceFor(text, 3)
	return fence + language + "\n" + text + "\n" + fence
}

func fenceFor(text string, shortest int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

// link leaves out a target that is not a web address.
func link(label, url string) string {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return label
	}
	return "[" + cmp.Or(label, "link") + "](" + escapeURL.Replace(url) + ")"
}

// row is a table row. A '|' ends a cell even inside a code span, unless escaped.
func row(cells []string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(escaped, " | ") + " |"
}

func fold(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n\n</details>"
}

// indent puts a prefix before every line that is not empty.
func indent(text, prefix string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = prefix + line
		}
	}
	return strings.Join(lines, "\n")
}
