package testdiff

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// retirement is a name that the source no longer declares. To delete lines inside a function retires nothing.
type retirement struct {
	name, path string
	// whole is set for a function or a type, and not for a field, a constant or a parameter.
	whole bool
	// neighbours are the declarations of its file before the change.
	neighbours []testsource.Declaration
}

// mayLieBehind reports whether a test may have reached the removed code.
// One that does not name it has not if it calls into the same file, and nothing that it uses there led to that code.
func (r retirement) mayLieBehind(test Site) bool {
	used, leads := wordsIn(test.Code()), map[string]bool{r.name: true}
	for queue := []string{r.name}; r.whole && len(queue) > 0; queue = queue[1:] {
		for _, d := range r.neighbours {
			if !leads[d.Name] && slices.ContainsFunc(d.Code, func(token testsource.Piece) bool { return token.Text == queue[0] }) {
				leads[d.Name], queue = true, append(queue, d.Name)
			}
		}
	}
	called := list.Filter(r.neighbours, func(d testsource.Declaration) bool { return used[d.Name] })
	return used[r.name] || r.whole && !list.SomeAndAll(called, func(d testsource.Declaration) bool { return d.IsFunction && !leads[d.Name] })
}

func retiredCode(code []Revision) (retired []retirement) {
	// balance counts each name and each function's body: up after the change, down before it.
	balance, bodies, later := map[string]int{}, map[uint64]int{}, map[string][]testsource.Declaration{}
	earlier := list.Map(code, func(rev Revision) []testsource.Declaration { return rev.Before.ownDeclarations() })
	for i, rev := range code {
		for _, d := range rev.After.ownDeclarations() {
			balance[d.Name]++
			bodies[d.Digest()]++
			later[d.Name] = append(later[d.Name], d)
		}
		for _, d := range earlier[i] {
			balance[d.Name]--
			bodies[d.Digest()]--
		}
	}
	for i, rev := range code {
		for _, d := range earlier[i] {
			isRenamed := d.IsFunction && bodies[d.Digest()] >= 0
			sameOwner := list.Filter(later[d.Name], func(now testsource.Declaration) bool { return now.Owner == d.Owner })
			if balance[d.Name] < 0 && !isRenamed {
				retired = append(retired, retirement{d.Name, rev.Before.Path, d.IsFunction || d.Bases != nil, earlier[i]})
			} else if len(sameOwner) > 0 {
				retired = append(retired, list.Map(droppedParameters(d, sameOwner), func(name string) retirement {
					return retirement{name: name, path: rev.Before.Path}
				})...)
			}
		}
	}
	return retired
}

// ownDeclarations leaves out the tests that a source file holds, and takes in the other names under which it hands code on.
func (v *Version) ownDeclarations() []testsource.Declaration {
	own := list.Filter(v.declared(), func(d testsource.Declaration) bool { return !v.HoldsTestIn(d.Code.Span()) })
	const handsOn words.List = "export from pub"
	for i, token := range v.Code {
		if token.Column > 0 || !handsOn.Has(token.Text) {
			continue
		}
		statement := v.Code.Cut(i, v.Code.StatementEnd(i))
		if statement.Index("=", "function", "class", "fn") >= 0 {
			continue
		}
		for j := range statement {
			if alias := statement.At(j + 1); statement.Is(j, "as") && alias.Kind == testsource.Word {
				own = append(own, testsource.Declaration{Name: alias.Text, Code: statement.Cut(j-1, j+2)})
			}
		}
	}
	return own
}

func droppedParameters(old testsource.Declaration, later []testsource.Declaration) (names []string) {
	for _, token := range old.Parameters {
		isKept := func(now testsource.Declaration) bool { return wordsIn(now.Code)[token.Text] }
		if token.Kind == testsource.Word && !slices.ContainsFunc(later, isKept) {
			names = append(names, token.Text)
		}
	}
	return names
}

func wordsIn(c testsource.Code) map[string]bool {
	found := map[string]bool{}
	for _, token := range c {
		found[token.Value()] = true
	}
	return found
}

// retiredWith returns the removed code that a test was about, or "".
func (e explainer) retiredWith(old Site, after *Version) string {
	used, language := wordsIn(reachOf(old, after)), catalog.LanguageOf(old.In.Path)
	title := nameWords(old.FullName())
	if len(after.Tests) == 0 {
		title = append(title, nameWords(slash.Stem(old.In.Path))...)
	}
	isNamed := func(name string) bool {
		parts := nameWords(name)
		return len(strings.Join(parts, "")) > 3 && list.All(parts, func(part string) bool { return slices.Contains(title, part) })
	}
	for _, r := range e.retired {
		// If the tests that stay still use the name, it is another of that name that went.
		isUsed := used[r.name] && !after.mentions(r.name) && catalog.LanguageOf(r.path) == language && !commonplace.Has(r.name)
		if isUsed || isNamed(r.name) {
			return r.name
		}
	}
	const vague words.List = "index main init mod lib util utils types"
	for _, file := range e.RemovedFiles {
		name := slash.Stem(file)
		isMentioned := isNamed(name) && !vague.Has(name) || slices.ContainsFunc(old.Code(), func(token testsource.Piece) bool {
			return token.Kind == testsource.String && path.Base(token.Value()) == path.Base(file)
		})
		if isMentioned || len(after.Tests) == 0 && (catalog.NamedAfter(old.In.Path, file) || e.IsAbout(old.In, file)) {
			return file
		}
	}
	return ""
}

// reachOf returns a test's code, with the helpers that it uses and the set-up that goes with it.
func reachOf(old Site, after *Version) testsource.Code {
	code, shared := old.Code(), old.In.outsideTests()
	if len(after.Tests) == 0 {
		return slices.Concat(code, shared)
	}
	for _, suite := range old.In.Suites {
		stays := slices.ContainsFunc(after.Suites, func(now testsource.Suite) bool { return now.Name == suite.Name })
		if suite.Span.Contains(old.Span.Start) && !stays {
			code = slices.Concat(code, shared.Within(suite.Span))
		}
	}
	used := wordsIn(code)
	for _, d := range old.In.declared() {
		if used[d.Name] && !after.mentions(d.Name) && d.Name != old.Name {
			code = slices.Concat(code, d.Code)
		}
	}
	return code
}
