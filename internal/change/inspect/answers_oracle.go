package inspect

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// maxOracles bounds the work on an answer that lists a whole suite.
const maxOracles = 50

func (t *answerTree) oracles(ctx context.Context, answer prtemplate.Answer) []analysis.Oracle {
	var tests, others []analysis.Oracle
	refs := t.expand(answer.References())
	for _, ref := range refs[:min(len(refs), maxOracles)] {
		oracle := t.oracle(ctx, ref)
		namesTest := len(ref.Test) > 0 && !ref.LooseTest
		isTest := len(oracle.Tests) > 0 || catalog.IsTestFile(ref.Path) || namesTest
		switch {
		case ref.LoosePath && oracle.Presence != analysis.Present:
		case slices.ContainsFunc(tests, func(earlier analysis.Oracle) bool { return earlier.Written == oracle.Written }):
		case isTest || oracle.Folder && !ref.LoosePath:
			tests = append(tests, oracle)
		default:
			others = append(others, oracle)
		}
	}
	switch {
	case len(tests) > 0:
		// Beside a test, other files are remarks: "test_a.py, which covers a.py".
		return tests
	case len(others) > 0:
		return others
	default:
		return []analysis.Oracle{{Written: answer.Text(), Presence: analysis.Absent}}
	}
}

// expand replaces a glob by its files, and a dotted name by its file and test.
func (t *answerTree) expand(refs []prtemplate.Reference) []prtemplate.Reference {
	var expanded []prtemplate.Reference
	for _, ref := range refs {
		before := len(expanded)
		if strings.Contains(ref.Path, "*") {
			for _, file := range t.paths {
				if doublestar.MatchUnvalidated("**/"+ref.Path, file) {
					expanded = append(expanded, prtemplate.Reference{Path: file})
				}
			}
		}
		if len(expanded) == before {
			expanded = append(expanded, t.undotted(ref))
		}
	}
	return expanded
}

// dottedEndings are what a dotted name may have left out. The empty one stands for a folder.
var dottedEndings = func() (endings []string) {
	for _, language := range list.Filter(catalog.All.Languages, func(l *tool.Language) bool { return l.Naming.Dotted }) {
		endings = append(endings, language.Extensions.Fields()...)
	}
	return append(endings, "")
}()

func (t *answerTree) undotted(ref prtemplate.Reference) prtemplate.Reference {
	if ref.Path == "" || len(t.locate(ref.Path)) > 0 {
		return ref
	}
	if inClass, found := t.byClass(ref); found {
		return inClass
	}
	if strings.Contains(ref.Path, "/") {
		return bySuite(ref)
	}
	words := strings.Split(ref.Path, ".")
	for n := len(words); n > 0 && len(words) <= 10 && catalog.LanguageOf(ref.Path) == tool.Unknown; n-- {
		mayBeFolder := n == len(words) || strings.HasPrefix(words[n], "Test")
		for _, ending := range dottedEndings {
			if found := t.locate(path.Join(words[:n]...) + ending); len(found) > 0 && (ending != "" || mayBeFolder) {
				return prtemplate.Reference{Path: found[0], Test: slices.Concat(words[n:], ref.Test), LooseTest: ref.LooseTest}
			}
		}
	}
	if len(words) == 1 && len(ref.Test) > 0 && !ref.LooseTest {
		// A module's path or a class: the test is looked for among the changed files.
		ref.Path, ref.Test = "", ref.Test[len(ref.Test)-1:]
	}
	return bySuite(ref)
}

func (t *answerTree) oracle(ctx context.Context, ref prtemplate.Reference) analysis.Oracle {
	if ref.Path == "" {
		return t.testAmong(ctx, t.testFiles(t.paths), ref)
	}
	places := t.locate(ref.Path)
	if len(places) == 0 && !t.complete {
		places = []string{ref.Path}
	}
	best := analysis.Oracle{Written: ref.String(), Presence: analysis.Absent}
	for i, place := range places {
		oracle := t.oracleAt(ctx, place, ref)
		if oracle.Presence == analysis.Present {
			return oracle
		}
		if i == 0 || oracle.Presence == analysis.Undecided {
			best = oracle
		}
	}
	if best.Path == "" && !t.complete {
		best.Presence = analysis.Undecided
	} else if best.Path == "" {
		best.Nearest = nearestName(ref.Path, t.paths)
	}
	return best
}

