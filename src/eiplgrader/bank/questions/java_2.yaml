# Counts the capital letters.
title: Java 2
language: java
assumptions: s holds only ASCII characters.
code: |
  public static int foo(String s) {
      int x = 0;
      for (char y : s.toCharArray()) {
          if (Character.isUpperCase(y)) {
              x++;
          }
      }
      return x;
  }
tests:
  - parameters: {s: Hello World}
    expected: 2
  - parameters: {s: "A to Z, or AZ?"}
    expected: 4
  - parameters: {s: quiet 123}
    expected: 0
  - parameters: {s: ""}
    expected: 0
samples:
  correct:
    - Counts the uppercase letters in the string.
    - Returns how many capital letters s has.
    - It gives the number of characters that are in upper case.
  incorrect:
    - Counts the lowercase letters in the string.
    - Returns how many letters s has.
    - Counts the words that start with a capital letter.
  line_by_line:
    - Set x to 0. Turn s into an array of characters. Loop over each character y. If y is upper
      case, add 1 to x. Return x.
    - First a counter is made zero, then it goes through the characters, tests each one for being a
      capital, increments the counter when it is, and finally returns the counter.
