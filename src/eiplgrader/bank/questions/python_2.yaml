# Finds the longest string.
title: Python 2
language: python
assumptions: a is a list of one or more strings, whose lengths all differ.
code: |
  def foo(a):
      x = a[0]
      for y in a:
          if len(y) > len(x):
              x = y
      return x
requires: |
  def allowed(a):
      return len(a) > 0 and len({len(y) for y in a}) == len(a)
tests:
  - parameters: {a: [to, garden, yak]}
    expected: garden
  - parameters: {a: [bright, sun]}
    expected: bright
  - parameters: {a: [z, pear, almond]}
    expected: almond
  - parameters: {a: [owl]}
    expected: owl
samples:
  correct:
    - Returns the longest string in the list.
    - Finds the word with the most characters.
    - It picks out whichever string of a has the greatest length.
  incorrect:
    - Returns the shortest string in the list.
    - Returns the length of the longest string.
    - Finds the string that comes last in alphabetical order.
  line_by_line:
    - Set x to the first item of a. Loop over each y in a. Compare the length of y with the length
      of x. If y is longer, set x to y. Return x.
    - It stores the first string in a variable, then visits each string, then checks if that string
      has more characters than the stored one, replaces the stored one if so, and at the end returns
      the variable.
