package rust

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/tool"
)

var selection = &tool.Selection{Args: func(args tool.Args) (filters []tool.Filter) {
	for _, part := range slices.DeleteFunc(args.Given("--skip"), func(part string) bool { return !tool.IsPlain(part) }) {
		filters = append(filters, tool.Filter{Text: "--skip " + part, Test: func(_ string, test testsource.Test) bool {
			return !strings.Contains(strings.ReplaceAll(test.FullName(), " > ", "::"), part)
		}})
	}
	return filters
}}
