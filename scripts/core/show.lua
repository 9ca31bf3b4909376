-- Values as text, for `print`, the console and the messages of tests.

---@type Core, Native
local core, native = ...

local MAX_DEPTH, MAX_ENTRIES, MAX_TEXT_BYTES = 3, 12, 200
-- Sorting all of a huge table, to show a dozen of its entries, would stall a tick.
local MAX_SORTED = 256
local ENTITY_FIELDS = { "x", "y", "z", "health", "state", "data" }
local PART_FIELDS = { "x", "y", "z", "xRot", "yRot", "zRot" }
local next = next

---Entities are tables too, but two of them are never alike.
---@param value any
---@return boolean
function core.isPlain(value)
  return type(value) == "table" and getmetatable(value) ~= "Entity"
end

---@param a any
---@param b any
---@return boolean
local function isBefore(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" then
    return a < b
  end
  return tostring(a) < tostring(b)
end

---Numbers in order, then names in order, so that a message is the same on every run.
---@param most number
---@param ... table
---@return any[]
function core.sortedKeys(most, ...)
  local keys, seen = {}, {}
  for _, source in ipairs({ ... }) do
    for key in next, source do
      if #keys >= most then
        break
      elseif not seen[key] then
        seen[key], keys[#keys + 1] = true, key
      end
    end
  end
  table.sort(keys, isBefore)
  return keys
end

---@param key any
---@return boolean
function core.isName(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
end

---A value on one line, as Lua would write it.
---@param value any
---@param depth? integer
---@return string
function core.show(value, depth)
  depth = depth or 1
  local metatable = getmetatable(value)
  if type(value) == "string" then
    local text = string.format("%q", value:sub(1, MAX_TEXT_BYTES)):gsub("\n", "n")
    return #value > MAX_TEXT_BYTES and text .. "... (" .. #value .. " bytes)" or text
  elseif type(value) == "function" then
    return "a function"
  elseif metatable == "ModelPart" then
    return "the part " .. tostring(value.name)
  elseif not core.isPlain(value) or type(metatable) == "table" and rawget(metatable, "__tostring") then
    return tostring(value)
  elseif next(value) == nil then
    return "{}"
  elseif depth > MAX_DEPTH then
    return "{ ... }"
  end
  local entries = {}
  for index, key in ipairs(core.sortedKeys(MAX_SORTED, value)) do
    if index > MAX_ENTRIES then
      entries[index] = "..."
      break
    end
    local label = key == index and ""
      or (core.isName(key) and key or "[" .. core.show(key, MAX_DEPTH + 1) .. "]") .. " = "
    entries[index] = label .. core.show(rawget(value, key), depth + 1)
  end
  return "{ " .. table.concat(entries, ", ") .. " }"
end

---The same, but an entity or a part comes with its main fields.
---@param value table
---@return string
local function describe(value)
  local metatable, entries = getmetatable(value), {}
  local isEntity = metatable == "Entity" or core.drawnEntities[value]
  local fields = metatable == "ModelPart" and PART_FIELDS or isEntity and value.type and ENTITY_FIELDS or {}
  for _, name in ipairs(fields) do
    local field = value[name]
    local text = type(field) == "number" and string.format("%.5g", field) or core.show(field, 2)
    entries[#entries + 1] = field ~= nil and text ~= "{}" and name .. " = " .. text or nil
  end
  return core.show(value) .. (entries[1] and " { " .. table.concat(entries, ", ") .. " }" or "")
end

native.useDescribe(describe)

---The names in what a path of names leads to, for a console to offer.
---@param globals table
---@param path string[]
---@return string[]
function core.members(globals, path)
  ---@type any, string[]
  local value, names = globals, {}
  for _, name in ipairs(path) do
    value = type(value) == "table" and value[name] or nil
  end
  local holders = getmetatable(value) == "Entity" and { native.fields, core.entityMethods, core.entityGetters } or {}
  while core.isPlain(value) and #holders < MAX_DEPTH do
    local metatable = getmetatable(value)
    holders[#holders + 1], value = value, type(metatable) == "table" and rawget(metatable, "__index")
  end
  holders[#holders + 1] = path[1] == nil and core.api or nil
  for _, key in ipairs(core.sortedKeys(MAX_SORTED, unpack(holders))) do
    names[#names + 1] = core.isName(key) and key:sub(1, 1) ~= "_" and key or nil
  end
  return names
end
