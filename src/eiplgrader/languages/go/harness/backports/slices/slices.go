// Package slices stands in for the most used part of the standard one before Go 1.21.
package slices

import (
	"cmp"
	"sort"
)

func Clone[S ~[]E, E any](items S) S { return append(items[:0:0], items...) }

func IndexFunc[S ~[]E, E any](items S, wanted func(E) bool) int {
	for i := range items {
		if wanted(items[i]) {
			return i
		}
	}
	return -1
}

func Index[S ~[]E, E comparable](items S, wanted E) int {
	return IndexFunc(items, func(item E) bool { return item == wanted })
}

func Contains[S ~[]E, E comparable](items S, wanted E) bool { return Index(items, wanted) >= 0 }

func ContainsFunc[S ~[]E, E any](items S, wanted func(E) bool) bool {
	return IndexFunc(items, wanted) >= 0
}

func Equal[S ~[]E, E comparable](one, other S) bool {
	same := len(one) == len(other)
	for i := 0; same && i < len(one); i++ {
		same = one[i] == other[i]
	}
	return same
}

func Reverse[S ~[]E, E any](items S) {
	for i := range items[:len(items)/2] {
		mirror := len(items) - 1 - i
		items[i], items[mirror] = items[mirror], items[i]
	}
}

func Min[S ~[]E, E cmp.Ordered](items S) E {
	least := items[0]
	for _, item := range items {
		if cmp.Less(item, least) {
			least = item
		}
	}
	return least
}

func Max[S ~[]E, E cmp.Ordered](items S) E {
	most := items[0]
	for _, item := range items {
		if item > most || item != item {
			most = item
		}
	}
	return most
}

func Sort[S ~[]E, E cmp.Ordered](items S) { SortFunc(items, cmp.Compare[E]) }

func SortFunc[S ~[]E, E any](items S, compare func(a, b E) int) {
	sort.Slice(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

func SortStableFunc[S ~[]E, E any](items S, compare func(a, b E) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

func IsSorted[S ~[]E, E cmp.Ordered](items S) bool {
	return sort.SliceIsSorted(items, func(i, j int) bool { return cmp.Less(items[i], items[j]) })
}

func BinarySearch[S ~[]E, E cmp.Ordered](items S, wanted E) (int, bool) {
	at := sort.Search(len(items), func(i int) bool { return !cmp.Less(items[i], wanted) })
	return at, at < len(items) && cmp.Compare(items[at], wanted) == 0
}

func Insert[S ~[]E, E any](items S, at int, more ...E) S {
	return append(items[:at], append(Clone(more), items[at:]...)...)
}

func Delete[S ~[]E, E any](items S, start, end int) S {
	_ = items[start:end:len(items)]
	return shortened(items, append(items[:start], items[end:]...))
}

func DeleteFunc[S ~[]E, E any](items S, unwanted func(E) bool) S {
	kept := items[:0]
	for _, item := range items {
		if !unwanted(item) {
			kept = append(kept, item)
		}
	}
	return shortened(items, kept)
}

func Compact[S ~[]E, E comparable](items S) S {
	kept := items[:0]
	for i, item := range items {
		if i == 0 || item != kept[len(kept)-1] {
			kept = append(kept, item)
		}
	}
	return shortened(items, kept)
}

// shortened zeroes what is left behind the kept items, as Go does from 1.22.
func shortened[S ~[]E, E any](items, kept S) S {
	copy(items[len(kept):], make(S, len(items)-len(kept)))
	return kept
}

// Collect and Sorted take what the stand-in for maps gives.
func Collect[E any](source <-chan E) (items []E) {
	for item := range source {
		items = append(items, item)
	}
	return items
}

func Sorted[E cmp.Ordered](source <-chan E) []E {
	items := Collect(source)
	Sort(items)
	return items
}
