title: Are all positive?
code: |
  def foo(nums):
      for n in nums:
          if n <= 0:
              return False
      return True
assumptions: nums is a list of integers, and is not empty.
tests:
  - parameters: {nums: [1, 2, 3]}
  - parameters: {nums: [4, 0, 2]}
  - parameters: {nums: [5, -1, 7]}
  - parameters: {nums: [-3, -2]}
  - parameters: {nums: [9, 4]}
  - parameters: {nums: [3, 8, -6]}
samples:
  correct:
    - checks whether all the numbers in the list are positive
    - Returns True if every value is greater than zero, and False otherwise.
    - tells if the list has only positive integers
  incorrect:
    - checks whether any number is positive
    - returns True if all the numbers are negative
    - returns true or false depending on the list
  line_by_line:
    - Loop over each n in nums. If n is less than or equal to 0, return False. After the loop, return True.
    - It goes through the numbers, checks if one is zero or below, returns False right then, and otherwise returns True at the end.
    - First it starts a loop on the list. Then it compares the number with 0. When it is not above 0 it gives False. Finally it gives True.
