package php

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var selection = &tool.Selection{Args: filters, Files: `phpunit(?:\.dist)?\.xml(?:\.dist)?`, Settings: settings}

func filters(args tool.Args) []tool.Filter {
	name := func(test testsource.Test) string { return strings.ReplaceAll(test.FullName(), " > ", "::") }
	patterns := func(flag string) []tool.Filter {
		return tool.Matching(flag, list.Map(args.Given(words.List(flag)), func(pattern string) string { return strings.Trim(pattern, "/") }), name)
	}
	return slices.Concat(
		patterns("--filter"), tool.Opposite(patterns("--exclude-filter")), withoutGroups("--exclude-group", args.Given("--exclude-group")),
		tool.Only("", args.Places(flags.Valued+" "+flags.Selecting, "")),
	)
}

func withoutGroups(name string, groups []string) []tool.Filter {
	return tool.Opposite(tool.Tagged(name, strings.ReplaceAll(strings.Join(groups, ","), ",", "|")))
}

func settings(_ string, src []byte) []tool.Filter {
	var file struct {
		Folders  []string `xml:"testsuites>testsuite>directory"`
		Files    []string `xml:"testsuites>testsuite>file"`
		Excluded []string `xml:"testsuites>testsuite>exclude"`
		Groups   []string `xml:"groups>exclude>group"`
	}
	_ = xml.Unmarshal(src, &file) // PHPUnit itself fails on a broken file
	places := slices.Concat(file.Folders, file.Files)
	// What one suite leaves out, another may hold.
	excluded := list.Filter(file.Excluded, func(place string) bool { return !slices.Contains(places, place) })
	return slices.Concat(tool.Only("testsuites", places), tool.Except("exclude", excluded), withoutGroups("groups", file.Groups))
}
