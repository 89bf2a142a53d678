title: Word counts
language: javascript
code: |
  function foo(words) {
    const result = {};
    for (const word of words) {
      result[word] = (result[word] ?? 0) + 1;
    }
    return result;
  }
assumptions: The function returns an object.
tests:
  - parameters: {words: [pear, fig, pear]}
  - parameters: {words: [plum, plum, plum, kiwi, lime, kiwi]}
  - parameters: {words: [melon]}
  - parameters: {words: []}
samples:
  correct:
    - counts how many times each word appears
    - maps every word to the number of times that it occurs in the list
    - returns the frequency of each word
  incorrect:
    - maps each word to its length
    - maps each word to the position where it first appears
    - counts how many words start with each letter
