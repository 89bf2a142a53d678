// Package cmp stands in for the standard one before Go 1.21.
package cmp

type Ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~uintptr | ~float32 | ~float64 | ~string
}

// Less puts NaN before every number.
func Less[T Ordered](a, b T) bool { return a < b || a != a && b == b }

func Compare[T Ordered](a, b T) int {
	switch {
	case Less(a, b):
		return -1
	case Less(b, a):
		return 1
	}
	return 0
}
