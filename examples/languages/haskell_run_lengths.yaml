title: Run lengths
language: haskell
code: |
  foo :: String -> [Int]
  foo "" = []
  foo (c : rest) = 1 + length same : foo others
    where
      (same, others) = span (== c) rest
tests:
  - parameters: {s: aaabccdd}
  - parameters: {s: ""}
  - parameters: {s: abab}
  - parameters: {s: "zz  z"}
samples:
  correct:
    - gives the length of each run of equal neighbouring characters, in order
    - splits the string wherever the character changes and returns how long each piece is
    - lists how many times in a row each character repeats, from left to right
  incorrect:
    - counts how many times each distinct character occurs in the whole string
    - returns the length of each word in the string
    - returns the position at which each run of equal characters starts
