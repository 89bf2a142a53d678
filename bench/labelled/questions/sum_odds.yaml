title: Sum of the odd numbers
code: |
  def foo(nums):
      total = 0
      for n in nums:
          if n % 2 == 1:
              total += n
      return total
assumptions: nums is a list of integers.
tests:
  - parameters: {nums: [1, 2, 3, 4, 7]}
  - parameters: {nums: []}
  - parameters: {nums: [2, 4, 6]}
  - parameters: {nums: [5, 5, 8, -3]}
  - parameters: {nums: [10, 9, 11, 0]}
samples:
  correct:
    - returns the sum of the odd numbers in the list
    - Adds together all the odd values.
    - finds the total of the numbers that are not even
  incorrect:
    - adds up the even numbers
    - returns how many numbers are odd
    - does some math on the list
  line_by_line:
    - Set total to 0. For each n in nums, check if n mod 2 is 1. If it is, add n to total. Return total.
    - It starts a sum at zero, loops through the numbers, tests whether each is odd, adds it to the sum if so, and then returns the sum.
    - First make a total of 0. Then go over the list. When the remainder by 2 is 1 put the number on the total. Finally give back the total.
