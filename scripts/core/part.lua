-- ModelPart.
--
-- A part is a plain table that holds only the pose fields which a callback has ever used. The first use of a field
-- reaches `__index` or `__newindex`, which catches typos and tells the posing loop to collect that field from then on.
-- Later uses cost a table access.

---@type Core, Native
local core, native = ...

---@class PartRecord
---@field part table
---@field model ModelRecord
---@field index integer From 0: in order of making while `init` runs, then in baked order.
---@field values table<string, any> What reading the part gives, apart from its pose.
---@field rest table<string, any> Its pose as `init` left it.
---@field live table<string, boolean>
---@field parent? PartRecord
---@field isRoot? boolean
---@field traced? table<string, any> In a VM that traces, its pose is kept here, so that every write is seen.

local huge = math.huge

-- From 0, in the order of a pose's fields in Rust.
local FIELDS = { x = 0, y = 1, z = 2, xRot = 3, yRot = 4, zRot = 5, xScale = 6, yScale = 7, zScale = 8 }
FIELDS.visible, FIELDS.skipDraw = 9, 10
local FIRST_FLAG = FIELDS.visible
local SETTINGS = { bMirror = true, neverRender = true }

---@type table<table, PartRecord>
local records = {}
core.partRecords = records

local methods = { setPos = core.setPos, setRot = core.setRot }

---@param part table
---@return string
local function describe(part)
  local record = records[part]
  if not record.model.baked then
    core.nameParts(record.model)
  end
  local name = rawget(record.values, "name")
  return record.isRoot and "the root part" or name and "the part `" .. name .. "`" or "this part"
end

---@param part table
---@param key any
local function refuseUnknown(part, key)
  local known = { "name", "children" }
  for _, names in ipairs({ FIELDS, SETTINGS, methods }) do
    for name in pairs(names) do
      known[#known + 1] = name
    end
  end
  native.refuse(describe(part) .. " has no field `" .. tostring(key) .. "`", tostring(key), known)
end

---@param record PartRecord
---@param key string
local function makeLive(record, key)
  local live = record.model.live
  live[#live + 1] = { part = record.part, index = record.index, field = FIELDS[key], rest = record.rest[key] }
  record.live[key], core.posing.grew = true, true
end

---@param record PartRecord
---@param key any
---@return any
local function read(record, key)
  if not FIELDS[key] then
    return methods[key] or key ~= "name" and refuseUnknown(record.part, key) or nil
  elseif record.traced and record.traced[key] ~= nil then
    return record.traced[key]
  elseif record.live[key] then
    -- A callback set it to nil, and the loop must see that.
    return nil
  elseif record.model.baked and core.posing.lane >= 0 then
    makeLive(record, key)
    rawset(record.traced or record.part, key, record.rest[key])
  end
  return record.rest[key]
end

---@param part table
---@param key string
---@param value any
local function write(part, key, value)
  local record, field = records[part], FIELDS[key]
  if not field then
    if key == "name" or key == "children" or methods[key] then
      error("`" .. key .. "` of " .. describe(part) .. " can only be read", 2)
    elseif not SETTINGS[key] then
      refuseUnknown(part, key)
    elseif record.model.baked then
      error("`" .. key .. "` can only be set in `init`; to hide a part for a while, set `visible`", 2)
    end
    record.values[key] = value and true or false
    return
  end
  if field < FIRST_FLAG and (type(value) ~= "number" or not (value > -huge and value < huge)) then
    native.refuseValue(describe(part), key, value)
  end
  if not record.model.baked then
    record.rest[key] = field < FIRST_FLAG and value or not not value
    return
  end
  if not record.live[key] then
    makeLive(record, key)
  end
  rawset(record.traced or part, key, value)
  if record.traced then
    native.noteWrite(record.index, field, tonumber(value) or value and 1 or 0, core.posing.clip or nil)
  end
end

---@param model ModelRecord
---@param name? string
---@param index integer
---@return PartRecord
function core.newPart(model, name, index)
  local part = native.newPartTable()
  local rest = { x = 0, y = 0, z = 0, xRot = 0, yRot = 0, zRot = 0, xScale = 1, yScale = 1, zScale = 1 }
  rest.visible, rest.skipDraw = true, false
  local values = { name = name, children = {}, neverRender = false, bMirror = false }
  values.setPos, values.setRot = methods.setPos, methods.setRot
  local record = { part = part, model = model, index = index, values = values, rest = rest, live = {} }
  record.traced = native.noteWrite and {}
  setmetatable(values, {
    __index = function(_, key)
      return read(record, key)
    end,
  })
  records[setmetatable(part, { __index = values, __newindex = write, __metatable = "ModelPart" })] = record
  return record
end

---@param part any
---@param method string
---@return PartRecord
local function recordOf(part, method)
  return records[part] or error("call `" .. method .. "` with a colon, as in `part:" .. method .. "(...)`", 3)
end

---The record of a part whose shape may still change.
---@param part any
---@param method string
---@return PartRecord
local function unbaked(part, method)
  local record = recordOf(part, method)
  if record.model.baked then
    error("`" .. method .. "` can only be called in `init`: a model's shape is fixed once that returns", 3)
  elseif record.isRoot then
    error("the root has no shape of its own, so it has no `" .. method .. "`", 3)
  end
  return record
end

local SHAPING = { "addBox", "addBoxWithMask", "addHumanoidBox", "addQuad", "addLocator", "texOffs", "setTexSize" }
SHAPING[#SHAPING + 1], SHAPING[#SHAPING + 2] = "setBindRot", "clearBoxes"
for _, method in ipairs(SHAPING) do
  methods[method] = function(part, ...)
    local record = unbaked(part, method)
    native.shape(method, record.model.draft, record.index, record.values.bMirror, ...)
    return part
  end
end

function methods.mirror(part, on)
  unbaked(part, "mirror").values.bMirror = on ~= false
  return part
end

function methods.addChild(part, child)
  local record, childRecord = unbaked(part, "addChild"), records[child]
  if not childRecord or childRecord.model ~= record.model or childRecord.isRoot then
    error(
      "`addChild` needs another part of the same model, and got " .. (childRecord and "one that is not" or type(child)),
      2
    )
  elseif childRecord.parent then
    error(describe(child) .. " is already a child of " .. describe(childRecord.parent.part), 2)
  end
  ---@type PartRecord?
  local above = record
  while above do
    if above == childRecord then
      error(describe(child) .. " cannot be its own ancestor", 2)
    end
    above = above.parent
  end
  childRecord.parent = record
  table.insert(record.values.children, child)
  return part
end

function methods.compile(part)
  return part
end

local ModelPart = {}

function ModelPart.new(model, ...)
  local owner = core.modelRecords[model]
  if not owner then
    error("`ModelPart.new` needs its model first, as in `ModelPart.new(self, 0, 0)`", 2)
  elseif owner.baked then
    error("parts can only be made in `init`: a model's shape is fixed once that returns", 2)
  end
  local record = core.newPart(owner, type((...)) == "string" and (...) or nil, native.newPart(owner.draft, ...))
  owner.records[#owner.records + 1] = record
  owner.parts[#owner.parts + 1] = record.part
  return record.part
end

core.api.ModelPart = ModelPart
