title: Longest word
code: |
  def foo(words):
      w = words[0]
      for x in words:
          if len(x) > len(w):
              w = x
      return w
assumptions: words is a list of one or more strings, no two of the same length.
requires: |
  def allowed(words):
      return 0 < len(words) == len({len(word) for word in words})
high_level: false
tests:
  - parameters: {words: [fig, banana, pear]}
    expected: banana
  - parameters: {words: [apricot, yam]}
  - parameters: {words: [to, and, '', continued]}
  - parameters: {words: [one]}
samples:
  correct:
    - Returns the longest word in the list.
    - Finds the string with the most characters.
    - Gives back the word that has the greatest length.
  incorrect:
    - Returns the shortest word in the list.
    - Returns the length of the longest word.
    - Returns the last word in the list.
