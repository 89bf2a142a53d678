// What newer versions of Go have built in. A program gets the declarations that it lacks.
package main

type _ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~uintptr | ~float32 | ~float64 | ~string
}

func min[T _ordered](least T, others ...T) T {
	for _, other := range others {
		if other < least || other != other {
			least = other
		}
	}
	return least
}

func max[T _ordered](most T, others ...T) T {
	for _, other := range others {
		if other > most || other != other {
			most = other
		}
	}
	return most
}

func clear(collection any) { _serve.Clear(collection) }

// _upTo stands for the integer in `for i := range n`.
func _upTo(n int) []struct{} {
	if n < 0 {
		return nil
	}
	return make([]struct{}, n)
}
