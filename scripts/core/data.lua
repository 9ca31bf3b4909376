--!optimize 2
-- Keeps the table that scripts see as `entity.data` in step with the host's copy.

---@type Core, Native
local core, native = ...

local clear = rawget(table, "clear")
local next, type, huge, readf64, writef64 = next, type, math.huge, buffer.readf64, buffer.writef64

-- Changed numbers wait here, to cross into Rust in one call. Each row is an entity's id, the revision of its data, the
-- number of a key, and the value. Rust leaves the new revision in the row, or 0 when it cannot vouch for the rest.
local ROW_BYTES, MAX_ROWS = 32, 256
local rows, rowCount = buffer.create(ROW_BYTES * MAX_ROWS), 0
local rowRecords, keyNumbers = {}, {}

---@class DataRecord
---@field id number
---@field values table
---@field revision? number Of the host's data that `stored` equals.
---@field stored table A copy of `values` as the host last had them, to find what a script changed.
---@field count integer The keys in `stored`.

local data = {}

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

---@param record DataRecord
function data.refresh(record)
  local revision = native.loadData(record.id, record.revision, record.values)
  if revision ~= record.revision then
    noteStored(record, revision)
  end
end

---Hands the host the numbers that are waiting.
function data.flush()
  local count = rowCount
  if count == 0 then
    return
  end
  rowCount = 0
  native.storeNumbers(rows, count)
  for row = 1, count do
    local revision = readf64(rows, row * ROW_BYTES - 24)
    rowRecords[row].revision = revision ~= 0 and revision or nil
  end
  clear(rowRecords)
end

---@param key string
---@return number?
local function numberKey(key)
  keyNumbers[key] = native.numberKey(key)
  return keyNumbers[key]
end

---Queues the changes to a table, when they are no more than new values for its numbers: the usual tick, which counts
---something or only reads. When they are more, it gives false, and leaves `stored` to be made anew.
---@param record DataRecord
---@return boolean
local function queueNumbers(record)
  local values, stored, count, row = record.values, record.stored, 0, rowCount
  for key, value in next, values do
    local old = stored[key]
    count = count + 1
    if type(value) ~= "number" or type(old) ~= "number" then
      if not same(value, old) then
        return false
      end
    elseif value ~= old then
      local keyNumber, at = keyNumbers[key] or numberKey(key), row * ROW_BYTES
      if not (keyNumber and row < MAX_ROWS and value > -huge and value < huge) then
        return false
      end
      writef64(rows, at, record.id)
      writef64(rows, at + 8, record.revision or 0)
      writef64(rows, at + 16, keyNumber)
      writef64(rows, at + 24, value)
      row = row + 1
      rowRecords[row], stored[key] = record, value
    end
  end
  if count ~= record.count or getmetatable(values) then
    return false
  end
  rowCount = row
  return true
end

---Gives the host what a script left in `entity.data`. What it refuses is dropped. Call `flush` after the last.
---@param record DataRecord
---@param values any
---@return string? refusal
function data.store(record, values)
  if rowCount > MAX_ROWS / 2 then
    data.flush()
  end
  if rawequal(values, record.values) and queueNumbers(record) then
    return nil
  end
  local revision, refusal = native.storeData(record.id, values)
  record.values = revision and values or {}
  noteStored(record, revision)
  return refusal
end

core.data = data
