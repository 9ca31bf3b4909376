-- `expect` and its matchers.

---@type table<string, any>, table<string, any>
local core, native = ...

local api, compare = core.api, core.compare
local show, differences, isPlain = compare.show, compare.differences, compare.isPlain
local CLOSE, MAX_DIFFERENCES = 0.005, 20

---A matcher that is given the wrong kind of value fails, `never` or not.
---@param matcher string
---@param kind string
---@param value any
local function need(matcher, kind, value)
  if type(value) ~= kind then
    error("`" .. matcher .. "` needs a " .. kind .. ", and got " .. show(value), 0)
  end
end

---@param lines string[]
---@param expected any
---@param actual any
---@return string?
local function diff(lines, expected, actual)
  if #lines == 0 or not (isPlain(expected) and isPlain(actual)) then
    return nil
  end
  local text = "differences:\n  " .. table.concat(lines, "\n  ", 1, math.min(#lines, MAX_DIFFERENCES))
  return #lines > MAX_DIFFERENCES and text .. "\n  and " .. #lines - MAX_DIFFERENCES .. " more" or text
end

---Each gives whether it holds, what was expected, and perhaps a note and a better account of the actual value.
---@type table<string, fun(actual: any, ...: any): boolean, string, string?, string?>
local matchers = {}

function matchers.toBe(actual, expected)
  local same = rawequal(actual, expected)
  local alike = not same and isPlain(actual) and #differences(expected, actual) == 0
  return same, show(expected), alike and "these are two tables with equal contents; `toEqual` compares those" or nil
end

function matchers.toEqual(actual, expected)
  local lines = differences(expected, actual)
  return #lines == 0, show(expected), diff(lines, expected, actual)
end

function matchers.toBeCloseTo(actual, expected, tolerance)
  local kind = isPlain(expected) and "table" or "number"
  need("toBeCloseTo", kind, expected)
  need("toBeCloseTo", kind, actual)
  need("toBeCloseTo", "number", tolerance or CLOSE)
  local lines = differences(expected, actual, tolerance or CLOSE)
  return #lines == 0, show(expected) .. " to within " .. (tolerance or CLOSE), diff(lines, expected, actual)
end

function matchers.toBeGreaterThan(actual, bound)
  need("toBeGreaterThan", "number", bound)
  need("toBeGreaterThan", "number", actual)
  return actual > bound, "greater than " .. bound
end

function matchers.toBeLessThan(actual, bound)
  need("toBeLessThan", "number", bound)
  need("toBeLessThan", "number", actual)
  return actual < bound, "less than " .. bound
end

function matchers.toBeNil(actual)
  return actual == nil, "nil"
end

function matchers.toContain(actual, item)
  if type(actual) == "string" then
    need("toContain", "string", item)
    return actual:find(item, 1, true) ~= nil, "text that contains " .. show(item)
  end
  need("toContain", "table", actual)
  local found = false
  for _, value in pairs(actual) do
    found = found or value == item or isPlain(value) and isPlain(item) and #differences(item, value) == 0
  end
  return found, "a table that contains " .. show(item)
end

function matchers.toThrow(actual, text)
  need("toThrow", "function", actual)
  need("toThrow", "string", text or "")
  local returned, thrown = pcall(actual)
  local message = (isPlain(thrown) and show(thrown) or tostring(thrown)):gsub("\nstack traceback:.*", "")
  local holds = not returned and message:find(text or "", 1, true) ~= nil
  local expected = text and "an error that says " .. show(text) or "an error"
  return holds, expected, nil, returned and "no error" or "the error " .. show(message)
end

local Expectation = { __metatable = "Expectation" }
local methods, names = {}, { "never" }

for name, matcher in pairs(matchers) do
  names[#names + 1] = name
  methods[name] = function(self, ...)
    if getmetatable(self) ~= "Expectation" then
      error("call a matcher with a colon: `expect(value):" .. name .. "(...)`", 0)
    end
    local actual, negated = rawget(self, 1), rawget(self, 2)
    local holds, expected, note, account = matcher(actual, ...)
    if holds == negated then
      local lines = {
        "`" .. (negated and "never:" or "") .. name .. "` failed",
        "expected: " .. (negated and "not " or "") .. expected,
        "  actual: " .. (account or show(actual)),
        note,
      }
      error(table.concat(lines, "\n"), 0)
    end
  end
end

function Expectation.__index(self, key)
  if key == "never" then
    return setmetatable({ rawget(self, 1), not rawget(self, 2) }, Expectation)
  end
  return methods[key] or native.refuse("there is no matcher `" .. tostring(key) .. "`", tostring(key), names)
end

function api.expect(actual)
  return setmetatable({ actual, false }, Expectation)
end
