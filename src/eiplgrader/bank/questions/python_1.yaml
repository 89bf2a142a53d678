# Counts the negative numbers.
title: Python 1
language: python
assumptions: a is a list of integers.
code: |
  def foo(a):
      x = 0
      for y in a:
          if y < 0:
              x += 1
      return x
tests:
  - parameters: {a: [3, -1, -4, 0, 5, -9]}
    expected: 3
  - parameters: {a: [1, 2]}
    expected: 0
  - parameters: {a: [-2, -2, 7]}
    expected: 2
  - parameters: {a: []}
    expected: 0
samples:
  correct:
    - Counts the negative numbers in the list.
    - Returns how many values are below zero.
    - It gives the number of negative integers in a.
  incorrect:
    - Counts the positive numbers in the list.
    - Adds up the negative numbers.
    - Returns how many values are zero or less.
  line_by_line:
    - Set x to 0. Loop over each y in a. Check whether y is less than 0. If it is, add 1 to x. After
      the loop, return x.
    - First a counter starts at zero, then it goes through the list, then it compares each item with
      0, and when the item is smaller the counter goes up by one, and finally the counter is
      returned.
