package prtemplate

import (
	"regexp"
	"strings"
	"sync"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	fieldHint = lazyre.New(`^(.+?)\s*[(\[]([^)\]]*)[)\]]$`)
	separator = lazyre.New(`^\s*(?:[:：=?→—–]+|->|--?(?:\s|$))\s*`)
	// sentenceGap is where a second field may start on the line of a first.
	sentenceGap = lazyre.New(`[.;,]\s+|\s[|·•]\s+`)
)

// splitHint takes "Reproduced on (sandbox/CI)" apart.
func splitHint(field string) (name, hint string) {
	name = strings.TrimRight(strings.Join(strings.Fields(field), " "), ":? ")
	if match := fieldHint.FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	return name, ""
}

// labels holds one pattern for each field.
type labels []lazyre.Regexp

func newLabels(fields []string) labels {
	patterns := make(labels, len(fields))
	for i, field := range fields {
		pattern, _ := labelPatterns.LoadOrStore(field, labelPattern(field))
		patterns[i] = pattern.(lazyre.Regexp)
	}
	return patterns
}

// labelPatterns keeps each field's pattern, since a check reads the description several times.
var labelPatterns sync.Map

func labelPattern(field string) lazyre.Regexp {
	const (
		// Emoji, bullets and numbers may come before a label.
		ornament = `(?:[^\pL\pN"'“` + "`" + `>]|\d+[.)]|:\w+:|\[[xX]\])*`
		anyHint  = `(?:\s*[(\[][^)\]]*[)\]])?`
	)
	name, _ := splitHint(strings.ToValidUTF8(field, ""))
	words := strings.ReplaceAll(regexp.QuoteMeta(name), " ", `[\s_-]+`) + "s?" + anyHint
	return lazyre.New(`(?i)^` + ornament + `(?:` + words + "|`" + words + ":?`" + anyHint + `)\**`)
}

// match returns the field whose label starts the line, and the rest of the
// line. A label stands alone, is emphasised, or ends in a colon or a dash.
func (l labels) match(line prose.Line) (field int, rest string, ok bool) {
	longest := 0
	for i, pattern := range l {
		label := pattern.FindString(line.Text)
		if len(label) <= longest {
			continue
		}
		after := line.Text[len(label):]
		gap := separator.FindString(after)
		switch {
		case gap != "":
		case line.Lead > len(label) && line.Text[len(label):line.Lead] == ".":
			gap = "."
		case after == "", strings.HasSuffix(label, ":`"):
		case line.Lead > 0 && line.Lead <= len(label) && after[0] == ' ':
		default:
			continue
		}
		longest, field, rest, ok = len(label), i, strings.TrimSpace(strings.TrimPrefix(after[len(gap):], "**")), true
	}
	return field, rest, ok
}

// cutNext splits a value where the label of another field follows it on the same line.
func (l labels) cutNext(value string) (own, next string) {
	const longestLabel = 200
	ticks, at := 0, 0
	for _, gap := range sentenceGap.FindAllStringIndex(value, -1) {
		ticks, at = ticks+strings.Count(value[at:gap[0]], "`"), gap[0]
		ahead := value[gap[1]:min(len(value), gap[1]+longestLabel)]
		if _, rest, ok := l.match(prose.Line{Text: ahead}); ok && rest != "" && ticks%2 == 0 {
			return value[:gap[0]], value[gap[1]:]
		}
	}
	return value, ""
}
