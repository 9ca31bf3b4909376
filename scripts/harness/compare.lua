-- The differences between two values.

---@type table<string, any>
local core = ...

local isPlain, isName, sortedKeys = core.isPlain, core.isName, core.sortedKeys
local compare = { show = core.show }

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
        for _, key in ipairs(sortedKeys(math.huge, want, got)) do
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
