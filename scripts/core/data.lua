--!optimize 2
-- Brings one table that scripts see as `entity.data` in step with the host's copy. It does not know when to.
--
-- Nothing tells us of a write to a plain table, so each record keeps a copy of what the host last had, to compare with.

---@type Core, Native
local core, native = ...

local next, type, huge, readf64, writef64 = next, type, math.huge, buffer.readf64, buffer.writef64

-- Changed numbers wait here, to cross into Rust in one call. Each row is an entity's id, the revision of its data, the
-- number of a key, and the value. Rust leaves the new revision in the row, or 0 when it cannot vouch for the rest.
local ROW_BYTES, MAX_ROWS = 32, 256
local rows, rowCount = buffer.create(ROW_BYTES * MAX_ROWS), 0
local rowRecords, rowKeys, keyNumbers = {}, {}, {}

---The first thing that the host has refused since `flush` last raised one, and the key that held it.
---@type string?, string?
local refusal, refusedKey

---@class DataRecord
---@field id number
---@field values? table What scripts hold.
---@field stored? table What the host last had.
---@field revision? number Of the host's data that `stored` equals. No data has the revision 0.
---@field count integer The keys in `stored`.

local data = {}

---@param value any Plain data.
---@return any
local function copy(value)
  if type(value) ~= "table" then
    return value
  end
  local made = {}
  for key, inner in next, value do
    made[key] = copy(inner)
  end
  return made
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
data.same = same

---@param record DataRecord
---@param stored table
---@param revision? number
local function noteStored(record, stored, revision)
  local count = 0
  for _ in next, stored do
    count = count + 1
  end
  record.stored, record.count, record.revision = stored, count, revision
end

local function sendNumbers()
  local count = rowCount
  rowCount = 0
  local refused = native.storeNumbers(rows, count)
  refusal = refusal or refused
  for row = 1, count do
    rowRecords[row].revision = readf64(rows, row * ROW_BYTES - 24)
  end
end

---Takes up what the host has changed. A key that a script has changed too keeps the script's value, and one that
---neither has changed keeps its very table, which a script may be holding.
---@param record DataRecord
function data.pull(record)
  if rowCount > 0 then
    sendNumbers()
  end
  local revision, fresh = native.loadData(record.id, record.revision)
  if not fresh then
    return
  end
  local values = record.values --[[@as table]]
  local stored = record.stored --[[@as table]]
  for key, value in next, fresh do
    if not same(value, stored[key]) and same(values[key], stored[key]) then
      values[key] = copy(value)
    end
  end
  for key, old in next, stored do
    if fresh[key] == nil and same(values[key], old) then
      values[key] = nil
    end
  end
  noteStored(record, fresh, revision)
end

---@param key string
---@return number?
local function numberKey(key)
  keyNumbers[key] = native.numberKey(key)
  return keyNumbers[key]
end

---@param record DataRecord
local function pushWhole(record)
  if type(record.values) == "table" then
    data.pull(record)
  end
  local revision, refused, key = native.storeData(record.id, record.values)
  if revision then
    noteStored(record, copy(record.values), revision)
    return
  elseif not refusal then
    refusal, refusedKey = refused, key
  end
  record.values = copy(record.stored)
end

---Gives the host what scripts have changed. A table that it refuses goes back to what the host has. Call `flush` after
---the last.
---
---The usual tick counts something or only reads, so new values for a table's numbers are only queued. Nothing is
---changed until it is known that there is no more to it than that.
---@param record DataRecord
function data.push(record)
  if rowCount > MAX_ROWS / 2 then
    sendNumbers()
  end
  local values = record.values
  local stored = record.stored --[[@as table]]
  if type(values) ~= "table" or getmetatable(values) then
    return pushWhole(record)
  end
  local count, first = 0, rowCount
  local row, lastKey, lastValue = first, nil, nil
  for key, value in next, values do
    local old = stored[key]
    count = count + 1
    if type(value) ~= "number" or type(old) ~= "number" then
      if not same(value, old) then
        return pushWhole(record)
      end
    elseif value ~= old then
      local keyNumber, at = keyNumbers[key] or numberKey(key), row * ROW_BYTES
      if not (keyNumber and row < MAX_ROWS and value > -huge and value < huge) then
        return pushWhole(record)
      end
      writef64(rows, at, record.id)
      writef64(rows, at + 8, record.revision or 0)
      writef64(rows, at + 16, keyNumber)
      writef64(rows, at + 24, value)
      -- Most ticks change one number, which then needs no list.
      if lastKey then
        rowKeys[row] = lastKey
      end
      row, lastKey, lastValue = row + 1, key, value
      rowRecords[row] = record
    end
  end
  if count ~= record.count then
    return pushWhole(record)
  elseif lastKey then
    for queued = first + 1, row - 1 do
      stored[rowKeys[queued]] = readf64(rows, queued * ROW_BYTES - 8)
    end
    stored[lastKey], rowCount = lastValue, row
  end
end

---Finishes the pushes so far. One that was refused is an error now, so that it did not hold up the others.
---@param holdsError? boolean True leaves that for a later call.
function data.flush(holdsError)
  if rowCount > 0 then
    sendNumbers()
  end
  if refusal and not holdsError then
    local message, key = refusal, refusedKey
    refusal, refusedKey = nil, nil
    native.refuseData(message, key)
  end
end

core.data = data
