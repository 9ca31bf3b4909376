-- `world`, and the live entities that ticks, commands and tests hold.

---@type Core, Native
local core, native = ...

local clear = rawget(table, "clear")
local readf64, writef64 = buffer.readf64, buffer.writef64
local getField, setField, refresh, store = native.getField, native.setField, core.data.refresh, core.data.store
local FIELDS, OFFSETS, ROW_BYTES = native.fields, native.offsets, native.fieldCount * 8
local REVISION, WANDERS = FIELDS.data * 8, FIELDS.anim * 8
local FEWEST_BEFORE_PRUNING = 1024
local NOBODY = -1

---@class EntityRecord: DataRecord
---@field handle table
---@field isOpen boolean Its handle holds its `data`, and it is in `touched`.
---@field ticksWithData? boolean Its own tick has read its data, so later ones find it open.
---@field remains? table Its last fields once a script has removed it, so that the rest of that script can read them.

---@type table<number, EntityRecord>
local records = {}
local recordCount, pruneAt = 0, FEWEST_BEFORE_PRUNING
---The entities whose `data` has been read since control entered this VM.
---@type EntityRecord[]
local touched = {}

---The id of the entity being ticked, and where its fields are in `rows`. `current` is the same id until those may be out
---of date, and `isFresh` is true until a later entity's may be.
local rows, at, ticked, current, isFresh = nil, 0, NOBODY, NOBODY, false

local methods = {}
local Handle = { __metatable = "Entity" }

local function prune()
  for id, record in next, records do
    if not getField(id, FIELDS.id) and not record.isOpen then
      records[id], recordCount = nil, recordCount - 1
    end
  end
  pruneAt = FEWEST_BEFORE_PRUNING + 2 * recordCount
end

---@param id number
---@param handle? table One that outlived its record.
---@return EntityRecord
local function newRecord(id, handle)
  if recordCount >= pruneAt then
    prune()
  end
  recordCount = recordCount + 1
  handle = handle or setmetatable({ id = id }, Handle)
  records[id] = { id = id, handle = handle, isOpen = false, values = {}, stored = {}, count = 0 }
  return records[id]
end

---@param record EntityRecord
local function open(record)
  if record.id ~= current or record.revision ~= readf64(rows, at + REVISION) then
    refresh(record)
  end
  table.insert(touched, record)
  record.isOpen = true
  rawset(record.handle, "data", record.values)
end

---@param handle table
---@return table
local function openData(handle)
  local record = records[handle.id] or newRecord(handle.id, handle)
  record.ticksWithData = record.ticksWithData or record.id == ticked
  open(record)
  return record.values
end

function Handle.__index(handle, key)
  local offset = OFFSETS[key]
  if offset and handle.id == current then
    if offset < 0 then
      return readf64(rows, at - offset) ~= 0
    end
    return readf64(rows, at + offset)
  elseif key == "data" then
    return openData(handle)
  elseif methods[key] then
    -- The next tick then finds it without coming here.
    rawset(handle, key, methods[key])
    return methods[key]
  end
  local value, record = getField(handle.id, FIELDS[key] or key), records[handle.id]
  if value == nil and record and record.remains then
    return record.remains[key]
  end
  return value
end

function Handle.__newindex(handle, key, value)
  if key == "data" then
    openData(handle)
    rawset(handle, "data", value)
  else
    isFresh, current = isFresh and handle.id == ticked, NOBODY
    setField(handle.id, FIELDS[key] or key, value)
  end
end

function Handle.__tostring(handle)
  return (handle.type or "a removed entity") .. " #" .. handle.id
end

---@param id? number
---@return table?
local function handleOf(id)
  return id and (records[id] or newRecord(id)).handle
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
  current, isFresh, ticked = NOBODY, false, keepOpen and ticked or NOBODY
  for _, record in ipairs(touched) do
    local handle = record.handle
    local values = rawget(handle, "data")
    local refusal = store(record, values)
    firstError = firstError or refusal
    if keepOpen then
      rawset(handle, "data", record.values)
      if refusal then
        refresh(record)
      end
    else
      record.isOpen = false
      if values ~= nil then
        handle.data = nil
      end
    end
  end
  core.data.flush()
  if not keepOpen then
    clear(touched)
  end
  if firstError then
    error(firstError, 0)
  end
end

local function refreshTouched(...)
  for _, record in ipairs(touched) do
    refresh(record)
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
  current, isFresh = NOBODY, false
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
  if type(handle) == "table" and handle.id == ticked then
    writef64(rows, at + WANDERS, 1)
  else
    native.wander(idOf(handle, "entity:wander()"))
  end
end

function methods.moveTo(handle, x, y, z)
  local id = idOf(handle, "entity:moveTo()")
  -- The host must hear of the two in the order that they were called.
  if id == ticked and readf64(rows, at + WANDERS) ~= 0 then
    writef64(rows, at + WANDERS, 0)
    native.wander(id)
  end
  native.moveTo(id, x, y, z)
end

function methods.damage(handle, amount)
  hitting(native.damage, idOf(handle, "entity:damage()"), amount)
end

function methods.remove(handle)
  local id = idOf(handle, "entity:remove()")
  local record = records[id] or newRecord(id, handle)
  isFresh, current = isFresh and id == ticked, NOBODY
  record.remains = native.remove(id) or record.remains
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
---@param fields any A buffer with a row of numbers for each entity, which starts with its id.
---@param count integer
function core.runTicks(tick, fields, count)
  rows, isFresh = fields, true
  for index = 0, count - 1 do
    at = index * ROW_BYTES
    local id = readf64(fields, at)
    if isFresh or getField(id, FIELDS.id) then
      local record = records[id] or newRecord(id)
      ticked, current = id, isFresh and id or NOBODY
      if record.ticksWithData and not record.isOpen then
        open(record)
      end
      tick(record.handle)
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
