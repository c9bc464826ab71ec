package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// Language is Rust.
var Language = &tool.Language{
	Extensions: ".rs", FolderFile: "mod", InlineTests: "src/lib.rs src/tests.rs",
	Packaging: &tool.Packaging{
		Manifests: "Cargo.toml", Companions: `Cargo\.lock|rust-toolchain(\.toml)?`, Find: findCrates,
		TestCommand: func(crates []*tool.Package) []string {
			return []string{"cargo", "test", "--manifest-path", path.Join(crates[0].Dir, "Cargo.toml")}
		},
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Checks: checks},
	Naming:  tool.Naming{Dotted: true, Split: tool.SplitAt("::"), Holds: inModule},
}

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, NestedComments: true, Literal: literal, Prefixed: prefixedString}

func literal(l *testsource.Lexer) testsource.TokenKind {
	if l.At(`"`) {
		return l.Until(1, `"`, true)
	}
	end := l.Pos + 1
	for end < len(l.Src) && testsource.IsWordByte(l.Src[end]) {
		end++
	}
	if isLifetime := end > l.Pos+1 && !strings.HasPrefix(l.Src[end:], "'"); isLifetime {
		return testsource.Punct
	}
	return l.InlineString()
}

func prefixedString(l *testsource.Lexer, prefix string) bool {
	switch prefix {
	case "r", "br", "cr":
		rest := strings.TrimLeft(l.Src[l.Pos:], "#")
		hashes := l.Src[l.Pos : len(l.Src)-len(rest)]
		return strings.HasPrefix(rest, `"`) && l.Until(len(hashes)+1, `"`+hashes, false) == testsource.String
	case "b", "c":
		return (l.At(`"`) || l.At("'")) && literal(l) == testsource.String
	default:
		return false
	}
}

func isTestFile(file string) bool {
	dir, name := path.Dir(file), slash.Stem(file)
	isTarget := name != "mod" && path.Base(dir) == "tests"
	isTargetsRoot := name == "main" && path.Base(path.Dir(dir)) == "tests"
	return isTarget || isTargetsRoot
}

// inModule tells db::tests::works in src/db.rs from tests::works in src/lib.rs.
func inModule(outer, file string, suites []string) bool {
	module := strings.TrimSuffix(path.Base(strings.TrimSuffix(file, "/mod.rs")), ".rs")
	if module == "lib" || module == "main" || isTestFile(file) {
		return outer == strings.Join(suites, "::")
	}
	return strings.HasSuffix("::"+outer, "::"+strings.Join(append([]string{module}, suites...), "::"))
}

func imports(_, imported, source string, owner *tool.Package) bool {
	crate, item, _ := strings.Cut(imported, "::")
	if owner == nil || !owner.IsCalled(crate) {
		return false
	}
	target, module := path.Join(owner.Dir, "src", strings.ReplaceAll(item, "::", "/")), strings.TrimSuffix(slash.WithoutExt(source), "/mod")
	return target == module || path.Dir(target) == module
}

type target struct{ Name string }

type cargoManifest struct {
	Package, Lib target
	Bin          []target
	Workspace    *struct{ Exclude []string }
}

func findCrates(repo tool.Repository) []*tool.Package {
	var crates []*tool.Package
	var workspaces []tool.Members
	for _, dir := range repo.ManifestDirs() {
		p := &tool.Package{Dir: dir}
		// Any other crate inside is a member, by a glob or as a path dependency.
		if m, ok := tool.Innermost(workspaces, dir); ok {
			p.Excluded = slices.ContainsFunc(slash.Ancestry(dir), func(folder string) bool { return m.Match(m.Exclude, folder) })
		}
		var manifest cargoManifest
		data, ok := repo.Manifest(dir, "Cargo.toml")
		if ok && toml.Unmarshal(data, &manifest) == nil && manifest.Workspace != nil {
			workspaces = append(workspaces, tool.Members{Dir: dir, Exclude: manifest.Workspace.Exclude})
			if manifest.Package.Name == "" {
				continue
			}
		}
		p.Name = manifest.Package.Name
		for _, t := range append(manifest.Bin, manifest.Package, manifest.Lib) {
			if t.Name != "" {
				p.Aliases = append(p.Aliases, strings.ReplaceAll(t.Name, "-", "_"))
			}
		}
		crates = append(crates, p)
	}
	return crates
}
