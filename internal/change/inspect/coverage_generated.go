package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

// generatedNote is a comment by which a tool marks its output.
var generatedNote = lazyre.New(`(?im)^\W*(?:.*@generated\b|<auto-?generated|.*\bgenerated\b.*\bdo not (?:edit|modify)|` +
	`(?:this (?:file|code) (?:is|was|has been) )(?:auto-?|automatically )generated|auto-?generated (?:by|from|file))`)

// saysGenerated looks at the first lines.
func (s *codeSource) saysGenerated() bool {
	const headerSize = 1500
	return generatedNote.Match(s.text[:min(len(s.text), headerSize)])
}

// attributes holds the lines of a .gitattributes.
type attributes []string

// isMarkedGenerated goes by the file's folder, and by the mark that GitHub folds a file's diff for.
func (in *coverageInspector) isMarkedGenerated(ctx context.Context, file string) (bool, error) {
	if in.attributes == nil {
		data, err := in.read(ctx, in.trees.Head, ".gitattributes")
		if err != nil {
			return false, err
		}
		in.attributes = new(attributes(strings.Split(string(data), "\n")))
	}
	return slash.Under(file, "generated __generated__") || in.attributes.generated(file), nil
}

func (a attributes) generated(file string) bool {
	for _, line := range slices.Backward(a) {
		fields := strings.Fields(line)
		at := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, "linguist-generated") })
		if at < 1 {
			continue
		}
		pattern := fields[0]
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		// A broken pattern matches nothing.
		if matched, _ := doublestar.Match(strings.TrimPrefix(pattern, "/"), file); matched {
			return fields[at] == "linguist-generated" || fields[at] == "linguist-generated=true"
		}
	}
	return false
}
