// Package list holds the few operations on slices that the standard library lacks.
package list

import "slices"

// Filter returns the items that keep accepts, in a new slice.
func Filter[S ~[]T, T any](items S, keep func(T) bool) S {
	var kept S
	for i, item := range items {
		if !keep(item) {
			continue
		}
		// Growing step by step would leave a long list's size in garbage several times over.
		if i == len(kept) && i == 64 {
			kept = slices.Grow(kept, len(items)-i)
		}
		kept = append(kept, item)
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := slices.Grow([]R(nil), len(items))
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

// All reports whether holds accepts each item. It is true of none.
func All[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// SomeAndAll is All for a list that must not be empty.
func SomeAndAll[T any](items []T, holds func(T) bool) bool {
	return len(items) > 0 && All(items, holds)
}
