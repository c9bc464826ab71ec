package difflint

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// sourcePatch is what a change does to the code that is not tests.
type sourcePatch struct {
	// introduced holds the distinctive literals that new code returns or assigns.
	introduced map[string]bool
	// retired holds the names and strings that are only on removed lines.
	retired map[string]bool
	// removed holds the names whose declaration the change takes out, or deprecates.
	removed map[string]bool
	// partial is set when some of the change is not shown, so that anything may have moved there.
	partial bool
}

// handsOnLiteral matches a line that returns or assigns something, other than an error.
var (
	handsOnLiteral = lazyre.New(`\breturn\b|=>|^\s*(export\s+)?(const|let|var)?\s*\w+\s*(:\s*\w+\s*|\w+\s*)?:?=[^=]`)
	aboutErrors    = lazyre.New(`(?i)err|exception|raise|throw|warn|version`)
)

func summarize(c change.Change) sourcePatch {
	patch := sourcePatch{introduced: map[string]bool{}, retired: map[string]bool{}, removed: map[string]bool{}, partial: c.Truncated}
	old, kept, declared := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, file := range c.Files {
		if !isSource(file.Path) {
			continue
		}
		language := catalog.LanguageOf(file.Path)
		hunks, err := change.ParsePatch(file.Patch)
		patch.partial = patch.partial || err != nil
		for _, hunk := range hunks {
			deprecates := slices.ContainsFunc(hunk.Lines, func(line change.Line) bool {
				return line.Kind == change.Addition && strings.Contains(strings.ToLower(line.Text), "deprecat")
			})
			for _, line := range hunk.Lines {
				code := language.Grammar.Code([]byte(line.Text))
				patch.addLine(line, code, old, kept)
				for _, name := range declaredNames(code) {
					declared[name] += growthBy[line.Kind]
					patch.removed[name] = patch.removed[name] || deprecates
				}
			}
		}
	}
	for name, growth := range declared {
		patch.removed[name] = patch.removed[name] || growth < 0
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

var growthBy = map[change.LineKind]int{change.Addition: 1, change.Deletion: -1}

const (
	declaringWords words.List = "def fn fun func function class struct interface enum type const static module attr_reader attr_accessor"
	usingWords     words.List = "return raise throw new await if elif else for while in and or not assert yield case"
)

// declaredNames returns what a line of source seems to declare: a function with its parameters, a type, a field or a constant.
func declaredNames(line testsource.Code) (names []string) {
	if usingWords.Has(line.At(0).Text) {
		return nil
	}
	head := line.Cut(0, line.Find(0, func(i int) bool { return line.Is(i, "=") || line.Is(i, ":=") }))
	opensBody := words.List("{ :").Has(line.At(len(line)-1).Text) && len(head) == len(line) && line.Index(".") < 0
	isTyped := head.At(0).Kind == testsource.Word && head.At(1).Kind == testsource.Word
	if isCall := head.Index("(") >= 0 && head.Index(declaringWords.Fields()...) < 0 && !opensBody && !isTyped && !head.Is(1, ":"); isCall {
		return nil
	}
	for i, token := range head {
		if isKey := token.Kind == testsource.String && head.Is(i+1, ":"); isKey || token.Kind == testsource.Word && !head.Is(i+1, ".") {
			names = append(names, token.Value())
		}
	}
	return names
}

// mentionsRemoved reports whether the code uses something that the change took out of the source.
// A name that the source merely stops using does not count, since a fault may be just that.
func (p sourcePatch) mentionsRemoved(code testsource.Code) bool {
	for i, token := range code {
		isLocal := token.Kind == testsource.Word && unicode.IsLower(rune(token.Text[0])) && !code.Is(i-1, ".") && !code.Is(i-1, "->") &&
			!words.List("( = :").Has(code.At(i+1).Text)
		if p.removed[token.Value()] && !isLocal && !commonWord.MatchString(token.Text) {
			return true
		}
	}
	return false
}

// mentionsRetiredText reports whether the code holds a string that the change took out of the source.
// A case that is given up looks the same as one that broke, so its loss is shown but not warned of.
func (p sourcePatch) mentionsRetiredText(code testsource.Code) bool {
	return slices.ContainsFunc(code, func(token testsource.Piece) bool {
		return token.Kind == testsource.String && len(token.Value()) > 1 && p.retired[token.Value()]
	})
}

func isSource(file string) bool {
	return catalog.LanguageOf(file) != tool.Unknown && !catalog.IsTestFile(file) && !catalog.IsSupport(file)
}

var commonWord = lazyre.New(`^(self|this|true|false|True|False|None|null|const|func|function|return|assert|await|async|with|else|range|string|error)$`)

var mediaType = lazyre.New(`^(?:application|text|image|multipart)/`)

// The least that a literal holds before two people are unlikely to write it alike by chance.
const (
	distinctiveLength = 12
	distinctiveDigits = 4
)

func isDistinctive(token testsource.Token) bool {
	switch token.Kind {
	case testsource.String:
		return len(token.Value()) >= distinctiveLength && !mediaType.MatchString(token.Value())
	case testsource.Number:
		digits := strings.NewReplacer("_", "", ".", "").Replace(token.Text)
		n, err := strconv.ParseUint(digits, 10, 64)
		nearPowerOfTwo := bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1
		return err == nil && !nearPowerOfTwo && len(strings.Trim(digits, "0")) >= distinctiveDigits
	default:
		return false
	}
}
