# Removes the spaces.
title: C++ 2
language: cpp
assumptions: s holds only printable ASCII characters.
code: |
  std::string foo(const std::string& s) {
      std::string x;
      for (char y : s) {
          if (y != ' ') {
              x += y;
          }
      }
      return x;
  }
tests:
  - parameters: {s: a box of Tea}
    expected: aboxofTea
  - parameters: {s: "  to  do, 2 "}
    expected: "todo,2"
  - parameters: {s: ""}
    expected: ""
samples:
  correct:
    - Returns the string with all its spaces removed.
    - Deletes every space from s.
    - It gives a copy of the text without any spaces.
  incorrect:
    - Removes the spaces from the start and the end of the string only.
    - Replaces every space with an underscore.
    - Keeps only the letters of the string.
  line_by_line:
    - Make an empty string x. Loop over each character y of s. Check whether y is not a space. If
      so, append y to x. Return x.
    - First it declares a new string, then it reads the characters in turn, compares each with a
      space, adds it to the new string when it is different, and last it returns the new string.
