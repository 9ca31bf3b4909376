-- Keeps a `data` table live when a script holds on to it past the callback that fetched it.
--
-- A write to such a table can only be found by comparing, so every table that was handed out is compared once a tick.
-- One that has lain unused is held weakly from then on: unless a script really has it, it is collected and costs nothing.

---@type Core, Native
local core, native = ...

local next, type = next, type
local pull, push, same = core.data.pull, core.data.push, core.data.same
local WEAK_VALUES = { __mode = "v" }
local MAX_IDLE_SWEEPS = 20
-- Until it has handed out more tables than this, a VM can afford to compare them all around each callback.
local MAX_ALWAYS_COMPARED = 32

---@class KeptRecord: DataRecord
---@field usedIn? integer The sweeps that there had been when it was last fetched.
---@field mayBeLarge? boolean Too costly to compare around callbacks that have not fetched it.
---@field ghosts? table<table, table> In place of `values`: from each table in `stored` to its twin, held weakly.

---@type KeptRecord[]
local watched = {}
---The records that have ever been watched, and how many. It stops at one too many.
---@type table<KeptRecord, true>, integer
local wasWatched, everWatched = {}, 0

---`used` counts the records that have been fetched since the last sweep.
local kept = { sweeps = 0, used = 0 }

---@param ghosts table<table, table>
---@param stored table
---@param live table
local function link(ghosts, stored, live)
  ghosts[stored] = live
  for key, inner in next, stored do
    if type(inner) == "table" and type(live[key]) == "table" then
      link(ghosts, inner, live[key])
    end
  end
end

---@param ghosts table<table, table>
---@param stored any
---@return any
local function revive(ghosts, stored)
  if type(stored) ~= "table" or ghosts[stored] then
    return ghosts[stored] or stored
  end
  local live = {}
  for key, inner in next, stored do
    live[key] = revive(ghosts, inner)
  end
  return live
end

---Gives a record a table, which is the one that it had wherever a script still holds that.
---@param record KeptRecord
function kept.wake(record)
  if record.ghosts then
    record.values, record.ghosts = revive(record.ghosts, record.stored), nil
  else
    record.values, record.stored, record.count, record.revision = {}, {}, 0, nil
    watched[#watched + 1] = record
    if everWatched <= MAX_ALWAYS_COMPARED and not wasWatched[record] then
      wasWatched[record], everWatched = true, everWatched + 1
    end
  end
  record.usedIn = kept.sweeps - 1
end

---Wakes a record that is held weakly, when a script or the host has changed its data.
---@param record KeptRecord
local function wakeIfChanged(record)
  local ghosts = record.ghosts --[[@as table]]
  local hasChanged = ghosts[record.stored] and native.loadData(record.id, record.revision) ~= nil
  for stored, live in next, ghosts do
    hasChanged = hasChanged or not same(live, stored)
  end
  if hasChanged then
    kept.wake(record)
  end
end

---@return boolean
function kept.areFew()
  return everWatched <= MAX_ALWAYS_COMPARED
end

---Pushes or pulls every table that a script may hold.
---@param sync fun(record: DataRecord)
---@param all? boolean True for the large ones too.
function kept.each(sync, all)
  for _, record in ipairs(watched) do
    if all or not record.mayBeLarge then
      if record.ghosts then
        wakeIfChanged(record)
      end
      if record.values then
        sync(record)
      end
    end
  end
end

---Call once a tick, while no callback runs. A table that was fetched in this tick has been compared in it, and will be
---again in the next, either as it is fetched or here.
---@param isLast boolean True when there will be no next.
---@return integer watched
---@return integer weak About how many values are held weakly.
function kept.sweep(isLast)
  local weak, now, areAllUsed = 0, kept.sweeps, kept.used == #watched
  kept.sweeps, kept.used = now + 1, 0
  if areAllUsed and not isLast then
    return #watched, 0
  end
  for index = #watched, 1, -1 do
    local record = watched[index]
    if record.ghosts then
      wakeIfChanged(record)
    end
    if record.values then
      if record.usedIn ~= now or isLast then
        push(record)
        pull(record)
      end
      if now - record.usedIn > MAX_IDLE_SWEEPS then
        record.ghosts = setmetatable({}, WEAK_VALUES)
        link(record.ghosts, record.stored, record.values)
        record.values = nil
      end
    elseif next(record.ghosts) == nil then
      record.ghosts, record.stored = nil, nil
      watched[index] = watched[#watched]
      watched[#watched] = nil
    else
      weak = weak + record.count + 1
    end
  end
  core.data.flush()
  return #watched, weak
end

function kept.forget()
  watched, wasWatched, everWatched, kept.used = {}, {}, 0, 0
end

core.kept = kept
