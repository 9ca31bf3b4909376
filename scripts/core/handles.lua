--!optimize 2
-- The handles of live entities, and the one way for a script's call to reach the host and come back.
--
-- Two things are cached on this side: `data` tables, and the rows of fields that a batch of ticks starts with. A binding
-- says what its call may touch, and `core.bind` keeps both caches true. Nothing else needs to know of them.

---@type Core, Native
local core, native = ...

local readf64, writef64, rawequal = buffer.readf64, buffer.writef64, rawequal
local fetched, getField, setField = core.fetched, native.getField, native.setField
local fetch, open = fetched.fetch, fetched.open
local FIELDS, OFFSETS, ROW_BYTES = native.fields, native.offsets, native.fieldCount * 8
local REVISION, WANDERS = FIELDS.data * 8, FIELDS.anim * 8
local MIN_BEFORE_PRUNING = 1024

---A handle holds no id, which a script could change. Rust reads these two as well.
---@type table<table, number>, table<table, table>
local ids, remains = native.ids, native.remains
---@type table<number, FetchedRecord>
local records = {}
---Those whose own tick has read its data, so that later ones find it fetched.
---@type table<number, FetchedRecord>
local tickingWithData = {}
local recordCount, pruneAt = 0, MIN_BEFORE_PRUNING

---The entity whose tick is running, and where its row starts in `rows`.
local ticked, rows, at = nil, nil, 0
---`cached` is `ticked` until its row may be out of date. The rows of later entities are true up to `firstStale`.
local cached, firstStale = nil, 0

---`getters` are for the fields that are no part of an entity's state. Only tests have `setters`.
---@type table<string, function>, table<string, function>, table<string, function>, function
local methods, getters, setters, hostWander = {}, {}, {}, nil
local Handle = { __metatable = "Entity" }

local function prune()
  for id, record in next, records do
    if not record.stored and not getField(id, FIELDS.id) then
      records[id], tickingWithData[id], recordCount = nil, nil, recordCount - 1
    end
  end
  pruneAt = MIN_BEFORE_PRUNING + 2 * recordCount
end

---@param id number
---@param handle? table One that outlived its record.
---@return FetchedRecord
local function newRecord(id, handle)
  if recordCount >= pruneAt then
    prune()
  end
  handle = handle or setmetatable({}, Handle)
  ids[handle], recordCount = id, recordCount + 1
  -- With what is added later, that is eight keys. A ninth would double the table, and a crowd would outgrow the cache.
  records[id] = { id = id, holder = handle, count = 0, isOpen = false }
  return records[id]
end

---@param id number
---@return table
function core.handleOf(id)
  return (records[id] or newRecord(id)).holder
end

---@param list any[] Ids, each of which is replaced by its handle.
---@return table[]
function core.handlesOf(list)
  for index, id in ipairs(list) do
    list[index] = (records[id] or newRecord(id)).holder
  end
  return list
end

---@param handle table
---@return table
local function fetchData(handle)
  local record = records[ids[handle]] or newRecord(ids[handle], handle)
  if record.isOpen then
    return rawget(record.holder, "data")
  end
  if handle == ticked then
    tickingWithData[record.id] = record
  end
  return fetch(record, handle == cached and readf64(rows, at + REVISION) or nil)
end

function Handle.__index(handle, key)
  local offset = OFFSETS[key]
  if offset and rawequal(handle, cached) then
    if offset < 0 then
      return readf64(rows, at - offset) ~= 0
    end
    return readf64(rows, at + offset)
  elseif methods[key] then
    rawset(handle, key, methods[key])
    return methods[key]
  elseif key == "data" then
    return fetchData(handle)
  elseif key == "id" then
    return ids[handle]
  elseif getters[key] then
    return getters[key](handle)
  end
  local value = getField(ids[handle], FIELDS[key] or tostring(key))
  if value == nil and remains[handle] then
    return remains[handle][key]
  end
  return value
end

---Call before anything that may change an entity's fields.
---@param handle? table Nil for any entity.
local function beforeChanging(handle)
  if handle == nil or handle == ticked then
    cached = nil
  end
  firstStale = handle == ticked and firstStale or 0
end

function Handle.__newindex(handle, key, value)
  if key == "data" then
    fetchData(handle)
    rawset(core.handleOf(ids[handle]), "data", value or false)
  elseif getters[key] then
    local set = setters[key] or error("`entity." .. key .. "` can only be read", 2)
    set(handle, value)
  else
    beforeChanging(handle)
    setField(ids[handle], FIELDS[key] or tostring(key), value)
  end
