package proof

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// dir is the folder that the oracle is, or lies in.
func (o Oracle) dir() string {
	if o.Folder {
		return o.Path
	}
	return path.Dir(o.Path)
}

// holdsFile reports whether a file that the execution printed is, or lies in, the oracle's path.
func (o Oracle) holdsFile(e *evidence.Execution, printed string) bool {
	if reach.IsStrayClass(e, printed) {
		return reach.DeclaresClass(o.Tests, printed)
	}
	file := e.Path(printed)
	if !o.Folder {
		return evidence.SameFile(file, o.Path) && !slices.Contains(o.Namesakes, file)
	}
	if strings.Contains("/"+file, "/"+o.Path+"/") {
		return true
	}
	// Where the runner's folder is unknown, "unit/test_a.py" may lie in "api/unit".
	_, placed := reach.PlaceOf(e)
	return !placed && strings.HasPrefix(file, path.Base(o.Path)+"/")
}

// inReachOf reports whether the execution could have run the oracle at all.
func (o Oracle) inReachOf(e *evidence.Execution) bool {
	runner, own := catalog.Runner(e.Runner), catalog.LanguageOf(o.Path)
	inOtherLanguage := runner.Language != nil && own != tool.Unknown && runner.Language != own
	if inOtherLanguage && !o.Folder && !runner.CountsPrograms {
		return false
	}
	dir, placed := reach.PlaceOf(e)

	if runner.Unit != tool.ByFolder {
		return !placed || slash.Within(o.Path, dir) || o.Folder && slash.Within(dir, o.Path)
	}
	if placed {
		return dir == o.dir() || o.Folder && slash.Within(dir, o.Path)
	}
	// An import path ends in the package's folder, less the folders above its module.
	return e.Package == "" || o.dir() == "." || path.Base(e.Package) == path.Base(o.dir()) ||
		o.Folder && strings.Contains(e.Package, "/"+o.Path+"/")
}

// includes reports whether a test of the execution is one of the oracle's.
func (o Oracle) includes(e *evidence.Execution, test evidence.Test) bool {
	naming := catalog.LanguageOf(o.Path).Naming
	switch {
	case catalog.Runner(e.Runner).Unit == tool.ByFolder:
		return o.Folder && !o.Named || o.namesTest(e, test)
	case test.File != "" && path.Ext(test.File) != "":
		return o.holdsFile(e, test.File) && (!o.Named || o.namesTest(e, test))
	case o.isModuleOf(test.Suite):
		return !o.Named || o.namesTest(e, test)
	case naming.Modules && strings.Contains(test.Suite, ".") && !strings.Contains(test.Suite, naming.Main):
		return false
	case o.Folder && !o.Named:
		dir, placed := reach.PlaceOf(e)
		return placed && strings.HasPrefix(dir+"/", o.Path+"/") || o.namesTest(e, test)
	default:
		return o.namesTest(e, test)
	}
}

// isModuleOf reports whether a dotted class name, as JUnit gives it, lies in the oracle's file or folder.
func (o Oracle) isModuleOf(suite string) bool {
	module := func(file string) []string { return strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/") }
	words, own := strings.Split(suite, "."), module(o.Path)
	end := slices.Index(words, own[len(own)-1])
	if end < 0 || catalog.LanguageOf(o.Path).Naming.Titles {
		return false
	}
	named := strings.Join(words[:end+1], "/")
	return evidence.SameFile(named, strings.Join(own, "/")) &&
		!slices.ContainsFunc(o.Namesakes, func(file string) bool { return strings.Join(module(file), "/") == named })
}

func (o Oracle) namesTest(e *evidence.Execution, test evidence.Test) bool {
	if split := catalog.LanguageOf(o.Path).Naming.Split; split != nil && catalog.Runner(e.Runner).Unit == tool.ByProgram {
		test.Suite, test.Name = split(test)
	}
	name := join.Key(*e, test).Name
	if catalog.Runner(e.Runner).Subtests == tool.Slashed {
		name, _, _ = strings.Cut(name, "/")
	}
	if i := strings.LastIndex(name, "::"); i >= 0 && !strings.Contains(name[:i], "[") {
		name = name[i+len("::"):]
	}
	return slices.ContainsFunc(o.Tests, func(own testsource.Test) bool {
		// Some reporters join the suites and the title with spaces.
		joined := len(own.Suites) > 0 && strings.TrimSpace(name) == strings.Join(own.Suites, " ")+" "+own.Name
		return joined || own.Matches(name) && sharesSuite(own, test)
	})
}

// sharesSuite tells apart the tests of one name in two classes or describe blocks.
func sharesSuite(own testsource.Test, test evidence.Test) bool {
	if len(own.Suites) == 0 || test.Suite == "" && test.Name == own.Name {
		return true
	}
	suite := own.Suites[len(own.Suites)-1]
	return strings.ContainsAny(suite, "%$") || strings.Contains(test.FullName(), suite) || test.Suite == "test" || test.Suite == ""
}

// isCase reports whether the test is the one parameter set or subtest that the oracle names.
func (o Oracle) isCase(test evidence.Test) bool {
	plain := strings.NewReplacer(" > ", "/", " ", "_").Replace
	return strings.HasSuffix(plain(test.FullName()), plain(o.Case))
}
