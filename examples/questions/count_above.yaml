title: Count above a limit
code: |
  def foo(nums, k):
      c = 0
      for n in nums:
          if n > k:
              c += 1
      return c
assumptions: nums is a list of integers, and k is an integer.
tests:
  - parameters: {nums: [4, 9, 2, 7, 12], k: 6}
    expected: 3
  - parameters: {nums: [5, 5, 6], k: 5}
  - parameters: {nums: [], k: 0}
  - parameters: {nums: [8, 8, 8, 1], k: 2}
  - parameters: {nums: [-3, -1, 0, 2], k: -2}
    hidden: true
samples:
  correct:
    - Counts the numbers in the list that are greater than k.
    - Returns how many values are larger than k.
    - Gives the number of elements that exceed k.
  incorrect:
    - Counts the numbers that are less than k.
    - Returns the sum of the numbers greater than k.
    - Counts how many times k appears in the list.
  line_by_line:
    - Set c to 0. Loop over each n in nums. If n is greater than k, add 1 to c. Then return c.
