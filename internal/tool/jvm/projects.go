package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// rootProject is the path of a Gradle build's own project.
const rootProject = ":"

// gradleLayout finds the paths by which Gradle calls a repository's projects.
type gradleLayout struct {
	modules
	settings map[string]*settings
}

// settings is what a settings.gradle plainly says. It is a program, which may do more.
type settings struct {
	rootName string
	// paths holds each included project's path by its folder.
	paths map[string]string
	// builds are the folders of included builds.
	builds []string
	// computed is set when it renames or moves projects in a way that was not understood.
	computed bool
}

// name gives a project a Name only where that is sure, since a run under any
// other name then counts as not its own. A likely path is an alias.
func (g gradleLayout) name(p *tool.Package) {
	roots := list.Filter(slash.Ancestry(p.Dir), func(dir string) bool { return g.first(dir, gradleSettings) != "" })
	if usesGradle := gradleSettings.Has(p.Manifest) || g.first(p.Dir, gradleBuilds+" "+gradleSettings) != "" || gradleBuilds.Has(p.Manifest); !usesGradle {
		return
	}
	root := cmp.Or(append(roots, p.Dir)...)
	s, dir := g.read(root), relative(p.Dir, root)
	own, listed := s.paths[dir]
	if dir == "." {
		own, listed = rootProject, true
	} else if !listed {
		own = ":" + strings.ReplaceAll(dir, "/", ":")
	}
	if len(roots) > 1 && (path.Base(root) == "buildSrc" || slices.Contains(g.read(roots[1]).builds, relative(root, roots[1]))) {
		own = strings.TrimSuffix(":"+path.Base(root)+own, ":")
	}
	switch {
	case own == rootProject:
		p.Name, p.Aliases = cmp.Or(p.Name, s.rootName, "root project"), append(p.Aliases, own)
	case listed && !s.computed && p.Name == "":
		p.Name = own
	default:
		p.Aliases = append(p.Aliases, own, ":"+path.Base(p.Dir))
	}
}

func relative(dir, root string) string {
	if dir == root {
		return "."
	}
	return strings.TrimPrefix(dir, root+"/")
}

func (g gradleLayout) read(root string) *settings {
	if g.settings[root] == nil {
		data, _ := g.Manifest(root, g.first(root, gradleSettings))
		g.settings[root] = parseSettings(data)
	}
	return g.settings[root]
}

// scripts is the syntax of build scripts, in which single quotes make a string of any length.
var scripts = testsource.Syntax{LineComment: "//", BlockComments: true}

func parseSettings(data []byte) *settings {
	c := scripts.Code(data)
	s := &settings{paths: map[string]string{}}
	dirs, names := map[string]string{}, map[string]string{}
	for i, token := range c {
		switch {
		case token.Text == "include":
			for _, project := range listedAfter(c, i) {
				project = projectPath(project)
				dirs[project] = strings.ReplaceAll(project[1:], ":", "/")
			}
		case token.Text == "includeBuild":
			s.builds = append(s.builds, list.Map(listedAfter(c, i), path.Clean)...)
		case c.Is(i, "rootProject", ".", "name", "="):
			s.rootName, _ = c.Cut(i+4, c.StatementEnd(i)).Literal()
		case c.Is(i, ".", "name", "=") && !c.Is(i-1, "rootProject"), c.Is(i, ".", "projectDir", "="):
			project, value, ok := assigned(c, i)
			if s.computed = s.computed || !ok; c.Is(i+1, "name") {
				names[project] = value
			} else if ok {
				dirs[project] = path.Clean(value)
			}
		}
	}
	for project, dir := range dirs {
		var renamed strings.Builder
		for _, step := range slices.Backward(slash.Ancestry(strings.ReplaceAll(project[1:], ":", "/"))) {
			if step != "." {
				renamed.WriteString(":" + cmp.Or(names[":"+strings.ReplaceAll(step, "/", ":")], path.Base(step)))
			}
		}
		// Of two projects in one folder, the choice must not depend on the map's order.
		s.paths[dir] = max(s.paths[dir], renamed.String())
	}
	return s
}

func projectPath(name string) string { return ":" + strings.TrimPrefix(name, ":") }

// listedAfter returns the plain strings of: include("a", "b"), with or without the brackets.
func listedAfter(c testsource.Code, i int) []string {
	var values []string
	if c.Is(i+1, "(") {
		i++
	}
	for i++; c.At(i).Kind == testsource.String && !c.Is(i+1, "+"); i += 2 {
		if values = append(values, c[i].Value()); !c.Is(i+1, ",") {
			break
		}
	}
	return values
}

// assigned reads: project(":a").projectDir = file("b"), from the dot at i.
func assigned(c testsource.Code, i int) (project, value string, ok bool) {
	strs := list.Filter(c.Cut(i+3, c.StatementEnd(i)), func(p testsource.Piece) bool { return p.Kind == testsource.String })
	if !c.Is(i-4, "project", "(") || c.At(i-2).Kind != testsource.String || len(strs) != 1 {
		return "", "", false
	}
	project, value = projectPath(c[i-2].Value()), strs[0].Value()
	for _, root := range []string{"$rootDir/", "${rootDir}/", "$settingsDir/"} {
		value = strings.TrimPrefix(value, root)
	}
	return project, value, !strings.Contains(project+value, "$") && c.Cut(i+3, c.StatementEnd(i)).Index("+") < 0
}
