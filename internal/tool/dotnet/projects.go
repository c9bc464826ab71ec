package dotnet

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

const (
	extensions   words.List = ".cs .fs .vb"
	projectFiles words.List = "*.csproj *.fsproj *.vbproj"
)

var (
	xmlComment   = lazyre.New(`(?s)<!--.*?-->`)
	assemblyName = lazyre.New(`<AssemblyName>\s*([^$<\s]+)\s*</AssemblyName>`)
	reference    = lazyre.New(`<ProjectReference\s[^>]*?Include\s*=\s*["']([^"']+)["']`)
	usesTestSDK  = lazyre.New(`(?i)Microsoft\.NET\.Test\.Sdk|MSTest\.Sdk|<IsTestProject>\s*true|Include="(?:xunit(?:\.v3)?|NUnit3TestAdapter|MSTest|TUnit)"`)
	notTests     = lazyre.New(`(?i)<IsTestProject>\s*false`)
)

// project is a package with what its file says.
type project struct {
	*tool.Package
	// read is set once its file has been asked for, and known if that came.
	read, known bool
	references  []*project
}

type solution struct {
	repo     tool.Repository
	projects []*project
	byDir    map[string]*project
	byName   map[string]*project
}

func findProjects(repo tool.Repository) (packages []*tool.Package) {
	s := solution{repo: repo, byDir: map[string]*project{}, byName: map[string]*project{}}
	manifests := tool.Packaging{Manifests: projectFiles}
	for _, file := range repo.Paths() {
		if strings.HasSuffix(file, "proj") && manifests.IsManifest(path.Base(file)) {
			s.add(file)
		}
	}
	if len(s.projects) == 0 {
		return nil
	}
	s.findTests()
	var changed []*project
	for _, p := range s.projects {
		if packages = append(packages, p.Package); s.learn(p, repo.Manifest) {
			changed = append(changed, p)
		}
	}
	if len(changed) > 0 {
		s.findTesters(changed)
	}
	return packages
}

func (s *solution) add(file string) {
	dir, name := path.Dir(file), projectName(file)
	p := s.byDir[dir]
	if p == nil {
		p = &project{Package: &tool.Package{Name: name, Dir: dir, Manifest: path.Base(file), Tests: tool.HasNoTests, Loose: tool.IsExample(dir)}}
		s.byDir[dir], s.projects = p, append(s.projects, p)
	} else {
		p.Aliases = append(p.Aliases, name)
	}
	s.byName[strings.ToLower(name)] = p
}

func (s *solution) findTests() {
	for _, file := range s.repo.Paths() {
		if !extensions.Has(path.Ext(file)) || !isTestFile(file) {
			continue
		}
		folders := slash.Ancestry(path.Dir(file))
		if i := slices.IndexFunc(folders, func(dir string) bool { return s.byDir[dir] != nil }); i >= 0 {
			s.byDir[folders[i]].Tests = tool.HasTests
		}
	}
}

// learn reads a project's file, and reports whether it could.
func (s *solution) learn(p *project, read func(dir, name string) ([]byte, bool)) bool {
	if p.known {
		return true
	}
	data, ok := read(p.Dir, p.Manifest)
	if p.known = ok; !ok {
		return false
	}
	text := xmlComment.ReplaceAllLiteralString(string(data), "")
	if match := assemblyName.FindStringSubmatch(text); match != nil && match[1] != p.Name {
		p.Aliases = append(p.Aliases, match[1])
	}
	switch {
	case notTests.MatchString(text):
		p.Tests = tool.HasNoTests
	case p.Tests == tool.HasNoTests && usesTestSDK.MatchString(text) && namesTests(p.Name):
		p.Tests = tool.HasTests
	}
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		for file := range strings.SplitSeq(slash.From(match[1]), ";") {
			// A path may start with a property, and then only the name tells.
			target := s.byDir[path.Dir(path.Join(p.Dir, file))]
			if target == nil || strings.Contains(file, "$(") {
				target = s.byName[strings.ToLower(projectName(file[strings.LastIndexByte(file, ')')+1:]))]
			}
			if target != nil && target != p {
				p.references = append(p.references, target)
			}
		}
	}
	return true
}

// maxReads leaves some of the budget of requests to other languages.
const maxReads = 40

// findTesters gives each project the test projects that refer to it, directly or through others.
func (s *solution) findTesters(changed []*project) {
	reads := 0
	fetch := func(p *project) {
		if !p.read && !p.known && reads < maxReads {
			reads++
			s.learn(p, func(dir, name string) ([]byte, bool) { return s.repo.Read(path.Join(dir, name)) })
		}
		p.read = true
	}
	testers := slices.DeleteFunc(slices.Clone(s.projects), func(p *project) bool { return p.Tests != tool.HasTests && !namesTests(p.Name) })
	// Where the budget is short, the tests that are named after a changed project come first.
	for _, tester := range testers {
		if slices.ContainsFunc(changed, tester.isNamedAfter) {
			fetch(tester)
		}
	}
	for _, tester := range testers {
		fetch(tester)
	}
	complete := true
	for _, tester := range testers {
		if tester.Tests == tool.HasTests {
			complete = s.spread(tester, fetch) && complete
		}
	}
	for _, p := range s.projects {
		if !complete && p.Tests == tool.HasNoTests && len(p.TestedBy) == 0 {
			p.Tests = tool.MayHaveTests
		}
	}
}

// isNamedAfter holds for Shop.Tests and Shop.
func (p *project) isNamedAfter(other *project) bool {
	rest, found := strings.CutPrefix(p.Name, other.Name)
	first, _, _ := strings.Cut(strings.TrimLeft(rest, "._-"), ".")
	return found && rest != "" && namesTests(first)
}

// spread adds the tester to all that it refers to, and reports whether all of those were read.
func (s *solution) spread(tester *project, fetch func(*project)) (complete bool) {
	queue := slices.Clone(tester.references)
	// A reference may also come from a shared settings file.
	queue = append(queue, slices.DeleteFunc(slices.Clone(s.projects), func(p *project) bool { return !tester.isNamedAfter(p) })...)
	seen, complete := map[*project]bool{tester: true}, tester.known
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if seen[p] {
			continue
		}
		seen[p] = true
		fetch(p)
		// A project with tests of its own is not tested by another that borrows its helpers.
		if p.Tests != tool.HasTests || !namesTests(p.Name) {
			p.TestedBy = append(p.TestedBy, tester.Package)
		}
		queue, complete = append(queue, p.references...), complete && p.known
	}
	return complete
}

func testCommand(projects []*tool.Package) []string {
	p := projects[0]
	if len(p.TestedBy) > 0 {
		named := slices.IndexFunc(p.TestedBy, func(tester *tool.Package) bool { return strings.HasPrefix(tester.Name, p.Name) })
		p = p.TestedBy[max(0, named)]
	}
	return []string{"dotnet", "test", path.Join(p.Dir, p.Manifest)}
}