// testFiles returns the files that may hold tests, the changed ones first.
func (t *answerTree) testFiles(files []string) []string {
	var changed, unchanged []string
	for _, file := range files {
		switch isChanged := t.isChanged(file); {
		case isChanged && catalog.LanguageOf(file).InlineTests != "", isChanged && catalog.IsTestFile(file):
			changed = append(changed, file)
		case catalog.IsTestFile(file):
			unchanged = append(unchanged, file)
		}
	}
	return append(changed, unchanged...)
}

func (t *answerTree) oracleAt(ctx context.Context, place string, ref prtemplate.Reference) analysis.Oracle {
	inside := t.under(place)
	if len(inside) == 0 {
		return t.oracleInFile(ctx, place, ref)
	}
	if len(ref.Test) == 0 || ref.LooseTest {
		return analysis.Oracle{Written: ref.Path, Presence: analysis.Present, Path: place, Folder: true}
	}
	oracle := t.testAmong(ctx, t.testFiles(inside), ref)
	if oracle.Presence != analysis.Present {
		oracle.Path, oracle.Folder = place, true
	}
	return oracle
}

// testAmong looks for a test whose file is not given.
func (t *answerTree) testAmong(ctx context.Context, files []string, ref prtemplate.Reference) analysis.Oracle {
	missing := analysis.Oracle{Written: ref.String(), Presence: analysis.Absent}
	if !t.complete {
		missing.Presence = analysis.Undecided
	}
	for _, file := range files {
		switch oracle := t.oracleInFile(ctx, file, ref); oracle.Presence {
		case analysis.Present:
			if oracle.Named {
				return oracle
			}
			missing.Presence = analysis.Undecided
		case analysis.Undecided:
			missing.Presence = analysis.Undecided
		case analysis.Absent:
		}
	}
	return missing
}

func (t *answerTree) oracleInFile(ctx context.Context, file string, ref prtemplate.Reference) analysis.Oracle {
	source, presence := t.read(ctx, file)
	oracle := analysis.Oracle{Written: ref.String(), Presence: presence}
	if presence == analysis.Undecided && t.hasFile(file) && (len(ref.Test) == 0 || ref.LooseTest) {
		oracle.Presence = analysis.Present
	}
	if oracle.Presence != analysis.Present {
		return oracle
	}
	all := catalog.Parse(file, source).Tests
	oracle.Path, oracle.Tests, oracle.TestsInFile = file, all, len(all)
	for _, other := range t.paths {
		if other != file && path.Base(other) == path.Base(file) {
			oracle.Namesakes = append(oracle.Namesakes, other)
		}
	}
	chosen, oneCase := chooseTests(all, ref)
	switch {
	case len(chosen) > 0:
		oracle.Named, oracle.Tests, oracle.Case = true, chosen, oneCase
		oracle.CaseInSource = spellsCase(string(source), oneCase)
	case len(ref.Test) == 0 || ref.LooseTest:
		oracle.Written = ref.Path
		if ref.Quoted && !strings.Contains(string(source), ref.Test[len(ref.Test)-1]) {
			oracle.UnknownTitle = strings.Join(ref.Test, " > ")
		}
	case mayDefine(file, string(source), ref.Test, all):
		// The test is made in a way that only running the file would show.
		oracle.Named, oracle.Tests = true, []testsource.Test{{Name: ref.Test[len(ref.Test)-1], Span: testsource.Span{Start: 1}}}
		if len(ref.Test) > 1 && slices.ContainsFunc(all, func(test testsource.Test) bool { return test.Name == ref.Test[0] }) {
			oracle.Tests[0].Suites = ref.Test[:len(ref.Test)-1]
		}
	default:
		var names []string
		for _, test := range all {
			names = append(names, test.FullName())
		}
		oracle.Presence, oracle.Nearest = analysis.Absent, nearestName(strings.Join(ref.Test, " > "), names)
	}
	return oracle
}

