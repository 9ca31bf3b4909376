-- `test`, `describe` and the hooks. A test file is run once to list its tests, and each of them starts from what that
-- run left.

---@type table<string, any>
local core = ...

local api = core.api
local utf8Length = rawget(_G, "utf8").len

---@class TestGroup
---@field parent? TestGroup
---@field prefix string
---@field skipped boolean
---@field before function[]
---@field after function[]

---@class DeclaredTest
---@field name string
---@field skipped boolean
---@field body? function
---@field group TestGroup

---@type TestGroup? Nil while a test runs.
local group = { prefix = "", skipped = false, before = {}, after = {} }
---@type DeclaredTest[]
local declared = {}

---@param call string
---@return TestGroup
local function current(call)
  return group or error("`" .. call .. "` cannot be called inside a test", 0)
end

---@param call string
---@param name any
---@param body any
---@param skipped boolean
local function checkArguments(call, name, body, skipped)
  if type(name) ~= "string" or type(body) ~= "function" and not (skipped and body == nil) then
    error("`" .. call .. "` takes a name and a function", 0)
  end
end

---@param name string
---@param body? function
---@param skipped boolean
local function addTest(name, body, skipped)
  local within = current("test")
  checkArguments("test", name, body, skipped)
  declared[#declared + 1] =
    { name = within.prefix .. name, skipped = skipped or within.skipped, body = body, group = within }
end

---@param name string
---@param body function
---@param skipped boolean
local function addGroup(name, body, skipped)
  local parent = current("describe")
  checkArguments("describe", name, body, false)
  local prefix = parent.prefix .. name .. " > "
  group = { parent = parent, prefix = prefix, skipped = skipped or parent.skipped, before = {}, after = {} }
  body()
  group = parent
end

---A function that has a `skip` beside it.
---@param add fun(name: string, body: function, skipped: boolean)
---@return table
local function skippable(add)
  local function skip(name, body)
    add(name, body, true)
  end
  local function call(_, name, body)
    add(name, body, false)
  end
  return setmetatable({ skip = skip }, { __call = call, __metatable = "function" })
end

---@param call string
---@param list "before"|"after"
---@return fun(body: function)
local function hook(call, list)
  return function(body)
    if type(body) ~= "function" then
      error("`" .. call .. "` takes a function", 0)
    end
    table.insert(current(call)[list], body)
  end
end

api.test, api.describe = skippable(addTest), skippable(addGroup)
api.beforeEach, api.afterEach = hook("beforeEach", "before"), hook("afterEach", "after")

---Runs `body` between the hooks of a group and of those around it.
---@param within? TestGroup
---@param body function
local function runWithin(within, body)
  if not within then
    return body()
  end
  runWithin(within.parent, function()
    for _, before in ipairs(within.before) do
      before()
    end
    body()
    for _, after in ipairs(within.after) do
      after()
    end
  end)
end

---@return { name: string, skipped: boolean }[]
function core.listTests()
  local list = {}
  for index, found in ipairs(declared) do
    local name = utf8Length(found.name) and found.name or found.name:gsub("[\128-\255]", "?")
    list[index] = { name = name, skipped = found.skipped }
  end
  return list
end

---All that a test can reach by itself: its body and its hooks.
---@param index integer
---@return table
function core.rootsOfTest(index)
  return declared[index] or error("this file declares different tests each time that it runs", 0)
end

---@param index integer
function core.runTest(index)
  group = nil
  local chosen = core.rootsOfTest(index)
  runWithin(chosen.group, assert(chosen.body))
end
