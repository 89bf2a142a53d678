title: Square each number
code: |
  def foo(nums):
      result = []
      for n in nums:
          result.append(n * n)
      return result
assumptions: nums is a list of integers.
tests:
  - parameters: {nums: [1, 2, 3]}
  - parameters: {nums: []}
  - parameters: {nums: [-4, 0, 5]}
  - parameters: {nums: [7, 7, 2]}
  - parameters: {nums: [10]}
samples:
  correct:
    - returns a list of the squares of the numbers
    - Squares every element in the list.
    - makes a new list in which each number is multiplied by itself
  incorrect:
    - doubles each number in the list
    - returns the sum of the squares
    - makes a new list from the old one
  line_by_line:
    - Set result to an empty list. For each n in nums, append n times n to result. Return result.
    - It creates a list, loops through the numbers, multiplies each by itself, adds that to the list, and returns the list.
    - First there is an empty list. Then it goes over nums. Each number is squared and appended. Finally the list is returned.
