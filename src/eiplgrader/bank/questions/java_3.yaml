# Multiplies the digits.
title: Java 3
language: java
assumptions: n is greater than 0.
code: |
  public static int foo(int n) {
      int x = 1;
      while (n > 0) {
          x *= n % 10;
          n /= 10;
      }
      return x;
  }
requires: |
  public static boolean allowed(int n) {
      return n > 0;
  }
tests:
  - parameters: {n: 234}
    expected: 24
  - parameters: {n: 7}
    expected: 7
  - parameters: {n: 195}
    expected: 45
  - parameters: {n: 508}
    expected: 0
  - parameters: {n: 10}
    expected: 0
  - parameters: {n: 99}
    expected: 81
samples:
  correct:
    - Returns the product of the digits of n.
    - Multiplies all the digits of the number together.
    - It computes what you get by multiplying the decimal digits of n.
  incorrect:
    - Returns the sum of the digits of n.
    - Computes the factorial of n.
    - Counts the digits of the number.
  line_by_line:
    - Set x to 1. Loop while n is greater than 0. Multiply x by n modulo 10. Divide n by 10. After
      the loop, return x.
    - It starts a result at one, then as long as n is positive it takes the remainder by ten,
      multiplies the result by it, divides n by ten, and at the end returns the result.
