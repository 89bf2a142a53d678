# Finds the last place of a value.
title: Java 1
language: java
assumptions: b occurs in a.
code: |
  public static int foo(int[] a, int b) {
      int x = 0;
      for (int i = 0; i < a.length; i++) {
          if (a[i] == b) {
              x = i;
          }
      }
      return x;
  }
requires: |
  public static boolean allowed(int[] a, int b) {
      return java.util.Arrays.stream(a).anyMatch(y -> y == b);
  }
tests:
  - parameters: {a: [4, 7, 4, 9], b: 4}
    expected: 2
  - parameters: {a: [5, 1, 2], b: 5}
    expected: 0
  - parameters: {a: [3, 8, 8, 6, 8], b: 8}
    expected: 4
samples:
  correct:
    - Returns the index of the last occurrence of b in a.
    - Finds the highest index at which the array holds b.
    - It gives the index where b appears for the last time.
  incorrect:
    - Returns the index of the first occurrence of b in a.
    - Counts how many times b appears in a.
    - Returns the last index of the array.
  line_by_line:
    - Set x to 0. Loop i from 0 to the end of a. Check whether the element at i equals b. If so, set
      x to i. After the loop, return x.
    - A variable starts at zero, then every index is visited in turn, the item there is compared
      with b, the index is saved in the variable when they match, and in the end the variable is
      returned.
