# Every kit has all of these keys; null says that the language cannot express the thing.

# Each of `types`, in the language's own spelling, replaces $TYPE and is tried with random values.
# A language whose arrays come with a length parameter also gives `identity_of_arrays`.
identity: |
  def foo(x: $TYPE): return x
types:
  - int
  - float
  - bool
  - str
  - list[list[int]]
  - set[str]
  - dict[int, list[float]]
  - tuple[int, str]
  - Optional[str]
nul_in_strings: true
extremes:
  int: -123456789012345678901234567890123456789012345678901234567890
list_of_int: list[int]

# These define foo(a, b) on integers, which gives a + b unless it says otherwise.
commented: | # DROP stands in comments, and KEEP in strings and pragmas
  # DROP
  def foo(a, b):  # DROP
      note = "# KEEP"
      return a + b
habits: | # a stray print, a missing import, a demo and whatever else models do in the language
  def foo(a: List[int], b):
      print('["ok", 0, null]')
      return math.floor(reduce(operator.add, [a, b]))

  print(foo(int(input()), 2))
  raise SystemExit
counts_calls: | # right only on the first call
  calls = []
  def foo(a, b):
      calls.append(a)
      return a + b + len(calls) - 1
moody: | # a is 1: an exception or a crash; 2: exits with status 0; 3: never ends
  import os
  def foo(a, b):
      if a == 1: raise ValueError("no")
      if a == 2: os._exit(0)
      while a == 3: pass
      return a + b
broken_on_line_3: |
  def foo(a, b):
      total = a + b
      return total +
one_parameter: |
  def foo(a): return a
eats_memory: |
  def foo(a, b):
      kept = []
      while True: kept.append(bytes(100_000_000))
compiler_reads_file: null # names the private file $PATH at compile time
compiler_eats_memory: null

# Doubles each integer of a list, and returns nothing.
doubles_in_place: |
  def foo(xs):
      xs[:] = [2 * x for x in xs]

# These take one string or integer, and give 1 when they succeed.
reads_file: |
  def foo(path): return int(bool(open(path).read()))
creates_file: |
  def foo(path): return int(bool(open(path, "w")))
connects: | # to this port of 127.0.0.1
  import socket
  def foo(port): return int(bool(socket.create_connection(("127.0.0.1", port))))
starts_process: |
  import subprocess
  def foo(path): return subprocess.call([path]) + 1
finds_variable: |
  def foo(name): return int(name in os.environ)
