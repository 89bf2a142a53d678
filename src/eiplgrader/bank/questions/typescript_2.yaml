# Tells whether two neighbours are equal.
title: TypeScript 2
language: typescript
assumptions: a holds integers.
code: |
  function foo(a: number[]): boolean {
    for (let i = 1; i < a.length; i++) {
      if (a[i] === a[i - 1]) {
        return true;
      }
    }
    return false;
  }
tests:
  - parameters: {a: [3, 3, 1]}
    expected: true
  - parameters: {a: [1, 2, 1, 2]}
    expected: false
  - parameters: {a: [5, 8, 4, 4]}
    expected: true
  - parameters: {a: [7]}
    expected: false
  - parameters: {a: []}
    expected: false
samples:
  correct:
    - Checks whether any two adjacent elements are equal.
    - Returns true if some number appears twice in a row.
    - It tells you if the array has a pair of equal neighbours.
  incorrect:
    - Checks whether the array contains any duplicates.
    - Checks whether all the elements are equal.
    - Returns true if the array is sorted.
  line_by_line:
    - Loop i from 1 to the end of a. Compare the element at i with the element at i minus 1. If they
      are equal, return true. When the loop ends, return false.
    - It starts an index at one, moves it along the array, looks at the current item and the one
      before, returns true straight away when they match, and otherwise returns false after the
      loop.
