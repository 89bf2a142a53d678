# Counts the values above a limit.
title: JavaScript 1
language: javascript
assumptions: a is an array of integers, and b is an integer.
code: |
  function foo(a, b) {
    let x = 0;
    for (const y of a) {
      if (y > b) {
        x++;
      }
    }
    return x;
  }
tests:
  - parameters: {a: [1, 5, 8, 9, 2, 7], b: 5}
    expected: 3
  - parameters: {a: [-3, -1, -1], b: -2}
    expected: 2
  - parameters: {a: [4, 4], b: 4}
    expected: 0
  - parameters: {a: [], b: 0}
    expected: 0
samples:
  correct:
    - Counts how many numbers in a are greater than b.
    - Returns the number of elements that exceed b.
    - It tells you how many values of the array are strictly larger than the second argument.
  incorrect:
    - Counts how many numbers in a are less than b.
    - Returns how many elements are greater than or equal to b.
    - Adds up the numbers that are greater than b.
  line_by_line:
    - Set x to 0. Loop over each y of a. Check whether y is greater than b. If so, increase x by 1.
      Return x.
    - A counter is set to zero, then the array is looped through, each element is compared with b,
      the counter goes up when the element is bigger, and then the counter is returned.
