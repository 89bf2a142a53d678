-- Reads calls as tokens on standard input, and writes a line of JSON for each on descriptor 3.
local results = assert(io.open("/dev/fd/3", "w"))
local maps = {} -- a table does not say whether it is a list or a map, so arguments are noted
local WORDS = { t = true, f = false, dNaN = 0 / 0, dInfinity = 1 / 0, ["d-Infinity"] = -1 / 0 }
local NUMBERS = { nan = "NaN", ["-nan"] = "NaN", inf = "Infinity", ["-inf"] = "-Infinity" }
local input, position = io.read("a"), 1

local function decode()
  local kind, rest, after = input:match("(.)(%S*) ()", position)
  local number, value = tonumber(rest), {}
  position = kind == "s" and after + number + 1 or after
  if kind == "s" then return input:sub(after, position - 2) end
  if kind ~= "l" and kind ~= "m" then return number or WORDS[kind .. rest] end
  for index = 1, number do
    local key = kind == "l" and index or decode()
    value[key] = decode()
  end
  maps[value] = kind == "m"
  return value, number
end

local function encode(value, depth)
  local kind, items, count = math.type(value) or type(value), {}, 0
  if kind == "nil" then return "null" end
  if kind == "boolean" or kind == "integer" then return tostring(value) end
  if kind == "float" then return NUMBERS[tostring(value)] or ("%.17e"):format(value) end
  if kind == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  end
  if kind ~= "table" then return '{"opaque":"' .. kind .. '"}' end
  if depth > 100 then error("the result is nested more than 100 deep, or holds itself", 0) end
  for _ in next, value do count = count + 1 end
  for index = 1, maps[value] and 0 or count do
    if rawget(value, index) == nil then break end
    items[index] = encode(value[index], depth + 1)
  end
  if #items == count and not maps[value] then return "[" .. table.concat(items, ",") .. "]" end
  items = {}
  for key, item in next, value do
    items[#items + 1] = "[" .. encode(key, depth + 1) .. "," .. encode(item, depth + 1) .. "]"
  end
  return '{"map":[' .. table.concat(items, ",") .. "]}"
end

local function run(wants_argument, arguments, count)
  local globals = setmetatable({}, { __index = _G })
  globals._G, globals.os = globals, setmetatable({ exit = error }, { __index = os })
  local program, fault = load(SOURCE, "=solution.lua", "t", globals)
  if not program then return { "compile", fault } end
  local loaded, module = pcall(program) -- what fails after the function is defined does not count
  globals.os.exit = nil
  local found = rawget(globals, NAME) or type(module) == "table" and module[NAME]
  if type(found) ~= "function" then return loaded and { "missing" } or error(module, 0) end
  local shape = debug.getinfo(found, "u")
  if shape.nparams < count and not shape.isvararg then return { "arity", shape.nparams } end
  local returned = encode(found(table.unpack(arguments, 1, count)), 0)
  return ('["ok",%s,%s]'):format(returned, wants_argument and encode(arguments[1], 0) or "null")
end

position = input:find(" ") + 1 -- past the head of the list of calls
while position <= #input do
  position = input:find(" ", position) + 1 -- and of each call
  local wants_argument, _ = decode(), decode()
  local ok, report = pcall(run, wants_argument, decode())
  if not ok then report = { "error", tostring(report) } end
  results:write(type(report) == "table" and encode(report, 0) or report, "\n"):flush()
end
