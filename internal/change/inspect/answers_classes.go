package inspect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var suiteAndTest = lazyre.New(`^(?:[A-Z]\w*[./])*([A-Z]\w*)[./](test\w+|[A-Z]\w*[a-z]\w*)$`)

// bySuite takes "Calc.Adds" and "StoreTests/testInserts" for a test whose suite has no file of its own.
func bySuite(ref prtemplate.Reference) prtemplate.Reference {
	if names := suiteAndTest.FindStringSubmatch(ref.Path); names != nil && len(ref.Test) == 0 && !catalog.IsSource(ref.Path) {
		ref.Path, ref.Test = "", names[1:]
	}
	return ref
}

// byClass finds the test file that is named after a class in the reference, as CartTests.cs
// is in "Shop.Tests.CartTests.Adds" and cart_test.rb in "CartTest". Else it returns ref.
func (t *answerTree) byClass(ref prtemplate.Reference) (prtemplate.Reference, bool) {
	if catalog.IsSource(ref.Path) {
		return ref, false
	}
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	parts := strings.FieldsFunc(ref.Path, func(r rune) bool { return r == '.' || r == '/' || r == '$' || r == '+' })
	for i, part := range slices.Backward(parts) {
		if !unicode.IsUpper([]rune(part)[0]) {
			continue
		}
		class := plain(part)
		// A dotted module names its file itself, and may hold a class of another file's name.
		files := list.Filter(t.paths, func(file string) bool {
			return plain(slash.Stem(file)) == class && catalog.IsTestFile(file) && !catalog.LanguageOf(file).Naming.Modules
		})
		if len(files) == 0 {
			continue
		}
		shared := func(file string) int {
			return len(list.Filter(parts[:i], func(folder string) bool { return strings.Contains(plain(file), plain(folder)) }))
		}
		best := slices.MaxFunc(files, func(a, b string) int {
			return cmp.Or(cmp.Compare(shared(a), shared(b)), cmp.Compare(t.nearness(a), t.nearness(b)))
		})
		ref.Path, ref.Test = best, slices.Concat(parts[i+1:], ref.Test)
		return ref, true
	}
	return ref, false
}
