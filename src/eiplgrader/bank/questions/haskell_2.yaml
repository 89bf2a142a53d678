# Negates every number.
title: Haskell 2
language: haskell
assumptions: The list is finite.
code: |
  foo :: [Int] -> [Int]
  foo [] = []
  foo (y:ys) = (-y) : foo ys
tests:
  - parameters: {a: [1, -2, 3]}
    expected: [-1, 2, -3]
  - parameters: {a: [0, 7]}
    expected: [0, -7]
  - parameters: {a: []}
    expected: []
samples:
  correct:
    - Negates every number in the list.
    - Flips the sign of each element.
    - It returns the list with all its values multiplied by -1.
  incorrect:
    - Returns the absolute value of every number.
    - Removes the negative numbers from the list.
    - Subtracts 1 from each element.
  line_by_line:
    - If the list is empty, return an empty list. Otherwise split it into a head and a tail. Negate
      the head. Call foo on the tail. Put the negated head in front of that result.
    - The base case gives an empty list, then the first item is taken off, a minus sign is put on
      it, the function calls itself on the rest, and the two are joined with cons.
