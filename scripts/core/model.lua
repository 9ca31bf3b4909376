-- Model: runs `init`, names the parts, and has them baked.

---@type Core, Native
local core, native = ...

---@class ModelRecord
---@field instance table
---@field draft integer Its number in Rust.
---@field records PartRecord[]
---@field parts table[] The list that scripts see as `parts`.
---@field root PartRecord
---@field baked boolean
---@field live { part: table, index: integer, field: integer, rest: any }[] In order of first use.
---@field holders table<string, table> The fields of the instance that hold a part.
---@field find? function What the instance was given as its own `part`.

local freeze = rawget(table, "freeze")
local partRecords = core.partRecords
local MAX_FIELD_DEPTH = 4

---@type table<table, ModelRecord>
local records = {}
core.modelRecords = records

local Model = { texWidth = 64, texHeight = 32, babyHeadScale = 0.75 }

---Numbers in order, then strings in order, so that names do not depend on a table's layout.
---@param fields table
---@return (string|number)[]
local function sortedKeys(fields)
  local keys = {}
  for key in next, fields do
    if type(key) == "string" or type(key) == "number" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then
      return type(a) == "number"
    end
    return a < b
  end)
  return keys
end

---Names each unnamed part after the nearest field that holds it.
---@param model ModelRecord
function core.nameParts(model)
  local queue, seen = { { fields = model.instance, prefix = "", depth = 1 } }, { [model.parts] = true }
  for _, entry in ipairs(queue) do
    for _, key in ipairs(sortedKeys(entry.fields)) do
      local value = rawget(entry.fields, key)
      local record = partRecords[value]
      if record then
        if record.model == model and not rawget(record.values, "name") then
          record.values.name = entry.prefix .. key
        end
      elseif type(value) == "table" and entry.depth < MAX_FIELD_DEPTH and not seen[value] and not records[value] then
        seen[value] = true
        queue[#queue + 1] = { fields = value, prefix = entry.prefix .. key .. "_", depth = entry.depth + 1 }
      end
    end
  end
end

---Makes a part for each bone of a geometry.
---@param model ModelRecord
---@param bones { name: string, parent?: integer, rest: table<string, any>, neverRender: boolean }[]
local function addBones(model, bones)
  for index, bone in ipairs(bones) do
    local record = core.newPart(model, bone.name, index - 1)
    record.rest, record.values.neverRender = bone.rest, bone.neverRender
    if bone.parent then
      record.parent = model.records[bone.parent + 1]
      table.insert(record.parent.values.children, record.part)
    end
    model.records[index], model.parts[index] = record, record.part
    if model.instance[bone.name] == nil then
      model.instance[bone.name] = record.part
    end
  end
end

---@param model ModelRecord
local function bake(model)
  core.nameParts(model)
  local order, names = native.bake(model.draft, model.instance, model.records, model.root.rest)
  local made = model.records
  model.records = {}
  for index, given in ipairs(order) do
    local record = made[given + 1]
    record.index, record.values.name = index - 1, names[index]
    freeze(record.values.children)
    model.records[index], model.parts[index] = record, record.part
    if not record.parent then
      table.insert(model.root.values.children, record.part)
    end
  end
  model.root.index = #order
  freeze(model.root.values.children)
  freeze(model.parts)
  for key, value in next, model.instance do
    model.holders[key] = partRecords[value] and value or nil
  end
  if model.instance.part == Model.part then
    model.find = core.remembering(Model.part, model.root.part)
    model.instance.part = model.find
  end
  model.baked = true
end

---@param instance table
local function construct(instance, ...)
  local draft, bones, width, height = native.newModel(instance.className, instance.__geometry)
  local model = { instance = instance, draft = draft, baked = false }
  model.records, model.parts, model.live, model.holders = {}, {}, {}, {}
  ---@cast model ModelRecord
  model.root = core.newPart(model, "", -1)
  model.root.isRoot = true
  records[instance] = model
  instance.parts, instance.young, instance.riding, instance.attackTime = model.parts, false, false, 0
  if bones then
    instance.texWidth, instance.texHeight = width, height
    addBones(model, bones)
  end
  instance:init(...)
  bake(model)
end

---@param instance any
---@param method string
---@return ModelRecord
local function recordOf(instance, method)
  return records[instance] or error("call `" .. method .. "` on a model, as in `self:" .. method .. "(...)`", 3)
end

-- A subclass may call any of these up without asking whether its parent has them.
function Model.init() end
function Model.advance() end
function Model.prepareMobModel() end
function Model.setupAnim() end

function Model.setMapTex(instance, key, u, v)
  native.setMapTex(recordOf(instance, "setMapTex").draft, key, u, v)
  return instance
end

function Model.part(instance, path)
  local model = recordOf(instance, "part")
  if path == "" then
    return model.root.part
  elseif model.baked then
    return model.parts[native.findPart(model.draft, path) + 1]
  end
  core.nameParts(model)
  return model.records[native.findPart(model.draft, path, model.records) + 1].part
end

function Model.applyClip(instance, id, seconds, weight)
  core.applyClip(recordOf(instance, "applyClip"), id, seconds, weight)
  return instance
end

core.rootClass(Model, "Model", construct, function(class, options)
  class.__geometry = native.geometryOption(options)
end)

core.api.Model = Model
