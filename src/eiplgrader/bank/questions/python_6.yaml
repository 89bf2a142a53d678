# A naming question: adds up the even numbers.
title: Python 6
language: python
kind: name
assumptions: a is a list of integers.
code: |
  def foo(a):
      x = 0
      for y in a:
          if y % 2 == 0:
              x += y
      return x
tests:
  - parameters: {a: [1, 2, 3, 4, 10]}
    expected: 16
  - parameters: {a: [7, 9]}
    expected: 0
  - parameters: {a: [-6, 5, 2]}
    expected: -4
  - parameters: {a: []}
    expected: 0
samples:
  correct:
    - sum_even_numbers
    - add_up_evens
    - total_of_even_values
  incorrect:
    - count_even_numbers
    - sum_odd_numbers
    - sum_all_numbers
