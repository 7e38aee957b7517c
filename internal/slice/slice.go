// Package slice has the few operations on lists that package slices lacks. None changes the list that it is given.
package slice

import "slices"

// Keep returns the items that are wanted, in a new list.
func Keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// Without returns the items that others lacks, in a new list.
func Without[T comparable](items, others []T) []T {
	return Keep(items, func(item T) bool { return !slices.Contains(others, item) })
}

// Map returns what convert makes of each item. The list is never nil, so JSON shows an empty one as [].
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// First returns the first n items, or all if there are fewer.
func First[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// Find returns the first item that is wanted, or the zero value.
func Find[T any](items []T, wanted func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return found, false
}

// Spread returns at most n items, taken at even steps from the whole list.
func Spread[T any](items []T, n int) []T {
	spread := make([]T, min(n, len(items)))
	for i := range spread {
		spread[i] = items[i*len(items)/len(spread)]
	}
	return spread
}

// MostFrequent returns the first in alphabetical order if several are, and "" of none.
func MostFrequent(all []string) string {
	counts, best := map[string]int{}, ""
	for _, s := range slices.Sorted(slices.Values(all)) {
		counts[s]++
		if counts[s] > counts[best] {
			best = s
		}
	}
	return best
}
