-- `world`, and the live entities that ticks, commands and tests hold.

---@type Core, Native
local core, native = ...

local clear = rawget(table, "clear")
local readf64 = rawget(_G, "buffer").readf64
local getField, setField, storeNumber, FIELDS = native.getField, native.setField, native.storeNumber, native.fields
local ipairs, next, type, huge = ipairs, next, type, math.huge

---@class DataRecord
---@field values table
---@field revision? number Of the host's data that `stored` equals.
---@field stored table A copy of `values` as the host last had them, to find what a script changed.
---@field count integer The keys in `stored`.

---@type table<number, table>
local handles = setmetatable({}, { __mode = "v" })
---@type table<table, DataRecord>
local dataRecords = setmetatable({}, { __mode = "k" })
---The last state of each entity that a script removed, so that the rest of that script can still read it.
---@type table<table, table>
local remains = setmetatable({}, { __mode = "k" })
---Handles whose `data` has been read since control entered this VM.
---@type table[]
local touched = {}

local methods = {}

---@param values table
---@return table
---@return integer keys
local function copy(values)
  local made, count = {}, 0
  for key, value in next, values do
    made[key], count = type(value) == "table" and copy(value) or value, count + 1
  end
  return made, count
end

---@param value any
---@param stored any Plain data, so this ends.
---@return boolean
local function same(value, stored)
  if type(value) ~= "table" or type(stored) ~= "table" or getmetatable(value) then
    return rawequal(value, stored)
  end
  for key, inner in next, stored do
    if not same(value[key], inner) then
      return false
    end
  end
  for key in next, value do
    if stored[key] == nil then
      return false
    end
  end
  return true
end

---@param record DataRecord
---@param revision? number
local function noteStored(record, revision)
  record.revision = revision
  record.stored, record.count = copy(revision and record.values or {})
end

---@param handle table
---@param record DataRecord
local function refresh(handle, record)
  local revision = native.loadData(handle.id, record.revision, record.values)
  if revision ~= record.revision then
    noteStored(record, revision)
  end
end

---Hands the host the changes to a table, when they are no more than new values for its numbers: the usual tick, which
---counts something or only reads.
---@param id number
---@param record DataRecord
---@return boolean
local function storeNumbers(id, record)
  local values, stored, count, changed = record.values, record.stored, 0, false
  for key, value in next, values do
    local old = stored[key]
    count = count + 1
    if type(value) == "number" and type(old) == "number" and value > -huge and value < huge then
      changed = changed or value ~= old
    elseif not same(value, old) then
      return false
    end
  end
  if count ~= record.count or getmetatable(values) then
    return false
  end
  if changed then
    for key, value in next, values do
      if type(value) == "number" and value ~= stored[key] then
        stored[key], record.revision = value, storeNumber(id, record.revision, key, value)
      end
    end
  end
  return true
end

