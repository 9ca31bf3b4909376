-- What the generated posing loops lean on: the `entity` that drawing callbacks see, its data, and clips.

---@type Core, Native
local core, native = ...

local readf32, writef32 = buffer.readf32, buffer.writef32

---@class Posing
---@field lane integer The entity being posed, from 0. Negative outside a drawing callback.
---@field grew boolean A callback has used a field that the running loop does not collect.
---@field unseeded integer|false The number of the frame, until the running `advance` draws a random number.
---@field clip string|false The clip whose values are being written to parts.
local posing = { lane = -1, grew = false, unseeded = false, clip = false }
core.posing = posing

---@param _ table
---@param id string
---@return number
local function channel(_, id)
  return native.drawnChannel(posing.lane, id)
end

---@param key any
function core.refuseWrite(key)
  local place = key == "anim" and "`advance`" or "`tick`"
  error("`entity." .. tostring(key) .. "` cannot be set while drawing; set it in " .. place, 0)
end

---@type table<table, boolean>
core.drawnEntities = setmetatable({}, { __mode = "k" })

local NO_ANIM = rawget(table, "freeze")({})

---A table that stands for each entity in turn. A field is fetched from Rust on its first read, which also has the
---next loop set it in advance, so a script pays only for the fields that it uses.
---@param program integer
---@return table
local function drawnEntity(program)
  return setmetatable({}, {
    __tostring = function(entity)
      return entity.type .. " #" .. entity.id
    end,
    __index = function(_, key)
      if key == "channel" then
        return channel
      elseif key == "anim" then
        return NO_ANIM
      end
      return native.drawnField(program, posing.lane, native.fields[key] or key)
    end,
    __newindex = function(_, key)
      core.refuseWrite(key)
    end,
  })
end

---The state of one posing loop, which outlives each rewrite of it.
---@param program integer
---@param advancing ModelRecord Nil unless the model has an `advance`.
---@return table
function core.newLoop(program, advancing)
  local entity = drawnEntity(program)
  core.drawnEntities[entity] = true
  local loop = { entity = entity, anims = {}, names = {}, colours = setmetatable({}, { __mode = "v" }) }
  loop.white, loop.zeros = { 1, 1, 1, 1 }, { 0, 0, 0, 0 }

  ---An entity that is drawn before its first `advance` gets fresh state, advanced by zero.
  ---@param place integer
  function loop.freshAnim(place)
    entity.anim, posing.unseeded = {}, 0
    advancing.instance:advance(entity, 0)
    loop.reset()
    loop.anims[place] = entity.anim
    return entity.anim
  end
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
  posing.clip = id
  for at = 1, #fields, 2 do
    fields[at][fields[at + 1]] = readf32(values, at * 2 - 2)
  end
  posing.clip = false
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

-- The ways in which the compiler reads the VM, in the order of `Read` in Rust.
core.readers = { rawget, getmetatable, rawget(_G, "rawlen"), next, native.upvalue }

---Repeats reads that a renderer was compiled from, to find one that now gives something else.
---@param guards any[] For each read: a function of `core.readers`, its two arguments, and what it gave.
---@param from integer From 0.
---@param count integer
---@return integer?
function core.findChanged(guards, from, count)
  for index = from, count - 1 do
    local at = index * 4
    -- No deadline is running, so a script's `__eq` must not be.
    if not rawequal(guards[at + 1](guards[at + 2], guards[at + 3]), guards[at + 4]) then
      return index
    end
  end
  return nil
end
