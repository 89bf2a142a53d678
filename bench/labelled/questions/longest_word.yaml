title: The longest word
code: |
  def foo(words):
      best = words[0]
      for w in words:
          if len(w) > len(best):
              best = w
      return best
assumptions: words is a list of strings, and is not empty.
tests:
  - parameters: {words: ["a", "abc", "zz"]}
  - parameters: {words: ["one"]}
  - parameters: {words: ["zebra", "ox", "antelope"]}
  - parameters: {words: ["elephant", "yak", "mouse"]}
  - parameters: {words: ["to", "four", "six"]}
samples:
  correct:
    - returns the longest word in the list
    - Finds the string with the most characters.
    - gives the word that has the greatest length
  incorrect:
    - returns the shortest word
    - returns the length of the longest word
    - picks one of the words
  line_by_line:
    - Set best to the first word. Loop over words. If w is longer than best, set best to w. Return best.
    - It keeps the first word, goes through all the words, replaces the kept one whenever a longer one turns up, and returns the kept word.
    - First best is words[0]. Then each word is visited. When its length is bigger it becomes best. Finally best is returned.
