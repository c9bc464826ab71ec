package jvm

import (
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var (
	mavenSelection  = &tool.Selection{Args: mavenFilters, Variable: "MAVEN_ARGS", Files: `pom\.xml|maven\.config`, Settings: mavenSettings}
	gradleSelection = &tool.Selection{Args: gradleFilters, Files: `build\.gradle(?:\.kts)?`, Settings: gradleBuildFilters}
)

func mavenFilters(args tool.Args) []tool.Filter {
	return surefireOptions{
		Test: args.Last("-Dtest"), Groups: args.Last("-Dgroups"), ExcludedGroups: args.Last("-DexcludedGroups"),
		Excludes: args.Given("-Dsurefire.excludes"), Includes: args.Given("-Dsurefire.includes"),
	}.filters()
}

// surefireOptions is the plugin's configuration.
type surefireOptions struct {
	Test           string   `xml:"test"`
	Groups         string   `xml:"groups"`
	ExcludedGroups string   `xml:"excludedGroups"`
	Includes       []string `xml:"includes>include"`
	Excludes       []string `xml:"excludes>exclude"`
	SkipTests      string   `xml:"skipTests"`
}

func mavenSettings(name string, src []byte) []tool.Filter {
	if name != pom {
		return mavenFilters(strings.Fields(string(src)))
	}
	type plugin struct {
		ArtifactID    string          `xml:"artifactId"`
		Configuration surefireOptions `xml:"configuration"`
		Executions    []struct{}      `xml:"executions>execution"`
	}
	var project struct {
		Properties surefireOptions `xml:"properties"`
		Plugins    []plugin        `xml:"build>plugins>plugin"`
		Managed    []plugin        `xml:"build>pluginManagement>plugins>plugin"`
	}
	_ = xml.Unmarshal(src, &project) // Maven itself fails on a broken file
	filters := project.Properties.filters()
	for _, p := range slices.Concat(project.Plugins, project.Managed) {
		// Each execution may choose other tests.
		if p.ArtifactID == "maven-surefire-plugin" && len(p.Executions) == 0 {
			filters = append(filters, p.Configuration.filters()...)
		}
	}
	return filters
}

func (s surefireOptions) filters() []tool.Filter {
	anyOf := func(groups string) string { return strings.ReplaceAll(groups, ",", "|") }
	filters := slices.Concat(tool.Tagged("groups", anyOf(s.Groups)), tool.Opposite(tool.Tagged("excludedGroups", anyOf(s.ExcludedGroups))))
	var wanted []string
	refused := commaSeparated(s.Excludes...)
	for _, pattern := range commaSeparated(append(s.Includes, s.Test)...) {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			refused = append(refused, rest)
		} else {
			wanted = append(wanted, pattern)
		}
	}
	for _, pattern := range refused {
		filters = append(filters, tool.Opposite(byClass("exclude", []string{pattern}))...)
	}
	if s.SkipTests == "true" {
		filters = append(filters, tool.Filter{Text: "skipTests", File: func(string) bool { return false }})
	}
	return list.Map(append(filters, byClass("include", wanted)...), sparingIntegrationTests)
}

// sparingIntegrationTests lets those run that are Failsafe's, whatever Surefire is told.
func sparingIntegrationTests(f tool.Filter) tool.Filter {
	return tool.Filter{Text: f.Text, Topic: f.Topic, Test: func(file string, test testsource.Test) bool {
		class := strings.TrimSuffix(slash.Stem(file), "Case")
		return strings.HasPrefix(class, "IT") || strings.HasSuffix(class, "IT") || f.Admits(file, test)
	}}
}

func commaSeparated(values ...string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, ","), ",", " "))
}

// byClass reads patterns such as "**/Cart*.java", "com.acme.CartTest" and "CartTest#adds*+removes".
func byClass(name string, patterns []string) []tool.Filter {
	text := strings.Join(patterns, ",")
	if !tool.IsPlain(patterns...) || strings.Contains(text, "%regex") {
		return nil
	}
	return []tool.Filter{{Text: name + " " + text, Topic: tool.Paths, Test: func(file string, test testsource.Test) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			class, methods, _ := strings.Cut(pattern, "#")
			if (extensions + " .class .*").Has(path.Ext(class)) {
				class = slash.WithoutExt(class)
			}
			namesMethod := methods == "" || slices.ContainsFunc(strings.Split(methods, "+"), func(glob string) bool { return tool.Covers(glob, test.Name) })
			return namesMethod && tool.Covers(strings.ReplaceAll(class, ".", "/"), slash.WithoutExt(file))
		})
	}}}
}

func gradleFilters(args tool.Args) []tool.Filter {
	return byDottedName("--tests", args.Given("--tests"))
}

// byDottedName reads patterns such as "com.acme.*" and "*CartTest.adds", in which a star also stands for dots.
func byDottedName(name string, patterns []string) []tool.Filter {
	if !tool.IsPlain(patterns...) {
		return nil
	}
	return []tool.Filter{{Text: name + " " + strings.Join(patterns, " "), Test: func(file string, test testsource.Test) bool {
		dotted := "." + strings.ReplaceAll(slash.WithoutExt(file), "/", ".") + "." + test.Name + "."
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match("*."+pattern+".*", dotted) // a broken glob matches nothing
			return matches
		})
	}}}
}

// gradleBuildFilters reads the blocks that configure the usual test task, or every one.
func gradleBuildFilters(_ string, src []byte) (filters []tool.Filter) {
	c := syntax.Code(src)
	for i := range c {
		if !c.Is(i, "{") {
			continue
		}
		header := words.Of(c[:i].Within(testsource.Span{Start: c[i].Line, End: c[i].Line}).String())
		const ofTestTask words.List = "test tasks named withtype configureeach class java"
		if slices.Contains(header, "test") && list.All(header, ofTestTask.Has) && !isInside(c, i, "sourceSets") {
			filters = append(filters, taskFilters(c.Inside(i))...)
		}
	}
	return filters
}

func isInside(c testsource.Code, at int, block string) bool {
	start := c.Index(block)
	return start >= 0 && start < at && at < c.After(start+1)
}

func taskFilters(task testsource.Code) (filters []tool.Filter) {
	for i, token := range task {
		if !strings.HasPrefix(token.Text, "exclude") && !strings.HasPrefix(token.Text, "include") {
			continue
		}
		var values []string
		for _, value := range task.Cut(i, task.StatementEnd(i)) {
			if value.Kind == testsource.String {
				values = append(values, value.Value())
			}
		}
		switch token.Text {
		case "exclude":
			filters = append(filters, tool.Opposite(byClass(token.Text, values))...)
		case "excludeTestsMatching":
			filters = append(filters, tool.Opposite(byDottedName(token.Text, values))...)
		case "excludeTags":
			filters = append(filters, tool.Opposite(tool.Tagged(token.Text, strings.Join(values, "|")))...)
		case "includeTags":
			filters = append(filters, tool.Tagged(token.Text, strings.Join(values, "|"))...)
		}
	}
	return filters
}
