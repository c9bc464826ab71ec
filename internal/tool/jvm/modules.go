package jvm

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

// The files that make a folder a module.
const (
	pom      = "pom.xml"
	sbtBuild = "build.sbt"
	antBuild = "build.xml"

	gradleBuilds   words.List = "build.gradle.kts build.gradle"
	gradleSettings words.List = "settings.gradle.kts settings.gradle"
)

// modules holds a repository's modules by their folders.
type modules struct {
	tool.Repository
	byDir map[string]*tool.Package
}

func findModules(repo tool.Repository) []*tool.Package {
	m := modules{repo, map[string]*tool.Package{}}
	for _, dir := range repo.ManifestDirs() {
		if !embedded.MatchString(dir+"/src/") && !embedded.MatchString(dir+"/") {
			manifest := m.first(dir, pom+" "+gradleBuilds+" "+gradleSettings+" "+sbtBuild+" "+antBuild)
			m.byDir[dir] = &tool.Package{Dir: dir, Manifest: manifest, Tests: tool.HasNoTests, Loose: true}
		}
	}
	for _, file := range repo.Paths() {
		if extensions.Has(path.Ext(file)) && !embedded.MatchString(file) && !slash.Within(file, ".github") {
			m.place(file)
		}
	}
	// Other languages' tools read a build.xml too.
	maps.DeleteFunc(m.byDir, func(_ string, p *tool.Package) bool {
		return p.Manifest == antBuild && p.Loose && p.Tests == tool.HasNoTests
	})
	found := slices.SortedFunc(maps.Values(m.byDir), func(a, b *tool.Package) int { return cmp.Compare(a.Dir, b.Dir) })
	builds := gradleLayout{modules: m, settings: map[string]*settings{}}
	for _, p := range found {
		if data, ok := repo.Manifest(p.Dir, pom); ok {
			nameMavenModule(p, data)
		}
		builds.name(p)
	}
	return found
}

// first returns the first of these files that a folder holds, or "".
func (m modules) first(dir string, names words.List) string {
	return cmp.Or(list.Filter(names.Fields(), func(name string) bool { return m.Has(path.Join(dir, name)) })...)
}

func (m modules) around(dir string) *tool.Package {
	return cmp.Or(list.Map(slash.Ancestry(dir), func(folder string) *tool.Package { return m.byDir[folder] })...)
}

// place notes what a source file tells of its module. Gradle and sbt can describe
// every module in the root's file, so there a folder of sources is one.
func (m modules) place(file string) {
	owner, isTest := m.around(path.Dir(file)), inTestSources(file)
	if owner == nil {
		if !isTest {
			return
		}
		owner = &tool.Package{Dir: ".", Tests: tool.HasNoTests, Loose: true}
		m.byDir["."] = owner
	}
	describesOthers := owner.Manifest == sbtBuild || m.first(owner.Dir, gradleSettings) != ""
	if place := sourcePlace.FindStringSubmatch(file); place != nil && describesOthers && len(place[1]) > len(owner.Dir) && owner.Manifest != pom {
		owner = &tool.Package{Dir: place[1], Manifest: owner.Manifest, Tests: tool.HasNoTests}
		m.byDir[owner.Dir] = owner
	}
	// What lies in project/ defines an sbt build.
	if definesBuild := slash.Within(file, path.Join(owner.Dir, "project")) && owner.Manifest == sbtBuild; !definesBuild {
		owner.Loose = owner.Manifest == "" || tool.IsExample(owner.Dir) || slash.Under(owner.Dir+"/", "buildSrc build-logic")
	}
	if isTest {
		// A class can hold tests whatever it is called. The workspace knows of those that are named as tests.
		owner.Tests = tool.MayHaveTests
	}
}

func nameMavenModule(p *tool.Package, data []byte) {
	var project struct {
		ArtifactID string `xml:"artifactId"`
		Name       string `xml:"name"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	// The text is UTF-8 by now, whatever it declares.
	decoder.Strict, decoder.CharsetReader = false, func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if decoder.Decode(&project) != nil || strings.Contains(project.ArtifactID, "${") {
		return
	}
	p.Name = strings.TrimSpace(project.ArtifactID)
	// The summary of a build calls a module that never started by this name alone.
	if title := strings.TrimSpace(project.Name); title != "" {
		p.Aliases = append(p.Aliases, title)
	}
}

func testCommand(packages []*tool.Package) []string {
	manifest := packages[0].Manifest
	alike := list.Filter(packages, func(p *tool.Package) bool { return (p.Manifest == pom) == (manifest == pom) })
	switch {
	case manifest == pom && packages[0].Dir == ".":
		return []string{"mvn", "test"}
	case manifest == pom:
		return []string{"mvn", "test", "-pl", strings.Join(list.Map(alike, func(p *tool.Package) string { return p.Dir }), ","), "-am"}
	case manifest == sbtBuild:
		return []string{"sbt", "test"}
	case manifest == antBuild:
		return []string{"ant", "test"}
	case strings.HasPrefix(packages[0].Name, ":"):
		named := list.Filter(alike, func(p *tool.Package) bool { return strings.HasPrefix(p.Name, ":") })
		return append([]string{"./gradlew"}, list.Map(named, func(p *tool.Package) string { return p.Name + ":test" })...)
	default:
		return []string{"./gradlew", "test"}
	}
}
