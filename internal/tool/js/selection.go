package js

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var (
	vitestSelection = &tool.Selection{Args: vitestFilters, Files: `(?:vitest|vite)\.config\.[cm]?[jt]s`, Settings: vitestSettings}
	jestSelection   = &tool.Selection{Args: jestFilters, Files: `jest\.config\.(?:[cm]?[jt]s|json)|package\.json`, Settings: jestSettings}
	mochaSelection  = &tool.Selection{Args: mochaFilters, Files: `\.mocharc\.(?:c?js|jsonc?)|package\.json`, Settings: mochaSettings}
	nodeSelection   = &tool.Selection{Args: nodeFilters}
)

func fullTitle(test testsource.Test) string { return strings.ReplaceAll(test.FullName(), " > ", " ") }

func vitestFilters(args tool.Args) []tool.Filter {
	filters := slices.Concat(tool.Except("--exclude", args.Given("--exclude")), tool.Matching("-t", args.Given("-t --testNamePattern"), fullTitle))
	// An operand is any part of a path.
	parts := args.Places(vitestValued+" -t --testNamePattern --exclude --project --shard --dir --root", "run watch dev")
	if tool.IsPlain(parts...) && !args.Has("related bench") {
		filters = append(filters, tool.Filter{Text: strings.Join(parts, " "), File: func(file string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return tool.Covers(part, file) || strings.Contains(file, path.Clean(part)) })
		}})
	}
	return filters
}

// vitestSettings lets a file run that the settings of any one project let run.
func vitestSettings(_ string, src []byte) []tool.Filter {
	c := syntax.Code(src)
	var projects [][]tool.Filter
	for i := range c {
		if object := c.Inside(i + 2); c[i].Value() == "test" && c.Is(i+1, ":", "{") {
			own := slices.Concat(
				tool.Only("include", allTexts(option(object, "include"))), tool.Except("exclude", someTexts(option(object, "exclude"))),
				tool.Matching("testNamePattern", allTexts(option(object, "testNamePattern")), fullTitle),
			)
			if len(own) > 0 || option(object, "projects") == nil {
				projects = append(projects, own)
			}
		}
	}
	if len(projects) == 1 {
		return projects[0]
	}
	texts := list.Map(slices.Concat(projects...), func(f tool.Filter) string { return f.Text })
	return []tool.Filter{{Text: strings.Join(texts, ", "), File: func(file string) bool {
		return len(projects) == 0 || slices.ContainsFunc(projects, func(own []tool.Filter) bool {
			return list.All(own, func(f tool.Filter) bool { return f.File == nil || f.File(file) })
		})
	}}}
}

func jestFilters(args tool.Args) []tool.Filter {
	const lists = "--testPathIgnorePatterns --modulePathIgnorePatterns"
	places := args.Places(jestValued+" -t --testNamePattern --testPathPattern --testPathPatterns --selectProjects --shard "+lists, "test")
	if args.HasFlag(lists + " --findRelatedTests --projects --selectProjects") {
		places = nil
	}
	return slices.Concat(
		pathsNotMatching("--testPathIgnorePatterns", args.Values(lists)), tool.Matching("-t", args.Given("-t --testNamePattern"), fullTitle),
		pathsMatching("", append(places, args.Given("--testPathPattern --testPathPatterns")...)),
	)
}

func jestSettings(name string, src []byte) []tool.Filter {
	c := section(name, "jest", syntax.Code(src))
	if anywhere(c, "projects") != nil {
		return nil
	}
	globs := list.Map(allTexts(anywhere(c, "testMatch")), withoutRoot)
	var refused []string
	for _, glob := range globs {
		if rest, negated := strings.CutPrefix(glob, "!"); negated {
			refused = append(refused, withoutRoot(rest))
		}
	}
	return slices.Concat(
		pathsNotMatching("testPathIgnorePatterns", someTexts(anywhere(c, "testPathIgnorePatterns"))),
		pathsNotMatching("modulePathIgnorePatterns", someTexts(anywhere(c, "modulePathIgnorePatterns"))),
		pathsMatching("testRegex", allTexts(anywhere(c, "testRegex"))), tool.Only("testMatch", globs), tool.Except("testMatch !", refused),
		tool.Only("roots", list.Map(allTexts(anywhere(c, "roots")), withoutRoot)),
		tool.Matching("testNamePattern", allTexts(anywhere(c, "testNamePattern")), fullTitle),
	)
}

func withoutRoot(pattern string) string { return strings.TrimPrefix(pattern, "<rootDir>") }

