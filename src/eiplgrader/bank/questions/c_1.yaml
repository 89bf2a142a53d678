# Adds up the positive numbers.
title: C 1
language: c
assumptions: n is the length of a.
code: |
  int foo(int a[], int n) {
      int x = 0;
      for (int i = 0; i < n; i++) {
          if (a[i] > 0) {
              x += a[i];
          }
      }
      return x;
  }
tests:
  - parameters: {a: [3, -2, 1, 6], n: 4}
    expected: 10
  - parameters: {a: [-4, 0, -1], n: 3}
    expected: 0
  - parameters: {a: [9], n: 1}
    expected: 9
  - parameters: {a: [], n: 0}
    expected: 0
samples:
  correct:
    - Returns the sum of the positive numbers in the array.
    - Adds up all the elements that are greater than zero.
    - It totals the positive values of a.
  incorrect:
    - Returns the sum of all the numbers in the array.
    - Counts the positive numbers.
    - Adds up the absolute values of the elements.
  line_by_line:
    - Set x to 0. Loop i from 0 up to n. Check whether the element at i is greater than 0. If so,
      add it to x. Return x.
    - A total starts at zero, then the loop visits each index, tests if the value there is above
      zero, adds the value to the total when it is, and afterwards the total is returned.
