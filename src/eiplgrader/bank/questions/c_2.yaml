# Replaces the negative numbers with zero, in place.
title: C 2
language: c
assumptions: n is the length of a.
code: |
  void foo(int a[], int n) {
      for (int i = 0; i < n; i++) {
          if (a[i] < 0) {
              a[i] = 0;
          }
      }
  }
tests:
  - parameters: {a: [-3, 2, 0, -1], n: 4}
    inplace: 1
    expected: [0, 2, 0, 0]
  - parameters: {a: [1, 5], n: 2}
    inplace: 1
    expected: [1, 5]
  - parameters: {a: [-8], n: 1}
    inplace: 1
    expected: [0]
samples:
  correct:
    - Replaces every negative number in the array with zero.
    - Sets all the elements that are below zero to 0.
    - It changes the array so that its negative values become 0.
  incorrect:
    - Replaces every positive number in the array with zero.
    - Replaces each number with its absolute value.
    - Sets all the elements to 0.
  line_by_line:
    - Start i at 0. Loop while i is less than n. Check whether the element at i is less than 0. If
      so, assign 0 to that element. Add 1 to i.
    - It makes an index that begins at zero, runs it up to n, reads the value at the index, compares
      it with zero, and writes a zero there when it is smaller.
