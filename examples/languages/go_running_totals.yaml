title: Running totals
language: go
code: |
  func foo(nums []int) []int {
      var out []int
      total := 0
      for _, n := range nums {
          total += n
          out = append(out, total)
      }
      return out
  }
tests:
  - parameters: {nums: [1, 2, 3, 4]}
  - parameters: {nums: [5, -2, 0, -7]}
  - parameters: {nums: [9]}
  - parameters: {nums: []}
samples:
  correct:
    - returns the running totals of the numbers
    - makes a slice of the cumulative sums
    - gives a new list in which each element is the sum of the numbers up to and including that position
  incorrect:
    - returns a copy of the slice
    - adds each number to the one after it
    - returns the largest number so far at each position
