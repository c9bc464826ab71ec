package purpose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Filtered reports whether the command selects a subset of the tests, by a
// filter, a path or a package.
func (c Command) Filtered() bool {
	switch {
	case c.Known.Filtered != nil:
		return c.Known.Filtered(c.args())
	case c.call != nil:
		choosesPackages := slices.ContainsFunc(c.call.Selectors, func(flag string) bool { return strings.Contains(flag, "=") })
		return choosesPackages || catalog.AnyFlags().Selects(c.call.Args)
	case c.Known.Targets != nil:
		// Its operands are tasks, and it may pass flags on to them.
		return c.args().HasFlag(catalog.AnyFlags().Selecting)
	default:
		return cmp.Or(c.Known.Flags, catalog.AnyFlags()).Selects(c.args())
	}
}

// Selection is the words by which the command selects its tests, or "" when it runs them all.
func (c Command) Selection() string {
	if !c.Filtered() {
		return ""
	}
	args, flags := c.args(), cmp.Or(c.Known.Flags, catalog.AnyFlags())
	var selectors []string
	if c.call != nil {
		args, flags, selectors = c.call.Args, catalog.AnyFlags(), c.call.Selectors
	}
	return strings.Join(slices.Concat(selectors, args.Values(flags.Selecting), args.Operands(flags.Valued)), " ")
}

// AffectedOnly reports whether the command leaves it to its tool to work out
// which tests a change can reach.
func (c Command) AffectedOnly() bool {
	args, flags := tool.Args(c.Args), catalog.AnyFlags()
	return args.HasFlag(flags.Affected) ||
		slices.ContainsFunc(args.Values(flags.Filters), func(filter string) bool { return strings.Contains(filter, "[") })
}

// RelatedOnly reports whether a runner is told to choose test files by what changed.
func (c Command) RelatedOnly() bool { return tool.Args(c.Args).HasFlag(catalog.AnyFlags().Related) }

// Shard returns the part of the suite that the command is given, as in
// --shard=2/3. It returns zeros when there is none, or a variable holds it.
func (c Command) Shard() (index, total int) {
	for _, find := range catalog.AnyFlags().Shards {
		part, parts, _ := strings.Cut(find(c.Args), "/")
		index, _ = strconv.Atoi(part)
		total, _ = strconv.Atoi(parts)
		if index >= 1 && index <= total {
			return index, total
		}
	}
	return 0, 0
}

// OnlyBenchmarks reports whether the command runs benchmarks and no test, though
// it prints what one that ran them all would.
func (c Command) OnlyBenchmarks() bool {
	return c.Runner() != "" && c.Known.Benchmarks != nil && c.Known.Benchmarks(c.args())
}
