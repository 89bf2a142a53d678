# Keeps the values that occur once.
title: Python 4
language: python
assumptions: a is a list of integers.
code: |
  def foo(a):
      z = []
      for y in a:
          if a.count(y) == 1:
              z.append(y)
      return z
tests:
  - parameters: {a: [4, 2, 4, 7, 1]}
    expected: [2, 7, 1]
  - parameters: {a: [3, 3, 3, 9]}
    expected: [9]
  - parameters: {a: [5, 6, 5, 6]}
    expected: []
  - parameters: {a: []}
    expected: []
samples:
  correct:
    - Returns a list of the values that appear exactly once.
    - Keeps only the numbers that are never repeated in the list.
    - Filters out every number that occurs more than once.
  incorrect:
    - Returns a list of the values that appear more than once.
    - Removes duplicates, keeping the first copy of each value.
    - Counts how many values appear exactly once.
  line_by_line:
    - Make an empty list z. Loop over each y in a. Count how many times y is in a. If the count
      equals 1, append y to z. Return z.
    - First it creates a new list, then it visits every item, then it counts that item in the
      original list, adds the item to the new list when the count is one, and last it returns the
      new list.
