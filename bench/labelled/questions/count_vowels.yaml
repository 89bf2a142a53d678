title: Count the vowels
code: |
  def foo(text):
      count = 0
      for ch in text:
          if ch in "aeiou":
              count += 1
      return count
assumptions: text is a string in lower case.
tests:
  - parameters: {text: "banana split"}
  - parameters: {text: ""}
  - parameters: {text: "rhythm"}
  - parameters: {text: "education"}
  - parameters: {text: "queue up"}
samples:
  correct:
    - returns the number of vowels in the string
    - Counts how many letters of the text are a, e, i, o or u.
    - finds how many vowels there are
  incorrect:
    - counts the consonants in the text
    - removes the vowels from the string
    - checks each letter of the string
  line_by_line:
    - Set count to 0. For each ch in text, check if ch is in aeiou. If it is, add 1 to count. Return count.
    - It makes a counter, loops through the characters, sees whether each is a vowel, bumps the counter when it is, and returns the counter.
    - First a count is zero. Then it reads every letter. When the letter is a vowel the count goes up. Finally the count is returned.
