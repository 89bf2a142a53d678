# A naming question: keeps the odd numbers.
title: JavaScript 3
language: javascript
kind: name
assumptions: a is an array of integers.
code: |
  function foo(a) {
    const z = [];
    for (const y of a) {
      if (y % 2 !== 0) {
        z.push(y);
      }
    }
    return z;
  }
tests:
  - parameters: {a: [1, 2, 3, 4, 9]}
    expected: [1, 3, 9]
  - parameters: {a: [7, 0, 5, 7]}
    expected: [7, 5, 7]
  - parameters: {a: [6, 8]}
    expected: []
  - parameters: {a: []}
    expected: []
samples:
  correct:
    - getOddNumbers
    - keepOnlyOdds
    - removeEvenNumbers
  incorrect:
    - getEvenNumbers
    - countOddNumbers
    - sumOfOdds
