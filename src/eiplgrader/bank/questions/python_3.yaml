# Lists the running totals.
title: Python 3
language: python
assumptions: a is a list of integers.
code: |
  def foo(a):
      x = 0
      z = []
      for y in a:
          x += y
          z.append(x)
      return z
tests:
  - parameters: {a: [1, 2, 3, 4]}
    expected: [1, 3, 6, 10]
  - parameters: {a: [5, -7, 2]}
    expected: [5, -2, 0]
  - parameters: {a: [8]}
    expected: [8]
  - parameters: {a: []}
    expected: []
samples:
  correct:
    - Returns a list of the running totals of the numbers.
    - Computes the cumulative sums of the list.
    - Gives a list in which each entry is the sum of all the numbers up to and including that
      position.
  incorrect:
    - Returns the sum of the list.
    - Returns a list of the running products of the numbers.
    - Makes a list of the sums of each pair of neighbouring numbers.
  line_by_line:
    - Set x to 0. Make an empty list z. Loop over each y in a. Add y to x. Append x to z. After the
      loop, return z.
    - It starts a total at zero and creates an empty list, then goes through the numbers, adds each
      one to the total, puts the total on the end of the new list, and finally returns the new list.
