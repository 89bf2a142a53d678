// Package maps stands in for the standard one before Go 1.21. A filled channel stands for an
// iterator, since `range` takes one value at a time from either.
package maps

func Keys[M ~map[K]V, K comparable, V any](entries M) <-chan K {
	keys := make(chan K, len(entries))
	for key := range entries {
		keys <- key
	}
	close(keys)
	return keys
}

func Values[M ~map[K]V, K comparable, V any](entries M) <-chan V {
	values := make(chan V, len(entries))
	for _, value := range entries {
		values <- value
	}
	close(values)
	return values
}

func Copy[M ~map[K]V, N ~map[K]V, K comparable, V any](into M, from N) {
	for key, value := range from {
		into[key] = value
	}
}

func Clone[M ~map[K]V, K comparable, V any](entries M) M {
	if entries == nil {
		return nil
	}
	clone := make(M, len(entries))
	Copy(clone, entries)
	return clone
}

func Equal[M ~map[K]V, N ~map[K]V, K, V comparable](one M, other N) bool {
	for key, value := range one {
		if found, has := other[key]; !has || found != value {
			return false
		}
	}
	return len(one) == len(other)
}
