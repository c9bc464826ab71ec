package difflint

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// sourcePatch is what a change does to the code that is not tests.
type sourcePatch struct {
	// introduced holds the distinctive literals that new code returns or assigns.
	introduced map[string]bool
	// retired holds the names and strings that are only on removed lines.
	retired map[string]bool
	// partial is set when some of the change is not shown, so that anything may have moved there.
	partial bool
}

// handsOnLiteral matches a line that returns or assigns something, other than an error.
var (
	handsOnLiteral = lazyre.New(`\breturn\b|=>|^\s*(export\s+)?(const|let|var)?\s*\w+\s*(:\s*\w+\s*|\w+\s*)?:?=[^=]`)
	aboutErrors    = lazyre.New(`(?i)err|exception|raise|throw|warn|version`)
)

func summarize(c change.Change) sourcePatch {
	patch := sourcePatch{introduced: map[string]bool{}, retired: map[string]bool{}, partial: c.Truncated}
	old, kept := map[string]bool{}, map[string]bool{}
	for _, file := range c.Files {
		if !isSource(file.Path) {
			continue
		}
		language := catalog.LanguageOf(file.Path)
		hunks, err := change.ParsePatch(file.Patch)
		patch.partial = patch.partial || err != nil
		for _, hunk := range hunks {
			for _, line := range hunk.Lines {
				patch.addLine(line, language.Grammar.Code([]byte(line.Text)), old, kept)
			}
		}
	}
	for value := range old {
		delete(patch.introduced, value)
		if !kept[value] {
			patch.retired[value] = true
		}
	}
	return patch
}

func (p sourcePatch) addLine(line change.Line, code testsource.Code, old, kept map[string]bool) {
	for i, token := range code {
		if token.Kind == testsource.Punct {
			continue
		}
		if line.Kind != change.Addition {
			old[token.Value()] = true
		}
		if line.Kind != change.Deletion {
			kept[token.Value()] = true
		}
		whole := i == len(code)-1 || code.Is(i+1, ";") || code.Is(i+1, "}")
		if line.Kind == change.Addition && whole && isDistinctive(token.Token) && handsOnLiteral.MatchString(line.Text) &&
			!aboutErrors.MatchString(code[:i].String()) {
			p.introduced[token.Value()] = true
		}
	}
}

// mentionsRetired reports whether the code uses something that the change took out of the source.
func (p sourcePatch) mentionsRetired(code testsource.Code) bool {
	for _, token := range code {
		if len(token.Text) > 3 && p.retired[token.Value()] && !commonWord.MatchString(token.Text) {
			return true
		}
	}
	return false
}

func isSource(file string) bool {
	return catalog.LanguageOf(file) != tool.Unknown && !catalog.IsTestFile(file) && !catalog.IsSupport(file)
}

// hunksOf returns none for a patch that is cut short.
func hunksOf(file change.File) []change.Hunk {
	hunks, _ := change.ParsePatch(file.Patch)
	return hunks
}

var commonWord = lazyre.New(`^(self|this|true|false|True|False|None|null|const|func|function|return|assert|await|async|with|else|range|string|error)$`)

// The least that a literal holds before two people are unlikely to write it alike by chance.
const (
	distinctiveLength = 12
	distinctiveDigits = 4
)

func isDistinctive(token testsource.Token) bool {
	switch token.Kind {
	case testsource.String:
		return len(token.Value()) >= distinctiveLength
	case testsource.Number:
		digits := strings.NewReplacer("_", "", ".", "").Replace(token.Text)
		n, err := strconv.ParseUint(digits, 10, 64)
		nearPowerOfTwo := bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1
		return err == nil && !nearPowerOfTwo && len(strings.Trim(digits, "0")) >= distinctiveDigits
	default:
		return false
	}
}
