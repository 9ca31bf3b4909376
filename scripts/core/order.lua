-- `pairs` and `next`, in an order that does not depend on where entities lie in memory.
--
-- Luau places a key that is a table by its address, so a set of entities would be walked differently on every run.
-- Here the other keys come first, as Luau has them, and then the entities by id.

---@type Core, Native
local core, _ = ...

local ids, rawNext, rawPairs, type = core.entityIds, next, pairs, type
local WEAK = { __mode = "kv" }

---For each table that is being walked: the entity that follows each of its entities, or false after the last.
---@type table<table, table<table, table|false>>
local successors = setmetatable({}, { __mode = "k" })

---@param one table
---@param other table
---@return boolean
local function isOlder(one, other)
  return ids[one] < ids[other]
end

---@param map table
---@param from table An entity that is, or was, a key.
---@return table<table, table|false>
local function linkEntities(map, from)
  local keys, links = { from }, setmetatable({}, WEAK)
  for key in rawNext, map do
    keys[#keys + 1] = ids[key] and isOlder(from, key) and key or nil
  end
  table.sort(keys, isOlder)
  for index, key in ipairs(keys) do
    links[key] = keys[index + 1] or false
  end
  successors[map] = links
  return links
end

---@param map table
---@return table?
local function firstEntity(map)
  local first
  for key in rawNext, map do
    if type(key) == "table" and ids[key] and (not first or isOlder(key, first)) then
      first = key
    end
  end
  return first
end

---@param map table
---@param key? any
---@return any key
---@return any value
local function orderedNext(map, key)
  if ids[key] then
    repeat
      local links = successors[map]
      local following = links and links[key]
      if following == nil then
        following = linkEntities(map, key)[key]
      end
      key = following
    until not key or rawget(map, key) ~= nil
  else
    repeat
      key = rawNext(map, key)
    until not ids[key]
    if key ~= nil then
      return key, rawget(map, key)
    end
    key, successors[map] = firstEntity(map), nil
  end
  if not key then
    return nil
  end
  return key, rawget(map, key)
end

rawset(_G, "next", orderedNext)

-- Most tables have no entity for a key, and Luau walks those far faster by itself.
rawset(_G, "pairs", function(map)
  local step = rawPairs(map)
  if not firstEntity(map) then
    return step, map, nil
  end
  -- Given the table itself here, Luau would walk it without calling the function.
  return function(_, key)
    return orderedNext(map, key)
  end
end)
