-- Keeps the table that scripts see as `entity.data` in step with the host's copy.

---@type Core, Native
local core, native = ...

local next, type, huge, storeNumber = next, type, math.huge, native.storeNumber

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

---Hands the host the changes to a table, when they are no more than new values for its numbers: the usual tick, which
---counts something or only reads.
---@param record DataRecord
---@return boolean
local function storeNumbers(record)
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
        stored[key], record.revision = value, storeNumber(record.id, record.revision, key, value)
      end
    end
  end
  return true
end

---Gives the host what a script left in `entity.data`. What it refuses is dropped.
---@param record DataRecord
---@param values any
---@return string? refusal
function data.store(record, values)
  if values == record.values and storeNumbers(record) then
    return nil
  end
  local revision, refusal = native.storeData(record.id, values)
  record.values = revision and values or {}
  noteStored(record, revision)
  return refusal
end

core.data = data
