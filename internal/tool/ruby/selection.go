package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/tool"
)

var rspecSelection = &tool.Selection{
	Args: rspecFilters, Variable: "SPEC_OPTS", Files: `\.rspec`,
	Settings: func(_ string, src []byte) []tool.Filter {
		return rspecFilters(strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(string(src))))
	},
}

func rspecFilters(args tool.Args) []tool.Filter {
	filters := slices.Concat(
		tool.Except("--exclude-pattern", args.Given("--exclude-pattern")), tool.Only("--pattern", args.Given("-P --pattern")),
		tool.Only("", args.Places(rspecFlags.Valued+" "+rspecFlags.Selecting, "")),
	)
	for _, tag := range args.Given("-t --tag") {
		if name, negated := strings.CutPrefix(tag, "~"); negated {
			filters = append(filters, tool.Tagged("--tag", "not "+name)...)
		}
	}
	return filters
}
