# Counts the places at which two vectors agree.
title: C++ 1
language: cpp
assumptions: a and b have the same size.
code: |
  int foo(const std::vector<int>& a, const std::vector<int>& b) {
      int x = 0;
      for (size_t i = 0; i < a.size(); i++) {
          if (a[i] == b[i]) {
              x++;
          }
      }
      return x;
  }
requires: |
  bool allowed(const std::vector<int>& a, const std::vector<int>& b) {
      return a.size() == b.size();
  }
tests:
  - parameters: {a: [1, 2, 3, 4, 7], b: [1, 3, 2, 4, 7]}
    expected: 3
  - parameters: {a: [5, 6], b: [6, 5]}
    expected: 0
  - parameters: {a: [], b: []}
    expected: 0
samples:
  correct:
    - Counts the positions at which a and b have the same value.
    - Returns how many indexes hold equal elements in both vectors.
    - It gives the number of places where the two vectors match, index by index.
  incorrect:
    - Counts the positions at which a and b differ.
    - Counts how many values of a appear anywhere in b.
    - Computes the dot product of the two vectors.
  line_by_line:
    - Set x to 0. Loop i over the indexes of a. Compare the element of a at i with the element of b
      at i. If they are equal, add 1 to x. Return x.
    - It sets a counter to zero, steps an index through the vectors, checks if both have the same
      item there, increases the counter when they do, and finally returns the counter.
