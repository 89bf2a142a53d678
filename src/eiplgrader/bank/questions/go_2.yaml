# Finds the place of the smallest value.
title: Go 2
language: go
assumptions: a holds one or more integers, which all differ.
code: |
  func foo(a []int) int {
      x := 0
      for i, y := range a {
          if y < a[x] {
              x = i
          }
      }
      return x
  }
requires: |
  func allowed(a []int) bool {
      seen := map[int]bool{}
      for _, y := range a {
          seen[y] = true
      }
      return len(a) > 0 && len(seen) == len(a)
  }
tests:
  - parameters: {a: [6, 9, 4, 7]}
    expected: 2
  - parameters: {a: [-5, 3, -1]}
    expected: 0
  - parameters: {a: [8, 5, 3, 1]}
    expected: 3
  - parameters: {a: [4]}
    expected: 0
samples:
  correct:
    - Returns the index of the smallest number.
    - Finds the index at which the minimum of the slice is.
    - It gives the index of the lowest value in a.
  incorrect:
    - Returns the smallest number.
    - Returns the index of the largest number.
    - Counts the numbers that are smaller than the first one.
  line_by_line:
    - Set x to 0. Loop over each index i and value y of a. Compare y with the element at x. If y is
      smaller, set x to i. Return x.
    - A saved index starts at zero, then it ranges over the slice, checks if the current value is
      less than the value at the saved index, saves the current index when it is, and finally
      returns the saved index.
