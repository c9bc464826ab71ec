package testbody

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const (
	unimportant words.List = `( ) , ; \ await`
	nothings    words.List = "null nil None undefined NULL nullptr"
	declaring   words.List = "const let var val"
)

// plainConstant gives the constants of all languages one spelling.
func plainConstant(word string) string {
	switch {
	case nothings.Has(word):
		return "null"
	case word == "True" || word == "False":
		return strings.ToLower(word)
	default:
		return word
	}
}

func constant(word string) Code {
	return Code{{Token: testsource.Token{Kind: testsource.Word, Text: word}}}
}

func isConstant(c Code, word string) bool { return len(c) == 1 && plainConstant(c[0].Text) == word }

func isLiteral(token testsource.Piece) bool {
	if token.Kind == testsource.Word {
		return words.List("true false null").Has(plainConstant(token.Text))
	}
	return token.Kind != testsource.Punct
}

// IsWrittenOut reports whether the code is a value that depends on nothing: literals, and lists and maps of them.
func IsWrittenOut(c Code) bool {
	for i, token := range c {
		if token.Kind == testsource.Word && !isLiteral(token) && !c.Is(i+1, ":") {
			return false
		}
	}
	return len(c) > 0
}

// IsEmpty reports whether the value is nothing, zero, false or an empty text or collection.
func IsEmpty(c Code) bool {
	return len(c) > 0 && !slices.ContainsFunc(c, func(token testsource.Piece) bool {
		return token.Kind != testsource.Punct && token.Value() != "" && !words.List("null false 0 empty").Has(plainConstant(token.Text))
	})
}

// Literals returns the texts, numbers and constants in some code. The names of fields are left out.
func Literals(c Code) []string {
	var found []string
	for i, token := range c {
		switch {
		case !isLiteral(token):
		case token.Kind == testsource.Number && c.Is(i-1, "-"):
			found = append(found, "-"+strings.ReplaceAll(token.Text, "_", ""))
		case token.Kind == testsource.Number:
			found = append(found, strings.ReplaceAll(token.Text, "_", ""))
		default:
			found = append(found, plainConstant(strings.Join(strings.Fields(token.Value()), " ")))
		}
	}
	return found
}

// Values is Literals without the keys of maps.
func Values(c Code) []string {
	var kept Code
	for i, token := range c {
		if !c.Is(i+1, ":") && !c.Is(i+1, "=>") {
			kept = append(kept, token)
		}
	}
	return Literals(kept)
}

// NamedValues returns the names in some code that stand for a value, such as a member of an enumeration.
func NamedValues(c Code) []string {
	var found []string
	for i, token := range c {
		isLast := !words.List("( { [ . :: : = <").Has(c.At(i+1).Text) || c.Is(i+1, ".", "class") || c.Is(i+1, "::", "class")
		if token.Kind == testsource.Word && !isLiteral(token) && isLast && unicode.IsUpper(rune(token.Text[0])) {
			found = append(found, token.Text)
		}
	}
	return found
}

// Number reads a number as any language writes it.
func Number(c Code) (float64, bool) {
	text := strings.NewReplacer("_", "", " ", "").Replace(c.Brief())
	n, err := strconv.ParseFloat(strings.TrimRight(text, "fFdDmMlL"), 64)
	return n, err == nil && slices.ContainsFunc(c, func(token testsource.Piece) bool { return token.Kind == testsource.Number })
}

// assignments returns the values that each name is given, in order.
func assignments(c Code) map[string][]Code {
	all := map[string][]Code{}
	for i, token := range c {
		previous := c.At(i - 1)
		isPart := words.List(". , (").Has(previous.Text) || previous.Text == ":" && previous.Line == token.Line
		if token.Kind != testsource.Word || isPart {
			continue
		}
		names, equals := assigned(c, i)
		if !c.Is(equals, "=") && !c.Is(equals, ":=") {
			continue
		}
		values := c.Cut(equals+1, c.StatementEnd(equals)).Split(",")
		for n, name := range names[:min(len(names), len(values))] {
			if len(values[n]) > 0 {
				all[name] = append(all[name], values[n])
			}
		}
	}
	return all
}

func (f *File) findShared() {
	f.shared = map[string][]Code{}
	for name, values := range f.assignments {
		f.shared[name] = list.Filter(values, func(value Code) bool { return f.bodyAt(value[0].Line) == nil })
	}
}

// sharedAt returns the value that a name is given outside every body: its only one, or else the only one in the nearest block around it.
func (f *File) sharedAt(name testsource.Piece) Code {
	values := f.shared[name.Text]
	for _, b := range f.root.around(name.Offset) {
		if inside := list.Filter(values, func(value Code) bool { return holds(b.body, value[0].Offset) }); len(inside) > 0 {
			values = inside
		}
	}
	if len(values) != 1 {
		return nil
	}
	return values[0]
}

// assigned returns the names from i on that may be given values, and the index after them and their type.
func assigned(c Code, i int) (names []string, end int) {
	const longestType = 12
	if mayHaveType := declaring.Has(c.At(i-1).Text) || c[i].Column == 0; c.Is(i+1, ":") && mayHaveType {
		return []string{c[i].Text}, i + c.Cut(i, i+longestType).Index("=")
	}
	for names = []string{c[i].Text}; c.Is(i+1, ",") && c.At(i+2).Kind == testsource.Word; i += 2 {
		names = append(names, c[i+2].Text)
	}
	return names, i + 1
}

// resolve replaces a variable by its value, also where that is another variable.
func (f *File) resolve(c Code, in *Body) Code { return f.valueOf(f.valueOf(c, in), in) }

// valueOf returns the value that the body last gave a variable, or else the file. Other code stays as it is.
func (f *File) valueOf(c Code, in *Body) Code {
	if len(c) != 1 || c[0].Kind != testsource.Word {
		return c
	}
	values := f.assignments[c[0].Text]
	earlier, _ := slices.BinarySearchFunc(values, c[0].Offset, func(value Code, offset int) int { return value[0].Offset - offset })
	for _, value := range slices.Backward(values[:earlier]) {
		if in == nil || !holds(in.Code, value[0].Offset) {
			break
		}
		if !holds(value, c[0].Offset) {
			return value
		}
	}
	if value := f.sharedAt(c[0]); len(value) > 0 {
		return value
	}
	if fixture := f.Helper(c[0].Text); fixture != nil {
		if value := fixture.Code.From(fixture.Code.Index("return") + 1); IsWrittenOut(value) {
			return value
		}
	}
	return c
}

var expectedName = lazyre.New(`(?i)want|expect|^exp$|approx`)

// looksExpected ranks how much a value looks like what is expected, and not like what was got.
func looksExpected(c Code) int {
	switch {
	case IsWrittenOut(c):
		return 4
	case slices.ContainsFunc(c, func(token testsource.Piece) bool {
		return token.Kind == testsource.Word && expectedName.MatchString(token.Text)
	}):
		return 3
	case c.Is(0, "[") || c.Is(0, "{") || c.Is(0, "new") || c.Is(0, "&") || c.At(0).Kind == testsource.Number:
		return 2
	case len(NamedValues(c)) == 1 && len(c) <= 3 && !c.Is(1, "."), len(c) > 0 && unicode.IsUpper(rune(c[0].Text[0])) && !c.Is(len(c)-1, ")"):
		return 1
	default:
		return 0
	}
}
