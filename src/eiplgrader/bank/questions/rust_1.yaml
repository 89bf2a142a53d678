# Adds up the squares.
title: Rust 1
language: rust
assumptions: a holds small integers.
code: |
  fn foo(a: &[i32]) -> i32 {
      let mut x = 0;
      for y in a {
          x += y * y;
      }
      x
  }
tests:
  - parameters: {a: [1, 2, 3]}
    expected: 14
  - parameters: {a: [-4, 5]}
    expected: 41
  - parameters: {a: []}
    expected: 0
samples:
  correct:
    - Returns the sum of the squares of the numbers.
    - Adds up the square of every element.
    - It computes the total of all the values squared.
  incorrect:
    - Returns the square of the sum of the numbers.
    - Returns the sum of the numbers.
    - Adds up twice each element.
  line_by_line:
    - Set x to 0. Loop over each y in a. Multiply y by itself. Add the result to x. After the loop,
      return x.
    - A total begins at zero, then each element is visited, the element is multiplied by itself,
      that is added onto the total, and finally the total is returned.
