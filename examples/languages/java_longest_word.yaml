title: Longest word
language: java
code: |
  public static String foo(List<String> words) {
      String best = "";
      for (String word : words) {
          if (word.length() > best.length()) {
              best = word;
          }
      }
      return best;
  }
assumptions: The list is not empty, and no two words have the same length.
requires: |
  static boolean allowed(List<String> words) {
      return !words.isEmpty() && words.stream().map(String::length).distinct().count() == words.size();
  }
tests:
  - parameters: {words: [pear, fig, banana]}
  - parameters: {words: [apricot, plum, zoo]}
  - parameters: {words: [a, melon, kiwi]}
  - parameters: {words: [a]}
samples:
  correct:
    - returns the longest word in the list
    - finds the string that has the most characters
    - gives back whichever of the words is longer than all the others
  incorrect:
    - returns the shortest word in the list
    - returns the word that comes last in the alphabet
    - joins all the words into one string
