package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"mvdan.cc/sh/v3/shell"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var pytestSelection = &tool.Selection{
	Args: pytestFilters, Variable: "PYTEST_ADDOPTS",
	Files: `\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py`, Settings: pytestSettings, Defaults: pytestDefaults,
}

func pytestFilters(args tool.Args) []tool.Filter {
	filters := slices.Concat(
		tool.Except("--ignore", args.Given("--ignore")), tool.Except("--ignore-glob", args.Given("--ignore-glob")),
		tool.Tagged("-m", args.Last("-m")), byKeyword(args.Last("-k")),
	)
	for _, id := range args.Given("--deselect") {
		for _, without := range tool.Opposite(byNode("--deselect", []string{id})) {
			without.Partial = strings.Contains(id, "[")
			filters = append(filters, without)
		}
	}
	if !args.Has("--pyargs") {
		filters = append(filters, byNode("", args.Places(pytestValued+" -k -m --deselect --ignore --ignore-glob --config-file --basetemp", ""))...)
	}
	return filters
}

func pytestDefaults(args tool.Args, settings []tool.Filter) (filters []tool.Filter) {
	places := args.Places(pytestValued, "")
	isDefault := func(option string) bool {
		isSet := slices.ContainsFunc(settings, func(f tool.Filter) bool { return strings.HasPrefix(f.Text, option) })
		return !isSet && !args.HasFlag("-o --override-ini -c --config-file --doctest-modules") && tool.IsPlain(append(places, ".")...)
	}
	isGiven := func(part string) bool {
		return slices.ContainsFunc(places, func(place string) bool { return strings.Contains(place, part) || strings.Contains(place, "*") })
	}
	if isDefault("norecursedirs") {
		filters = append(filters, tool.Filter{Text: "the default norecursedirs", File: func(file string) bool {
			return !slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return unsearched.MatchString(dir) && !isGiven(dir) })
		}})
	}
	if isDefault("python_files") {
		filters = append(filters, tool.Filter{Text: "the default python_files", File: func(file string) bool {
			name := path.Base(file)
			return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py") || isGiven(name)
		}})
	}
	return filters
}

var unsearched = lazyre.New(`^(?:\..+|.*\.egg|build|dist|venv)$`)

// byNode lets run what one of the paths or ids such as "tests/test_cart.py::TestTotal" names.
func byNode(flag string, ids []string) []tool.Filter {
	filters := tool.Only(flag, ids)
	if len(filters) == 0 || !strings.Contains(filters[0].Text, "::") {
		return filters
	}
	filters[0].File, filters[0].Test = nil, func(file string, test testsource.Test) bool {
		return slices.ContainsFunc(ids, func(id string) bool {
			id, _, _ = strings.Cut(id, "[")
			place, name, _ := strings.Cut(id, "::")
			return tool.Covers(place, file) && (name == "" || strings.HasPrefix(nodeName(test)+"::", name+"::"))
		})
	}
	return filters
}

func nodeName(test testsource.Test) string { return strings.ReplaceAll(test.FullName(), " > ", "::") }

func byKeyword(expression string) []tool.Filter {
	satisfied := tool.Expression(expression)
	if satisfied == nil {
		return nil
	}
	return []tool.Filter{{Text: "-k " + expression, Topic: "-k", Test: func(file string, test testsource.Test) bool {
		names := strings.ToLower(file + " " + nodeName(test) + " " + strings.Join(test.Tags, " "))
		return satisfied(func(word string) bool { return strings.Contains(names, strings.ToLower(word)) })
	}}}
}

func pytestSettings(name string, src []byte) []tool.Filter {
	if name == "conftest.py" {
		return conftestFilters(syntax.Code(src))
	}
	options := iniOptions(string(src))
	if path.Ext(name) == ".toml" {
		options = tomlOptions(string(src))
	}
	filters := slices.Concat(
		pytestFilters(options["addopts"]), tool.Only("testpaths", options["testpaths"]), tool.Except("norecursedirs", options["norecursedirs"]),
		byPrefix("python_functions", options, func(test testsource.Test) string { return test.Name }),
		byPrefix("python_classes", options, func(test testsource.Test) string { return cmp.Or(test.Suites...) }),
	)
	for _, names := range tool.Only("python_files", options["python_files"]) {
		names.Topic = ""
		filters = append(filters, names)
	}
	return filters
}

// byPrefix reads an option whose values are prefixes or globs. They do not bear on the heirs of TestCase.
func byPrefix(option string, options map[string][]string, nameOf func(testsource.Test) string) []tool.Filter {
	prefixes := options[option]
	if len(prefixes) == 0 {
		return nil
	}
	return []tool.Filter{{Text: option + " " + strings.Join(prefixes, " "), Test: func(_ string, test testsource.Test) bool {
		name := nameOf(test)
		return name == "" || test.Framework == "" || slices.ContainsFunc(prefixes, func(prefix string) bool {
			matches, _ := path.Match(prefix, name) // a broken glob matches nothing
			return matches || strings.HasPrefix(name, prefix)
		})
	}}}
}