end

function Handle.__tostring(handle)
  return (handle.type or "a removed entity") .. " #" .. ids[handle]
end

---A `wander` waits in the entity's row. The host must hear of it before whatever the script asks for next.
local function sendWander()
  if ticked and readf64(rows, at + WANDERS) ~= 0 then
    writef64(rows, at + WANDERS, 0)
    hostWander(ids[ticked])
  end
end

---@param subject? FetchedRecord
---@param all? boolean
local function returning(subject, all, ...)
  fetched.receive(subject, all)
  return ...
end

---For each of the `Touches` of runtime/script/api/bindings.rs: how to make a call. `handle` is the entity that it is about.
---@type table<string, fun(call: function, handle: table?, ...: any): ...>
local callers = {}

function callers.Nothing(call, _, ...)
  return call(...)
end

function callers.ItsFields(call, handle, ...)
  sendWander()
  beforeChanging(handle)
  return call(...)
end

---@param all boolean
local function syncing(all)
  return function(call, handle, ...)
    local subject = handle and records[ids[handle]]
    sendWander()
    beforeChanging(nil)
    fetched.send(subject, all, ticked ~= nil)
    return returning(subject, all, call(...))
  end
end
callers.Anything, callers.Everything = syncing(false), syncing(true)

---Makes the function that scripts call.
---@param call function Written in Rust. A method's gets its entity's id first.
---@param touches string
---@param method? string Its name, when it is a method of entities.
---@return function
function core.bind(call, touches, method)
  local caller = callers[touches]
  if not method then
    return touches == "Nothing" and call or function(...)
      return caller(call, nil, ...)
    end
  end
  return function(handle, ...)
    local id = ids[handle] or error("`entity:" .. method .. "()` needs an entity, and got " .. type(handle), 2)
    return caller(call, handle, id, ...)
  end
end

core.api.world, core.api.Hud = {}, {}
for _, binding in ipairs(native.bindings) do
  local ofEntity = binding.owner == "entity" and (binding.isMethod and methods or getters)
  local owner = ofEntity or core.api[binding.owner]
  owner[binding.name] = core.bind(binding.call, binding.touches, ofEntity and binding.name or nil)
  hostWander = binding.name == "wander" and binding.call or hostWander
end

local wander = methods.wander

function methods.wander(handle)
  if ticked and rawequal(handle, ticked) then
    writef64(rows, at + WANDERS, 1)
  else
    wander(handle)
  end
end

---@param tick function
---@param fields any A buffer with a row of numbers for each entity, which starts with its id.
---@param count integer
---@param keepsAnswers boolean
function core.runTicks(tick, fields, count, keepsAnswers)
  rows, firstStale = fields, count
  for index = 0, count - 1 do
    local row = index * ROW_BYTES
    at = row
    if index >= firstStale then
      firstStale = native.refreshRows(fields, index)
    end
    local id = readf64(fields, row)
    if id >= 0 then
      local withData = tickingWithData[id]
      local record = withData or records[id] or newRecord(id)
      local handle = record.holder
      ticked, cached, fetched.older = handle, handle, #open
      if withData and not record.isOpen then
        fetch(record, readf64(fields, row + REVISION))
      end
      if tick(handle) and keepsAnswers then
        writef64(fields, row + REVISION, -1)
      end
    end
  end
  at = count * ROW_BYTES
end

---How far the latest batch got.
---@return number
function core.tickedIndex()
  return at / ROW_BYTES
end

---@return number?
function core.tickedId()
  return ticked and ids[ticked]
end

---Rust calls these around each callback. One is nested when a script of this VM is waiting for the host to return.
---@param isNested boolean
function core.enter(isNested)
  if not isNested then
    core.useStreams(true)
  end
  if isNested or core.kept.areFew() then
    fetched.receive()
  end
end

---@param isNested boolean
function core.leave(isNested)
  if isNested then
    fetched.send(nil, false, ticked ~= nil)
  else
    ticked, cached = nil, nil
    core.useStreams(false)
    fetched.finish()
  end
end

---For a VM that goes on to another world.
function core.forgetEntities()
  records, tickingWithData, recordCount, pruneAt = {}, {}, 0, MIN_BEFORE_PRUNING
  core.kept.forget()
  core.forgetWorldData()
end

core.entityMethods, core.entityGetters, core.entitySetters, core.entityIds = methods, getters, setters, ids
native.useHandles(core.handleOf, core.handlesOf, core.bind, core.tickedId)
