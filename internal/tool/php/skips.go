package php

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var idioms = &testsource.Idioms{
	Environments: "$_ENV $_SERVER", Lookups: "getenv env", Platforms: "PHP_OS PHP_OS_FAMILY",
	Installed: words.List("extension_loaded function_exists class_exists interface_exists").Has,
	Call: func(name string, arguments testsource.Code) (testsource.Clause, bool) {
		readsVariable := words.List("getenv env $_ENV $_SERVER").Has(arguments.At(0).Text) && arguments.At(2).Kind == testsource.String
		set := testsource.Is(arguments.At(2).Value(), "set")
		if name == "empty" {
			return set.Not(), readsVariable
		}
		return set, readsVariable && name == "isset"
	},
}

// runtimeSkips finds the calls of markTestSkipped in a body.
func (p *phpParser) runtimeSkips(body testsource.Code) []testsource.Condition {
	return p.BracedSkips(body, func(c testsource.Code, i int) []testsource.Condition {
		if c.Is(i, "markTestSkipped", "(") || c.Is(i, "markTestIncomplete", "(") {
			return []testsource.Condition{testsource.Always(c[i].Line)}
		}
		return nil
	})
}

// chainedSkips reads Pest's ->skip(), ->todo() and their like.
func (p *phpParser) chainedSkips(chain testsource.Code) (skips []testsource.Condition) {
	for i := 0; chain.Is(i, "->"); i = chain.After(i + 2) {
		method, line, first := chain.At(i+1).Text, chain[i].Line, chain.Argument(i+2, 0)
		switch skipped, only := strings.TrimPrefix(method, "skipOn"), strings.TrimPrefix(method, "onlyOn"); {
		case method == "todo", method == "skip" && (len(first) == 0 || first.Is(0, "message", ":")):
			skips = append(skips, testsource.Always(line))
		case method == "skip" && (first.Is(0, "fn") || first.Is(0, "function")):
			condition := closureBody(first)
			if condition.Is(0, "return") {
				condition = condition.Cut(1, len(condition)-1)
			}
			skips = append(skips, p.SkipIf(condition, line)...)
		case method == "skip":
			skips = append(skips, p.SkipIf(first, line)...)
		case method == "fails":
			skips = append(skips, testsource.ExpectedToFail(line))
		case method == "skipOnCi":
			skips = append(skips, testsource.Is("CI", "set").Skips(line))
		case method == "skipLocally":
			skips = append(skips, testsource.Is("CI", "set").Not().Skips(line))
		case method == "skipOnPhp":
			skips = append(skips, testsource.Is("PHP", first.At(0).Value()).Skips(line))
		case skipped != method:
			skips = append(skips, testsource.Is("the platform", skipped).Skips(line))
		case only != method:
			skips = append(skips, testsource.Is("the platform", only).Not().Skips(line))
		}
	}
	return skips
}

type attribute struct {
	name      string
	arguments []testsource.Code
	line      int
}

// attributes returns those at the start of a declaration, without their namespaces.
func attributes(c testsource.Code) (all []attribute) {
	for i := 0; c.Is(i, "#", "["); i = c.After(i + 1) {
		for _, one := range c.Inside(i + 1).Split(",") {
			open := one.Find(0, func(j int) bool { return one.Is(j, "(") })
			all = append(all, attribute{one.At(open - 1).Text, one.Arguments(open), c[i].Line})
		}
	}
	return all
}

var requiresAnnotation = lazyre.New(`@requires[ \t]+(\w+)[ \t]+([^*\r\n]+)`)

// requirements reads #[RequiresPhpExtension("redis")] and "@requires extension redis".
func requirements(d declaration) (skips []testsource.Condition) {
	for _, match := range requiresAnnotation.FindAllStringSubmatch(d.comments, testsource.MaxNesting) {
		skips = append(skips, requirement(match[1], strings.TrimSpace(match[2])).Not().Skips(d.Code[0].Line))
	}
	for _, a := range attributes(d.Code) {
		if kind, found := strings.CutPrefix(a.name, "Requires"); found && len(a.arguments) > 0 {
			skips = append(skips, requirement(kind, a.arguments[0].At(0).Value()).Not().Skips(a.line))
		}
	}
	return skips
}

func requirement(kind, value string) testsource.Clause {
	switch kind {
	case "PHP", "Php":
		return testsource.Is("PHP", value)
	case "PHPUnit", "Phpunit":
		return testsource.Is("PHPUnit", value)
	case "OS", "OSFAMILY", "OperatingSystem", "OperatingSystemFamily":
		return testsource.Is("the platform", value)
	case "EnvironmentVariable", "Setting", "setting":
		return testsource.Is(value, "set")
	default:
		return testsource.Is(value, "installed")
	}
}

var groupAnnotation = lazyre.New(`@group[ \t]+([\w-]+)`)

// groupsOf reads #[Group("slow")] and "@group slow".
func groupsOf(d declaration) (groups []string) {
	for _, match := range groupAnnotation.FindAllStringSubmatch(d.comments, testsource.MaxNesting) {
		groups = append(groups, match[1])
	}
	for _, a := range attributes(d.Code) {
		if a.name == "Group" && len(a.arguments) > 0 {
			groups = append(groups, a.arguments[0].At(0).Value())
		}
	}
	return groups
}
