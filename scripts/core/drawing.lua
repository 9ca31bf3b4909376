-- What the generated posing loops lean on: the `entity` that drawing callbacks see, its data, and clips.

---@type Core, Native
local core, native = ...

local buffer = rawget(_G, "buffer")
local readf32, writef32 = buffer.readf32, buffer.writef32

---@class Posing
---@field lane integer The entity being posed, from 0. Negative outside a drawing callback.
---@field grew boolean A callback has written a field that the running loop does not collect.
---@field dataBudget integer Tables of `entity.data` to build before the unused ones are dropped.
---@field data table<number, table> Frozen tables of `entity.data`, by revision.
local posing = { lane = -1, grew = false, dataBudget = 1024, data = {} }
core.posing = posing

local olderData, dataBuilt = {}, 0

---The current entity's data, when `posing.data` does not have it.
---@param revision number
---@return table
function core.buildData(revision)
  local data, weight = olderData[revision], 1
  if not data then
    data, weight = native.frozenData(posing.lane)
  end
  dataBuilt = dataBuilt + weight
  if dataBuilt > posing.dataBudget then
    olderData, posing.data, dataBuilt = posing.data, {}, 0
  end
  posing.data[revision] = data
  return data
end

---@param _ table
---@param id string
---@return number
local function channel(_, id)
  return native.drawnChannel(posing.lane, id)
end

---A table that stands for each entity in turn. A field is fetched from Rust on its first read, which also has the
---next loop set it in advance, so a script pays only for the fields that it uses.
---@param program integer
---@param animOf fun(id: number): table
---@return table
local function drawnEntity(program, animOf)
  return setmetatable({}, {
    __index = function(_, key)
      if key == "channel" then
        return channel
      end
      local value = native.drawnField(program, posing.lane, key)
      if key == "data" then
        return posing.data[value] or core.buildData(value)
      elseif key == "anim" then
        return animOf(value)
      end
      return value
    end,
    __newindex = function(_, key)
      error("`entity." .. tostring(key) .. "` cannot be set while drawing; set it in `tick`", 2)
    end,
  })
end

local NO_ANIM = rawget(table, "freeze")({})

---The state of one posing loop, which outlives each rewrite of it.
---@param program integer
---@param advancing? ModelRecord The model, when it has an `advance`.
---@return table
function core.newLoop(program, advancing)
  -- `advance` moves each `anim` from `last` to `current`, so those of entities that are gone are dropped.
  local loop = { current = {}, last = {}, names = {} }
  ---@param id number
  function loop.animOf(id)
    if not advancing then
      return NO_ANIM
    end
    -- Drawn before its first `advance`: it gets fresh state, advanced by zero.
    loop.entity.anim = {}
    advancing.instance:advance(loop.entity, 0)
    loop.reset()
    loop.current[id] = loop.entity.anim
    return loop.entity.anim
  end
  loop.entity = drawnEntity(program, loop.animOf)
  return loop
end

---@type table<ModelRecord, table<string, { handle: integer, fields: any[], values: any }>>
local bindings = {}

function core.forgetClips()
  bindings = {}
end

---@param model ModelRecord
---@param id string
---@param seconds number
---@param weight? number
function core.applyClip(model, id, seconds, weight)
  if posing.lane < 0 or not model.baked then
    error("`applyClip` can only be called from `prepareMobModel` or `setupAnim`", 3)
  end
  local bound = bindings[model] and bindings[model][id]
  if not bound then
    local handle, fields = native.bindClip(model.draft, id, model.parts)
    bound = { handle = handle, fields = fields, values = buffer.create(#fields * 2) }
    bindings[model] = bindings[model] or {}
    bindings[model][id] = bound
  end
  if weight == 0 then
    return
  end
  -- `fields` alternates a part and the name of one of its fields; `values` has four bytes for each pair.
  local fields, values = bound.fields, bound.values
  for at = 1, #fields, 2 do
    writef32(values, at * 2 - 2, fields[at][fields[at + 1]])
  end
  native.applyClip(bound.handle, posing.lane, values, seconds, weight)
  for at = 1, #fields, 2 do
    fields[at][fields[at + 1]] = readf32(values, at * 2 - 2)
  end
end

---Applies the clips that the host plays on the current entity.
---@param model ModelRecord
---@param count integer
function core.applyHostClips(model, count)
  for index = 0, count - 1 do
    local id, seconds, weight = native.hostClip(model.draft, posing.lane, index)
    if id then
      core.applyClip(model, id, seconds, weight)
    end
  end
end

---Puts back any part that a callback replaced, which would otherwise carry over to other entities.
---@param model ModelRecord
function core.guardParts(model)
  local instance = model.instance
  for key, part in next, model.holders do
    if instance[key] ~= part then
      instance[key] = part
      error("a callback replaced `self." .. key .. "`; write to the part's fields instead", 0)
    end
  end
end
