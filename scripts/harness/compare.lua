-- Values as text, and the differences between two of them.

---@type table<string, any>
local core = ...

local MAX_DEPTH, MAX_ENTRIES, MAX_TEXT_BYTES = 3, 12, 200

local compare = {}

---Entities are tables too, but two of them are never alike.
---@param value any
---@return boolean
local function isPlain(value)
  return type(value) == "table" and getmetatable(value) ~= "Entity"
end

---Numbers in order, then names in order, so that a message is the same on every run.
---@param ... table
---@return any[]
local function sortedKeys(...)
  local keys, seen = {}, {}
  for _, source in ipairs({ ... }) do
    for key in pairs(source) do
      if not seen[key] then
        seen[key], keys[#keys + 1] = true, key
      end
    end
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then
      return type(a) < type(b)
    elseif type(a) == "number" then
      return a < b
    end
    return tostring(a) < tostring(b)
  end)
  return keys
end

---@param key any
---@return boolean
local function isName(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
end

---A value on one line, as Lua would write it.
---@param value any
---@param depth? integer
---@return string
function compare.show(value, depth)
  depth = depth or 1
  if type(value) == "string" then
    local text = string.format("%q", value:sub(1, MAX_TEXT_BYTES)):gsub("\n", "n")
    return #value > MAX_TEXT_BYTES and text .. "... (" .. #value .. " bytes)" or text
  elseif type(value) == "function" then
    return "a function"
  elseif not isPlain(value) then
    return tostring(value)
  elseif next(value) == nil then
    return "{}"
  elseif depth > MAX_DEPTH then
    return "{ ... }"
  end
  local entries = {}
  for index, key in ipairs(sortedKeys(value)) do
    if index > MAX_ENTRIES then
      entries[index] = "..."
      break
    end
    local label = key == index and ""
      or (isName(key) and key or "[" .. compare.show(key, MAX_DEPTH + 1) .. "]") .. " = "
    entries[index] = label .. compare.show(value[key], depth + 1)
  end
  return "{ " .. table.concat(entries, ", ") .. " }"
end

---One line for each place where two values differ. Tables are compared by their contents.
---@param expected any
---@param actual any
---@param tolerance? number How far apart two numbers may be.
---@return string[]
function compare.differences(expected, actual, tolerance)
  local lines, visited = {}, {}
  local function visit(path, want, got)
    if isPlain(want) and isPlain(got) then
      visited[want] = visited[want] or {}
      if not visited[want][got] then
        visited[want][got] = true
        for _, key in ipairs(sortedKeys(want, got)) do
          local step = isName(key) and "." .. key or "[" .. compare.show(key) .. "]"
          visit(path .. step, rawget(want, key), rawget(got, key))
        end
      end
    elseif want ~= got then
      local numbers = type(want) == "number" and type(got) == "number"
      if not (numbers and tolerance and math.abs(want - got) <= tolerance) then
        lines[#lines + 1] = path .. ": expected " .. compare.show(want) .. ", got " .. compare.show(got)
      end
    end
  end
  visit("", expected, actual)
  return lines
end

compare.isPlain = isPlain
core.compare = compare
