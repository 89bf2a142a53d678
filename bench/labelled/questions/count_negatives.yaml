title: Count the negatives
code: |
  def foo(nums):
      count = 0
      for n in nums:
          if n < 0:
              count += 1
      return count
assumptions: nums is a list of integers.
tests:
  - parameters: {nums: [3, -1, 0, -7, 5, 8]}
  - parameters: {nums: []}
  - parameters: {nums: [0, 0, 2]}
  - parameters: {nums: [-4, -4, -2]}
  - parameters: {nums: [9, -30, 1, 2]}
samples:
  correct:
    - returns how many numbers in the list are negative
    - Counts the values that are below zero.
    - finds the number of negative integers in nums
  incorrect:
    - counts the positive numbers
    - returns the total of the negative values
    - goes through the numbers and checks them
  line_by_line:
    - Set count to 0. Loop over each n in nums. If n is less than 0, add 1 to count. Return count.
    - It makes a counter, then looks at every number, checks if it is under zero, increases the counter if so, and at the end returns the counter.
    - First a variable is set to zero. Then it loops through the list. When a number is negative the variable goes up by one. Finally the variable is returned.