func pathsMatching(name string, patterns []string) []tool.Filter {
	pattern, err := regexp.Compile(strings.Join(list.Map(patterns, func(p string) string { return strings.TrimPrefix(withoutRoot(p), "./") }), "|"))
	if err != nil || !tool.IsPlain(patterns...) {
		return nil
	}
	return []tool.Filter{{Text: strings.TrimSpace(name + " " + strings.Join(patterns, " ")), File: func(file string) bool {
		return pattern.MatchString("/" + file)
	}}}
}

func pathsNotMatching(name string, patterns []string) (filters []tool.Filter) {
	for _, pattern := range patterns {
		filters = append(filters, tool.Opposite(pathsMatching(name, []string{pattern}))...)
	}
	return filters
}

func mochaFilters(args tool.Args) []tool.Filter {
	titles := tool.Matching("--grep", append(args.Given("-g --grep"), list.Map(args.Given("-f --fgrep"), regexp.QuoteMeta)...), fullTitle)
	if args.Has("-i --invert") {
		titles = tool.Opposite(titles)
	}
	const valued = mochaValued + " -g --grep -f --fgrep --ignore --exclude -R -u --ui --file --extension -s --slow"
	return slices.Concat(titles, tool.Except("--ignore", args.Given("--ignore --exclude")), tool.Only("", withAnyExtension(args.Places(valued, ""))))
}

func mochaSettings(name string, src []byte) []tool.Filter {
	c := section(name, "mocha", syntax.Code(src))
	titles := tool.Matching("grep", allTexts(anywhere(c, "grep")), fullTitle)
	if anywhere(c, "invert").Is(0, "true") {
		titles = tool.Opposite(titles)
	}
	return slices.Concat(titles, tool.Only("spec", withAnyExtension(allTexts(anywhere(c, "spec")))),
		tool.Except("ignore", slices.Concat(someTexts(anywhere(c, "ignore")), someTexts(anywhere(c, "exclude")))))
}

func nodeFilters(args tool.Args) []tool.Filter {
	const valued = nodeValued + " --test-name-pattern --test-skip-pattern --loader --env-file"
	return slices.Concat(
		tool.Matching("--test-name-pattern", args.Given("--test-name-pattern"), fullTitle),
		tool.Opposite(tool.Matching("--test-skip-pattern", args.Given("--test-skip-pattern"), fullTitle)),
		tool.Only("", withAnyExtension(args.Places(valued, ""))),
	)
}

// withAnyExtension lets a path name the source of the file that is run. A built copy may come from anywhere.
func withAnyExtension(globs []string) []string {
	if slices.ContainsFunc(globs, func(glob string) bool { return words.List("dist build out lib").HasAny(words.Of(path.Dir(glob))) }) {
		return nil
	}
	return list.Map(globs, func(glob string) string {
		if bare := withoutScriptExt(glob); bare != glob {
			return bare + ".*"
		}
		return glob
	})
}

// section returns a runner's settings: its key in the manifest, or all of a file of its own.
func section(name, key string, c testsource.Code) testsource.Code {
	if name != "package.json" {
		return c
	}
	return option(c.Inside(0), key)
}

// option returns the value of one of an object's own keys.
func option(object testsource.Code, key string) testsource.Code {
	for _, field := range object.Split(",") {
		if field.At(0).Value() == key && field.Is(1, ":") {
			return field[2:]
		}
	}
	return nil
}

// anywhere returns the value of the first key of this name, however deep it lies.
func anywhere(c testsource.Code, key string) testsource.Code {
	for i := range c {
		if c[i].Value() == key && c.Is(i+1, ":") {
			return c.Cut(i+2, c.Find(i+2, func(j int) bool { return c.Is(j, ",") }))
		}
	}
	return nil
}

func items(value testsource.Code) []testsource.Code {
	if value.Is(0, "[") {
		value = value.Inside(0)
	}
	return value.Split(",")
}

// someTexts returns the items of a list that are written out.
func someTexts(value testsource.Code) (texts []string) {
	for _, item := range items(value) {
		if text, ok := item.Literal(); ok {
			texts = append(texts, text)
		} else if source := item.At(0).Text; item.At(0).Kind == testsource.Regexp {
			texts = append(texts, source[1:max(1, strings.LastIndexByte(source, '/'))])
		}
	}
	return texts
}

// allTexts returns the items of a list if every one is written out.
func allTexts(value testsource.Code) []string {
	if texts := someTexts(value); len(texts) == len(items(value)) {
		return texts
	}
	return nil
}
