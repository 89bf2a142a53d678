# Doubles each character.
title: JavaScript 2
language: javascript
assumptions: s is a string.
code: |
  function foo(s) {
    let x = "";
    for (const y of s) {
      x += y + y;
    }
    return x;
  }
tests:
  - parameters: {s: cat}
    expected: ccaatt
  - parameters: {s: "Hi 5"}
    expected: "HHii  55"
  - parameters: {s: moo}
    expected: mmoooo
  - parameters: {s: ""}
    expected: ""
samples:
  correct:
    - Returns the string with every character doubled.
    - Repeats each character of s twice in a row.
    - It makes a new string in which each character appears two times instead of once.
  incorrect:
    - Returns the whole string repeated twice.
    - Returns the string with every character tripled.
    - Removes the doubled letters from the string.
  line_by_line:
    - Set x to an empty string. Loop over each character y of s. Join y to itself. Add that to the
      end of x. Return x.
    - It begins with an empty result, then takes the characters one by one, appends the character to
      the result, appends it once more, and when the loop is over returns the result.
