title: Running totals
language: c
code: |
  void foo(int xs[], int n) {
      for (int i = 1; i < n; i++) {
          xs[i] += xs[i - 1];
      }
  }
assumptions: xs is an array of n integers.
tests:
  - {parameters: {xs: [1, 2, 3, 4], n: 4}, inplace: "1"}
  - {parameters: {xs: [5, -5, 0, 2, -7], n: 5}, inplace: "1"}
  - {parameters: {xs: [9], n: 1}, inplace: "1"}
  - {parameters: {xs: [], n: 0}, inplace: "1"}
samples:
  correct:
    - replaces each element with the sum of itself and all the elements before it
    - turns the array into its prefix sums, in place
    - changes the array so that each position holds the running total up to and including it
  incorrect:
    - doubles every element of the array
    - replaces each element with the product of itself and all the elements before it
    - sorts the array from smallest to largest