---@param handle table
---@return table
local function openData(handle)
  local record = dataRecords[handle] or { values = {}, stored = {}, count = 0 }
  dataRecords[handle] = record
  refresh(handle, record)
  touched[#touched + 1] = handle
  rawset(handle, "data", record.values)
  return record.values
end

local Handle = { __metatable = "Entity" }

function Handle.__index(handle, key)
  local method = methods[key]
  if method then
    -- The next tick then finds it without coming here.
    rawset(handle, key, method)
    return method
  elseif key == "data" then
    return openData(handle)
  end
  local value = getField(handle.id, FIELDS[key] or key)
  if value == nil and remains[handle] then
    return remains[handle][key]
  end
  return value
end

function Handle.__newindex(handle, key, value)
  if key == "data" then
    openData(handle)
    handle.data = value
  else
    setField(handle.id, FIELDS[key] or key, value)
  end
end

function Handle.__tostring(handle)
  return (handle.type or "a removed entity") .. " #" .. handle.id
end

---@param id? number
---@return table?
local function handleOf(id)
  local handle = id and handles[id]
  if id and not handle then
    handle = setmetatable({ id = id }, Handle)
    handles[id] = handle
  end
  return handle
end

---@param handle any
---@param call string
---@return number
local function idOf(handle, call)
  if getmetatable(handle) ~= "Entity" then
    error("`" .. call .. "` needs an entity, and got " .. type(handle), 3)
  end
  return handle.id
end

---Gives the host what scripts wrote to `data`. A table that it refuses is dropped, and the others still go.
---@param keepOpen? boolean
local function storeData(keepOpen)
  local firstError
  for _, handle in ipairs(touched) do
    local record, values = dataRecords[handle], rawget(handle, "data")
    if values ~= record.values or not storeNumbers(handle.id, record) then
      local revision, refusal = native.storeData(handle.id, values)
      record.values, firstError = revision and values or {}, firstError or refusal
      noteStored(record, revision)
    end
    rawset(handle, "data", keepOpen and record.values or nil)
    if keepOpen and not record.revision then
      refresh(handle, record)
    end
  end
  if not keepOpen then
    clear(touched)
  end
  if firstError then
    error(firstError, 0)
  end
end

local function refreshTouched(...)
  for _, handle in ipairs(touched) do
    refresh(handle, dataRecords[handle])
  end
  return ...
end

---Calls the host for something that may read or change any entity's data.
---@param call function
local function outside(call, ...)
  storeData(true)
  return refreshTouched(call(...))
end

---A hit runs `hurt` at once in a test. In a pack's own VM it is queued, and the data can stay where it is.
---@param call function
local function hitting(call, ...)
  if core.isTest then
    return outside(call, ...)
  end
  return call(...)
end

---@param hit any
---@return table?
local function withHandles(hit)
  if hit then
    for _, key in ipairs({ "entity", "attacker" }) do
      hit[key] = handleOf(hit[key] --[[@as number?]])
    end
  end
  return hit
end

function methods.wander(handle)
  native.wander(idOf(handle, "entity:wander()"))
end

function methods.moveTo(handle, x, y, z)
  native.moveTo(idOf(handle, "entity:moveTo()"), x, y, z)
end

function methods.damage(handle, amount)
  hitting(native.damage, idOf(handle, "entity:damage()"), amount)
end

function methods.remove(handle)
  remains[handle] = native.remove(idOf(handle, "entity:remove()")) or remains[handle]
end

function methods.setVariable(handle, name, value)
  native.setVariable(idOf(handle, "entity:setVariable()"), name, value)
end

function methods.channel(handle, id)
  return native.channel(idOf(handle, "entity:channel()"), id)
end

local world = { getBlock = native.getBlock, setBlock = native.setBlock }

function world.spawn(kind, fields)
  return handleOf(native.spawn(kind, fields))
end

function world.near(entity, radius)
  local found = native.near(idOf(entity, "world.near"), radius)
  for index, id in ipairs(found) do
    found[index] = handleOf(id)
  end
  return found
end

function world.shoot(shot)
  local attacker = type(shot) == "table" and shot.attacker or nil
  return withHandles(hitting(native.shoot, shot, attacker and idOf(attacker, "attacker")))
end

function world.command(text)
  return outside(native.command, text)
end

---@param tick function
---@param ids any A buffer of entity ids.
---@param count integer
function core.runTicks(tick, ids, count)
  for index = 0, count - 1 do
    local handle = handleOf(readf64(ids, index * 8))
    if not remains[handle] then
      tick(handle)
    end
  end
end

---@param hurt function
---@param hit table
---@return any damage
function core.runHurt(hurt, hit)
  hurt(handleOf(hit.entity), withHandles(hit))
  return hit.damage
end

---@param callback function
---@param id number
---@param event table
function core.runEvent(callback, id, event)
  callback(handleOf(id), event)
end

core.storeData, core.outside, core.entityMethods, core.idOf = storeData, outside, methods, idOf
core.api.world = world
