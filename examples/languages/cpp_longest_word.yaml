title: Longest word
language: cpp
code: |
  std::string foo(const std::vector<std::string>& words) {
      std::string best;
      for (const std::string& word : words) {
          if (word.size() > best.size()) {
              best = word;
          }
      }
      return best;
  }
assumptions: There is at least one word, and no two words have the same length.
requires: |
  bool foo(const std::vector<std::string>& words) {
      std::set<std::size_t> lengths;
      for (const std::string& word : words) lengths.insert(word.size());
      return !words.empty() && lengths.size() == words.size();
  }
tests:
  - parameters: {words: [to, banana, pear]}
  - parameters: {words: [elephant, zebra, ox]}
  - parameters: {words: [my, sea, anemone]}
  - parameters: {words: [one]}
samples:
  correct:
    - returns the longest word
    - finds the string with the most characters and returns it
    - gives back whichever of the words has the greatest length
  incorrect:
    - returns the shortest word
    - returns the word that comes last in alphabetical order
    - returns the first word in the list
