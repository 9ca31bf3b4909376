--!optimize 2
-- The `data` tables that the running callback has fetched, and when each is brought in step with the host.

---@type Core, Native
local core, _ = ...

local clear, move, data, kept = rawget(table, "clear"), rawget(table, "move"), core.data, core.kept
local pull, push = data.pull, data.push
-- A call into the host syncs no more tables than this, or a crowd that calls it would cost the square of its size.
local MAX_SYNCED = 32

---@class FetchedRecord: KeptRecord
---@field holder table Has the table as its `data` while the record is open, so that reading that is a plain lookup.
---@field isOpen? boolean
---@field isParked? boolean

---@class Fetched
---@field open FetchedRecord[] In the order that they were fetched.
---@field older integer How many of those were fetched by the ticks of earlier entities.
local fetched = { open = {}, older = 0 }
local open = fetched.open

---Those that a call into the host has closed. A local may still hold one, so each is pushed again at the end.
---@type FetchedRecord[]
local parked = {}

---@param record FetchedRecord
---@param revision? number The host's, where that is known.
---@return table
function fetched.fetch(record, revision)
  local values, now = record.values, kept.sweeps
  if not values then
    kept.wake(record)
    values = record.values --[[@as table]]
  end
  if not revision or revision ~= record.revision then
    pull(record)
  end
  table.insert(open, record)
  record.isOpen = true
  if record.usedIn ~= now then
    record.usedIn, kept.used = now, kept.used + 1
  end
  rawset(record.holder, "data", values)
  return values
end

---@param record FetchedRecord
local function pushOpen(record)
  -- A script may have put another table in its place.
  record.values = rawget(record.holder, "data")
  push(record)
  rawset(record.holder, "data", record.values)
end

---@param record FetchedRecord
local function close(record)
  local holder = record.holder
  local values = holder.data
  record.values, record.isOpen = values, false
  -- Writing a key that is there is quicker than `rawset`.
  if values ~= nil then
    holder.data = nil
  end
  push(record)
end

---@param record FetchedRecord
local function pushClosed(record)
  if not record.isOpen then
    push(record)
  end
end

---Before the host runs: it gets the latest tables fetched, and that of the entity which the call is about.
---@param subject? FetchedRecord
---@param all? boolean True for a call that costs as much as the whole world anyway.
---@param isInBatch? boolean A table that is refused is then an error once the batch is over, and costs no other tick.
function fetched.send(subject, all, isInBatch)
  local count = #open
  local closing = math.max(fetched.older, count - MAX_SYNCED)
  for index, record in ipairs(open) do
    if index > closing then
      pushOpen(record)
    elseif record.isOpen then
      close(record)
      if not record.isParked then
        parked[#parked + 1], record.isParked = record, true
      end
    end
  end
  move(open, closing + 1, count + closing, 1)
  fetched.older = 0
  if all or kept.areFew() then
    kept.each(pushClosed, all)
  elseif subject and subject.values then
    pushClosed(subject)
  end
  data.flush(isInBatch)
end

---After it has run: the same tables take up what it changed.
---@param subject? FetchedRecord
---@param all? boolean
function fetched.receive(subject, all)
  local isEach = all or kept.areFew()
  if isEach then
    kept.each(pull, all)
  end
  for _, record in ipairs(open) do
    if record.mayBeLarge or not isEach then
      pull(record)
    end
  end
  if subject and subject.values then
    pull(subject)
  end
end

---A list keeps the room of the largest batch, and `table.clear` goes through all of that. A single callback must not.
---@param list any[]
local function empty(list)
  if #list > MAX_SYNCED then
    clear(list)
  end
  for index = #list, 1, -1 do
    list[index] = nil
  end
end

---At the end of a callback, even one that failed.
function fetched.finish()
  fetched.older = 0
  for _, record in ipairs(open) do
    -- The time limit may have stopped a script half way through `send`.
    if record.isOpen then
      close(record)
    end
  end
  for _, record in ipairs(parked) do
    push(record)
    record.isParked = false
  end
  empty(open)
  empty(parked)
  if kept.areFew() then
    kept.each(push)
  end
  data.flush()
end

---@param isLast boolean
function core.sweep(isLast)
  return kept.sweep(isLast)
end

core.fetched = fetched
