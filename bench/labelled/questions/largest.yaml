title: The largest number
code: |
  def foo(nums):
      best = nums[0]
      for n in nums:
          if n > best:
              best = n
      return best
assumptions: nums is a list of integers, and is not empty.
tests:
  - parameters: {nums: [3, 9, 2]}
  - parameters: {nums: [-5, -2, -8]}
  - parameters: {nums: [7]}
  - parameters: {nums: [1, 4, 4, 12]}
  - parameters: {nums: [6, -20, 3, 5]}
samples:
  correct:
    - returns the largest number in the list
    - Finds the maximum value.
    - gives the biggest of the integers
  incorrect:
    - finds the smallest number
    - returns the position of the largest number
    - looks at the numbers and returns one
  line_by_line:
    - Set best to the first item. Loop over nums. If n is greater than best, set best to n. Return best.
    - It saves the first number, goes through all the numbers, replaces the saved one whenever it sees a bigger one, and returns the saved number.
    - First take element 0 as the best. Then visit each number. When a number is larger it becomes the best. Finally return the best.
