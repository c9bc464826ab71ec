package rust

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var selection = &tool.Selection{Args: func(args tool.Args) (filters []tool.Filter) {
	for _, part := range slices.DeleteFunc(args.Given("--skip"), func(part string) bool { return !tool.IsPlain(part) }) {
		filters = append(filters, tool.Filter{Text: "--skip " + part, Test: func(_ string, test testsource.Test) bool {
			return !strings.Contains(strings.ReplaceAll(test.FullName(), " > ", "::"), part)
		}})
	}
	return append(filters, byTarget(args)...)
}}

// byTarget reads the flags that choose among a crate's own tests and those in tests/.
func byTarget(args tool.Args) []tool.Filter {
	const own words.List = "--lib --bins --bin"
	named := args.Given("--test")
	if !args.HasFlag(own+" --test") || args.Has("--tests --all-targets") || !tool.IsPlain(append(named, "test")...) {
		return nil
	}
	text := strings.Join(append(list.Filter(args, own.Has), list.Map(named, func(name string) string { return "--test " + name })...), " ")
	return []tool.Filter{{Text: text, File: func(file string) bool {
		if strings.Contains("/"+file, "/src/") || !strings.Contains("/"+file, "/tests/") {
			return args.HasFlag(own)
		}
		// A target may take in any of the files beside it.
		return len(named) > 0
	}}}
}
