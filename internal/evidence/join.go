package evidence

import "slices"

// Join returns the set in a fixed order.
func Join(set Set) Set {
	set.Executions = slices.Clone(set.Executions)
	slices.SortStableFunc(set.Executions, func(a, b Execution) int { return a.Origin.Compare(b.Origin) })
	return set
}
