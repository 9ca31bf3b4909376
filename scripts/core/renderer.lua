-- Renderers and the dispatcher. They only keep what a script asks for: Rust reads it once the script has run.

---@type Core, Native
local core, native = ...

---@class RendererRecord
---@field instance table
---@field model? ModelRecord Absent for additions to a dependency's renderer.
---@field armor? ModelRecord[] The model of each armour layer.
---@field shadow? number
---@field steps { kind: string, options: table, path?: string, place: any }[]

local clone = rawget(table, "clone")

---@type table<table, RendererRecord>
local records = {}

local MobRenderer = {}

---@param value any
---@param what string
---@return ModelRecord
local function modelOf(value, what)
  local model = core.modelRecords[value]
  if not model or not model.baked then
    local isClass = type(value) == "table" and type(rawget(value, "new")) == "function"
    error(what .. " needs a model" .. (isClass and ", not its class: call `.new()`" or ", and got " .. type(value)), 3)
  end
  return model
end

---@param renderer any
---@param kind string
---@param options any
---@param path? string
local function addStep(renderer, kind, options, path)
  local record = records[renderer] or error("call this on a renderer, with a colon", 3)
  if type(options) ~= "table" then
    error("`" .. kind .. "` needs a table of options, and got " .. type(options), 3)
  end
  local step = { kind = kind, options = clone(options), path = path, place = native.here() }
  if options.model ~= nil then
    step.options.model = modelOf(options.model, "`model`").draft
  end
  record.steps[#record.steps + 1] = step
  return renderer
end

function MobRenderer.init(renderer, model, armor, shadow)
  if type(armor) == "number" then
    armor, shadow = nil, armor
  end
  if shadow ~= nil and not (type(shadow) == "number" and shadow >= 0 and shadow < math.huge) then
    error("a shadow's radius must be a number of blocks, 0 or more", 2)
  end
  local record = records[renderer]
  record.model, record.shadow = modelOf(model, "a renderer"), shadow
  if armor ~= nil then
    local worn = modelOf(armor, "a renderer's armour")
    record.armor = { worn, worn, worn, worn }
  end
  renderer.model = model
end

-- Returning nothing leaves the default texture on, and the armour off.
function MobRenderer.getTexture() end
function MobRenderer.prepareArmor() end

function MobRenderer.setMaterial(renderer, material)
  return addStep(renderer, "setMaterial", material)
end

function MobRenderer.setTexture(renderer, id)
  return addStep(renderer, "setMaterial", { texture = id or error("`setTexture` needs a texture id", 2) })
end

function MobRenderer.addLayer(renderer, layer)
  return addStep(renderer, "addLayer", layer)
end

function MobRenderer.attach(renderer, path, attachment)
  if type(path) ~= "string" then
    error("`attach` needs the name or path of a part first, and got " .. type(path), 2)
  end
  return addStep(renderer, "attach", attachment, path)
end

core.rootClass(MobRenderer, "MobRenderer", function(renderer, ...)
  records[renderer] = { instance = renderer, steps = {} }
  renderer:init(...)
  if not records[renderer].model then
    error("the `init` of `" .. renderer.className .. "` must call its parent's `init` with a model", 3)
  end
end)

local EntityRenderDispatcher = {}

function EntityRenderDispatcher.register(id, renderer)
  if id == EntityRenderDispatcher then
    error("call `EntityRenderDispatcher.register` with a dot, not a colon", 2)
  end
  local record = records[renderer]
  if not record or not record.model then
    local help = core.modelRecords[renderer] and ": wrap the model in `MobRenderer.new(model)`" or ""
    error("`register` needs an id and a renderer of this pack's own" .. help, 2)
  end
  native.register(id, record)
  return renderer
end

function EntityRenderDispatcher.get(id)
  local own = native.registered(id)
  if own then
    return own.instance
  end
  local additions = setmetatable({}, { __index = MobRenderer })
  records[additions] = { instance = additions, steps = {} }
  native.addTo(id, records[additions])
  return additions
end

core.rendererRecords, core.addStep = records, addStep
core.api.MobRenderer, core.api.EntityRenderDispatcher = MobRenderer, EntityRenderDispatcher
