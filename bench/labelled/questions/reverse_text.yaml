title: Reverse a string
code: |
  def foo(text):
      result = ""
      for ch in text:
          result = ch + result
      return result
assumptions: text is a string.
tests:
  - parameters: {text: "hello"}
  - parameters: {text: ""}
  - parameters: {text: "ab cd"}
  - parameters: {text: "Level Up"}
  - parameters: {text: "x"}
samples:
  correct:
    - returns the string reversed
    - Gives the text with its characters in the opposite order.
    - writes the input backwards
  incorrect:
    - returns a copy of the string
    - checks if the text is a palindrome
    - builds a new string with a loop
  line_by_line:
    - Set result to an empty string. For each ch in text, put ch in front of result. Return result.
    - It creates an empty string, goes through the characters, sticks each one on the front of that string, and then returns it.
    - First result is blank. Then it loops over the text. Each character is added to the start of result. Finally result is returned.
