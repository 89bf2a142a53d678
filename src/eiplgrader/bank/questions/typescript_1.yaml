# Finds the gap between the largest and the smallest value.
title: TypeScript 1
language: typescript
assumptions: a holds one or more integers.
code: |
  function foo(a: number[]): number {
    let x = a[0];
    let z = a[0];
    for (const y of a) {
      x = Math.max(x, y);
      z = Math.min(z, y);
    }
    return x - z;
  }
tests:
  - parameters: {a: [4, 9, 2, 6]}
    expected: 7
  - parameters: {a: [-5, -1, -3]}
    expected: 4
  - parameters: {a: [10, 3]}
    expected: 7
  - parameters: {a: [8]}
    expected: 0
samples:
  correct:
    - Returns the difference between the largest and the smallest number.
    - Computes the maximum of the array minus its minimum.
    - It finds how far the biggest value is above the smallest one.
  incorrect:
    - Returns the largest number.
    - Returns the last number minus the first.
    - Adds the largest and the smallest number.
  line_by_line:
    - Set x and z to the first element. Loop over each y of a. Set x to the larger of x and y. Set z
      to the smaller of z and y. Return x minus z.
    - Two variables start as the first item, then it loops over the array, updates the first
      variable when an item is bigger, updates the second when an item is smaller, and finally
      subtracts the second from the first and returns that.
