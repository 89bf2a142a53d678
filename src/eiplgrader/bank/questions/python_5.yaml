# Joins the first letters of the words.
title: Python 5
language: python
assumptions: s is a string.
code: |
  def foo(s):
      x = ""
      for y in s.split():
          x += y[0]
      return x
tests:
  - parameters: {s: portable network graphics}
    expected: png
  - parameters: {s: Read The manual}
    expected: RTm
  - parameters: {s: one}
    expected: o
  - parameters: {s: ""}
    expected: ""
samples:
  correct:
    - Returns a string made of the first letter of each word.
    - Joins together the first character of every word in s.
    - It builds a string from the initial letters of the words, with nothing between them.
  incorrect:
    - Returns the first word of the string.
    - Returns a string made of the last letter of each word.
    - Capitalises the first letter of each word.
  line_by_line:
    - Set x to an empty string. Split s into words. Loop over each word y. Take the character at
      index 0 of y and add it to x. Return x.
    - It makes an empty string, then splits the input at the spaces, then goes through the pieces,
      sticks the first character of the piece on the end of the string, and finally returns the
      string.
