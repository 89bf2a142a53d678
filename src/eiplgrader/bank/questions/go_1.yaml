# Lists the first multiples of a number.
title: Go 1
language: go
assumptions: a and b are greater than 0.
code: |
  func foo(a int, b int) []int {
      z := []int{}
      for i := 1; i <= b; i++ {
          z = append(z, a*i)
      }
      return z
  }
requires: |
  func allowed(a int, b int) bool {
      return a > 0 && b > 0
  }
tests:
  - parameters: {a: 3, b: 4}
    expected: [3, 6, 9, 12]
  - parameters: {a: 7, b: 1}
    expected: [7]
  - parameters: {a: 2, b: 5}
    expected: [2, 4, 6, 8, 10]
samples:
  correct:
    - Returns the first b positive multiples of a.
    - Lists the multiples of a from a up to a times b.
    - It gives the times table of a, from 1 times a to b times a.
  incorrect:
    - Returns the first a positive multiples of b.
    - Lists the numbers from a to b.
    - Returns the first b powers of a.
  line_by_line:
    - Make an empty slice z. Loop i from 1 up to and including b. Multiply a by i. Append the
      product to z. Return z.
    - It creates a slice, starts a counter at one, keeps going while the counter is at most b, adds
      a times the counter to the slice, and at the end returns the slice.
