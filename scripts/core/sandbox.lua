-- Takes away what reaches outside the sandbox, and mends library functions that would mislead or stall.
-- It runs first, on the real globals.

---@type table<string, any>
local globals = _G
for _, name in ipairs({ "require", "loadstring", "getfenv", "setfenv" }) do
  globals[name] = nil
end

local atan, atan2 = math.atan, globals.math.atan2
local find, split, rep = string.find, globals.string.split, string.rep
local collect, date, time, sort = collectgarbage, os.date, os.time, table.sort

-- Luau would ignore the second argument.
globals.math.atan = function(y, x)
  if x == nil then
    return atan(y)
  end
  return atan2(y, x)
end

-- Luau would ignore the separator.
globals.string.rep = function(text, count, separator)
  if separator == nil or separator == "" then
    return text == "" and "" or rep(text, count)
  end
  return count >= 1 and rep(text .. separator, count - 1) .. text or ""
end

-- The time limit cannot interrupt a plain search, whose worst case is the product of the two lengths.
local MAX_SEARCH = 2 ^ 30

---@param text any
---@param needle any
local function refuseLongSearch(text, needle)
  if type(text) == "string" and type(needle) == "string" and (#text - #needle) * #needle > MAX_SEARCH then
    error("this search is past the limit of 2^30 for the text's length times the pattern's", 3)
  end
end

globals.string.find = function(text, pattern, ...)
  refuseLongSearch(text, pattern)
  return find(text, pattern, ...)
end

globals.string.split = function(text, separator)
  refuseLongSearch(text, separator)
  return split(text, separator)
end

-- Nor can it interrupt a sort that calls no Lua, and each comparison of two long strings reads them through.
---@param one any
---@param other any
---@return boolean
local function isLess(one, other)
  return one < other
end

globals.table.sort = function(list, comparator)
  return sort(list, comparator or isLess)
end

-- The host paces the collector, so every option but "count" is accepted and does nothing.
globals.collectgarbage = function(option)
  return option == "count" and collect("count") or 0
end

local function refuseClock()
  error("scripts cannot read the clock, so that they give the same result on every run; use `entity.age`", 3)
end

globals.os.clock = function()
  refuseClock()
end

globals.os.time = function(fields)
  return time(fields or refuseClock())
end

globals.os.date = function(format, seconds)
  return date(format, seconds or refuseClock())
end
