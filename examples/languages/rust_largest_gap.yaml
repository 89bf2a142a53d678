title: Largest gap
language: rust
code: |
  fn foo(values: &[i32]) -> Option<i32> {
      values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).max()
  }
tests:
  - parameters: {values: [1, 4, 6, 13]}
  - parameters: {values: [10, 1, 5]}
  - parameters: {values: [-3, -3]}
  - parameters: {values: [7]}
  - parameters: {values: []}
samples:
  correct:
    - returns the largest absolute difference between neighbouring values, or None if there are fewer than two
    - finds the size of the biggest jump, up or down, from one number to the next, and gives None when there is no pair
    - gives the greatest distance between two adjacent elements, or nothing for a slice that is too short
  incorrect:
    - returns the difference between the largest and the smallest value
    - returns the smallest absolute difference between neighbouring values, or None if there are fewer than two
    - returns the largest value, or None if the slice is empty
