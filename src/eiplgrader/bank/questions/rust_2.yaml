# Keeps every other element.
title: Rust 2
language: rust
assumptions: a holds integers.
code: |
  fn foo(a: &[i32]) -> Vec<i32> {
      let mut z = Vec::new();
      let mut i = 0;
      while i < a.len() {
          z.push(a[i]);
          i += 2;
      }
      z
  }
tests:
  - parameters: {a: [5, 8, 3, 6, 1]}
    expected: [5, 3, 1]
  - parameters: {a: [2, 7, 9, 4]}
    expected: [2, 9]
  - parameters: {a: []}
    expected: []
samples:
  correct:
    - Returns the elements at even indexes.
    - Takes every second element, starting with the first.
    - It keeps the items at index 0, 2, 4 and so on.
  incorrect:
    - Returns the even numbers.
    - Returns the elements at odd indexes.
    - Adds 2 to every element.
  line_by_line:
    - Make an empty vector z. Set i to 0. Loop while i is less than the length of a. Push the
      element at i onto z. Add 2 to i. Return z.
    - It creates a vector and an index of zero, then while the index is inside the slice it copies
      that item to the vector, moves the index on by two, and in the end returns the vector.