// splitWords splits a value as a shell would. One that cannot be split says nothing.
func splitWords(value string) []string {
	fields, _ := shell.Fields(strings.ReplaceAll(value, "\n", " "), func(name string) string { return "$" + name })
	return fields
}

func tomlOptions(src string) map[string][]string {
	var file struct {
		Tool   struct{ Pytest map[string]any }
		Pytest map[string]any
	}
	_, _ = toml.Decode(src, &file) // pytest itself fails on a broken file
	table := file.Tool.Pytest
	if nested, ok := table["ini_options"].(map[string]any); ok {
		table = nested
	} else if table == nil {
		table = file.Pytest
	}
	options := map[string][]string{}
	for key, value := range table {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if text, _ := item.(string); isList && !strings.HasPrefix(text, "-") {
				options[key] = append(options[key], text)
			} else {
				options[key] = append(options[key], splitWords(text)...)
			}
		}
	}
	return options
}

func iniOptions(src string) map[string][]string {
	options, section, key := map[string][]string{}, "", ""
	for line := range strings.Lines(src) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section = value
		case line[0] != ' ' && line[0] != '\t':
			key, value, _ = strings.Cut(value, "=")
		}
		if isOwn := section == "[pytest]" || section == "[tool:pytest]"; isOwn && value != section {
			options[strings.TrimSpace(key)] = append(options[strings.TrimSpace(key)], splitWords(value)...)
		}
	}
	return options
}

func conftestFilters(c testsource.Code) (filters []tool.Filter) {
	for _, s := range statements(logicalLines(c)) {
		source := s.source()
		switch name := s.head.At(1).Text; {
		case s.head.Is(0, "def") && strings.HasPrefix(name, "pytest_") && dropsTests(source), s.isAutomatic() && dropsTests(source):
			filters = append(filters, namedInHook(name, c, source)...)
		case words.List("collect_ignore collect_ignore_glob").Has(s.head[0].Text):
			filters = append(filters, tool.Except(s.head[0].Text, texts(source))...)
		case s.head.Is(0, "if") && !asksForPlatform(s.head):
			filters = append(filters, conftestFilters(slices.Concat(s.body...))...)
		}
	}
	return filters
}

func asksForPlatform(condition testsource.Code) bool {
	return words.List("platform version os implementation pypy windows").HasAny(words.Split(condition.String()))
}

func dropsTests(hook testsource.Code) bool {
	return words.List("skip xfail remove pop deselected ignore").HasAny(words.Of(hook.String())) || strings.Contains(hook.String(), "items[:]")
}

// namedInHook leaves out the tests that a hook, or a constant that it uses, spells out.
func namedInHook(hook string, file, body testsource.Code) (filters []tool.Filter) {
	named := texts(body)
	for _, line := range logicalLines(file) {
		if line.Is(1, "=") && slices.ContainsFunc(body, func(token testsource.Piece) bool { return token.Text == line[0].Text }) && line[0].Column == 0 {
			named = append(named, texts(line)...)
		}
	}
	named = list.Filter(named, func(text string) bool { return strings.Contains(text, "test_") && len(text) > len("test_") })
	for _, name := range slices.Compact(append(named, partsOfNames(body)...)) {
		filters = append(filters, tool.Filter{Text: hook + " " + name, Test: func(file string, test testsource.Test) bool {
			return !strings.Contains(file+"::"+nodeName(test), name)
		}})
	}
	return filters
}

var soughtInName = lazyre.New(`["']([\w./-]{3,})["'] (?:not )?in (?:str\()?(?:[\w.]+\.(?:name|nodeid|stem|basename)|[\w.]*path)\b`)

// partsOfNames returns the words that a hook looks for in the names of tests and files, unless it only orders them or can be turned off.
func partsOfNames(hook testsource.Code) []string {
	if words.List("sort sorted getoption option environ getenv platform version").HasAny(words.Split(hook.String())) {
		return nil
	}
	return list.Map(soughtInName.FindAllStringSubmatch(hook.String(), -1), func(match []string) string { return match[1] })
}

func texts(c testsource.Code) []string {
	return list.Map(list.Filter(c, func(token testsource.Piece) bool { return token.Kind == testsource.String }), testsource.Piece.Value)
}

var unittestSelection = &tool.Selection{Args: func(args tool.Args) []tool.Filter {
	filters := []tool.Filter{{Text: "unittest, which collects only the heirs of TestCase", Test: func(_ string, test testsource.Test) bool { return test.Framework == "" }}}
	for _, pattern := range tool.Only("-p", args.Given("-p --pattern")) {
		pattern.Topic = ""
		filters = append(filters, pattern)
	}
	return append(filters, tool.Only("-s", list.Filter(args.Given("-s --start-directory"), func(dir string) bool { return !strings.Contains(dir, ".") }))...)
}}
