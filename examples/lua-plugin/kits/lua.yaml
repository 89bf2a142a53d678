identity: |
  function foo(x) return x end
types:
  - int
  - number
  - boolean
  - string
  - int[][]
  - map<int, number[]>
  - map<string, boolean>
  - tuple<int, string>
  - optional<string>
nul_in_strings: true
extremes:
  int: -9223372036854775808
list_of_int: int[]

commented: |
  -- DROP
  function foo(a, b) --[[ DROP ]]
    local notes = { "-- KEEP", [[--KEEP]] }
    return a + b -- DROP
  end
habits: |
  local function foo(a, b)
    print('["ok", 0, null]')
    return a + b
  end
  while true do print(foo(1, 2)) end
  os.exit(1)
counts_calls: |
  local calls = 0
  local foo = function(a, b)
    calls, seen = calls + 1, (seen or 0) + 1
    return a + b + calls + seen - 2
  end
moody: |
  function foo(a, b)
    if a == 1 then error("no") end
    if a == 2 then os.exit(0) end
    while a == 3 do end
    return a + b
  end
broken_on_line_3: |
  function foo(a, b)
    local total = a + b
    return total + end
one_parameter: |
  function foo(a) return a end
eats_memory: |
  function foo(a, b)
    local kept = {}
    while true do kept[#kept + 1] = ("x"):rep(1000):rep(100000) end
  end
compiler_reads_file: null
compiler_eats_memory: null

doubles_in_place: |
  local M = {}
  function M.foo(xs)
    for i, x in ipairs(xs) do xs[i] = 2 * x end
  end
  return M

reads_file: |
  function foo(path) return io.open(path):read("a") and 1 end
creates_file: |
  function foo(path) return io.open(path, "w") and 1 end
connects: null # the standard library has no sockets
starts_process: |
  function foo(path) return os.execute(path) and 1 end
finds_variable: |
  function foo(name) return os.getenv(name) and 1 end
