# Counts the digits in a string.
title: C 3
language: c
assumptions: s holds only ASCII characters.
code: |
  int foo(const char *s) {
      int x = 0;
      for (int i = 0; s[i] != '\0'; i++) {
          if (s[i] >= '0' && s[i] <= '9') {
              x++;
          }
      }
      return x;
  }
tests:
  - parameters: {s: room 109}
    expected: 3
  - parameters: {s: "4 by 4, at 7:30"}
    expected: 5
  - parameters: {s: none here}
    expected: 0
  - parameters: {s: ""}
    expected: 0
samples:
  correct:
    - Counts the digit characters in the string.
    - Returns how many characters of s are digits.
    - It gives the number of characters from 0 to 9 in the text.
  incorrect:
    - Counts the letters in the string.
    - Adds up the digits in the string.
    - Returns the length of the string.
  line_by_line:
    - Set x to 0. Loop over s until the null character. Check whether the character is between 0 and
      9. If so, add 1 to x. Return x.
    - A counter begins at zero, an index walks to the end of the string, each character is tested
      for being a digit, the counter is incremented when it is, and then the counter is returned.