// chooseTests returns the tests that a name or a line picks: one test, or all of a suite.
func chooseTests(all []testsource.Test, ref prtemplate.Reference) (chosen []testsource.Test, oneCase string) {
	keep := func(wanted func(testsource.Test) bool) []testsource.Test {
		return slices.DeleteFunc(slices.Clone(all), func(test testsource.Test) bool { return !wanted(test) })
	}
	if len(ref.Test) == 0 {
		return keep(func(test testsource.Test) bool { return test.Span.Contains(ref.Line) }), ""
	}
	suites, name := ref.Test[:len(ref.Test)-1], ref.Test[len(ref.Test)-1]
	if parent, _, isSubtest := strings.Cut(strings.Join(ref.Test, "/"), "/"); isSubtest && strings.HasPrefix(parent, "Test") {
		if chosen = keep(func(test testsource.Test) bool { return test.Name == parent }); len(chosen) > 0 {
			return chosen, strings.Join(ref.Test, "/")
		}
	}
	inSuites := func(test testsource.Test, names []string) bool {
		return !slices.ContainsFunc(names, func(suite string) bool { return !slices.Contains(test.Suites, suite) })
	}
	if chosen = keep(func(test testsource.Test) bool { return test.Matches(name) && inSuites(test, suites) }); len(chosen) > 0 {
		if chosen[0].Name != name {
			oneCase = name
		}
		return chosen, oneCase
	}
	if strings.ContainsAny(name, "*{") {
		if chosen = keep(func(test testsource.Test) bool {
			return doublestar.MatchUnvalidated(name, test.Name) && inSuites(test, suites)
		}); len(chosen) > 0 {
			return chosen, ""
		}
	}
	return keep(func(test testsource.Test) bool {
		words := append(slices.Clone(test.Suites), test.Name)
		isFullName := name == strings.Join(words, " ") || name == strings.Join(words, ".")
		return inSuites(test, ref.Test) || len(suites) == 0 && isFullName
	}), ""
}

// spellsCase reports whether the source holds the last part of a subtest's name as a string.
func spellsCase(source, name string) bool {
	plain := strings.NewReplacer(" ", "_", "`", `"`).Replace
	return strings.Contains(plain(source), `"`+plain(path.Base(name))+`"`)
}

// mayDefine reports whether a test that the source does not spell out may still be in it.
func mayDefine(file, source string, name []string, all []testsource.Test) bool {
	last, _, _ := strings.Cut(name[len(name)-1], "[")
	language := catalog.LanguageOf(file)
	if language == tool.Unknown {
		return strings.Contains(source, last)
	}
	spelledOut := slices.ContainsFunc(all, func(test testsource.Test) bool { return test.Name == last })
	// A class may inherit the test. A title may come from a table or a variable.
	inherits := language.Grammar.Inherits != nil && len(name) > 1 && language.Grammar.Inherits(source, name[0])
	if inherits || spelledOut {
		return inherits || language.Naming.Titles
	}
	return slices.ContainsFunc(language.Grammar.Lex([]byte(source)), func(token testsource.Token) bool {
		return token.Kind != testsource.Comment && token.Value() == last
	})
}

// nearestName returns the candidate that is a slip of the pen away from name, or "".
func nearestName(name string, candidates []string) string {
	best, least := "", len(path.Base(name))/4+1
	for _, candidate := range candidates {
		distance := least
		if path.Base(candidate) == path.Base(name) {
			distance = least - 1
		}
		if gap := len(candidate) - len(name); max(gap, -gap) < least && len(name) < 300 {
			distance = min(distance, levenshtein.ComputeDistance(name, candidate))
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
