# Counts the zeros.
title: Haskell 1
language: haskell
assumptions: The list is finite.
code: |
  foo :: [Int] -> Int
  foo [] = 0
  foo (y:ys)
    | y == 0 = 1 + foo ys
    | otherwise = foo ys
tests:
  - parameters: {a: [0, 3, 0, -1, 0]}
    expected: 3
  - parameters: {a: [4, 1]}
    expected: 0
  - parameters: {a: []}
    expected: 0
samples:
  correct:
    - Counts the zeros in the list.
    - Returns how many elements are equal to 0.
    - It gives the number of times that zero occurs.
  incorrect:
    - Counts the elements that are not zero.
    - Returns the length of the list.
    - Returns the index of the first zero.
  line_by_line:
    - If the list is empty, return 0. Otherwise split it into a head and a tail. If the head equals
      0, add 1 to the result of calling foo on the tail. If not, just call foo on the tail.
    - The base case gives zero for an empty list, then it looks at the first item, compares it with
      zero, returns one plus the recursive call on the rest when they are equal, and otherwise
      returns the recursive call on the rest.
