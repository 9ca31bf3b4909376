-- `Items.define`. An item that lies in the world is an entity of a hidden type, which is also how a host draws it.

---@type Core, Native
local core, native = ...

local api = core.api

---@class ItemModel : Model
---@field item ModelPart

---A picture half a block wide. Three sheets give it some thickness as it turns.
---@param model ItemModel
local function addSheets(model)
  model.texWidth, model.texHeight = 16, 16
  local uv = { front = { 0, 0, 16, 16 }, back = { 16, 0, 0, 16 } }
  model.item = api.ModelPart.new(model, 0, 0):setPos(0, 23, 0)
  for sheet = -1, 1 do
    model.item:addBox(-4, -8, sheet * 0.2, 8, 8, 0, { uv = uv })
  end
end

---@param model ItemModel
local function addPivot(model)
  model.item = api.ModelPart.new(model, 0, 0):setPos(0, 23, 0)
end

---@param init fun(model: ItemModel)
---@return Model
local function modelOf(init)
  local class = api.Model:extend("Item")
  class.init = init
  return class.new()
end

api.Items = {}

function api.Items.define(id, options)
  local kind = native.defineItem(id, options)
  local texture, block, model = options and options.texture, options and options.block, options and options.model
  if not (texture or block or model) or block and (texture or model) then
    error("an item needs a `texture`, a `block`, or a `model` with an optional `texture`", 2)
  end
  local renderer = api.MobRenderer.new(model or modelOf(block and addPivot or addSheets), 0.2)
  if block then
    renderer:attach("item", { block = block, scale = 0.35 })
  elseif texture then
    renderer:setTexture(texture)
  end
  api.EntityRenderDispatcher.register(kind, renderer)
  api.Entities.define(
    kind,
    { width = 0.4, height = 0.5, hidden = true, data = { count = 1 }, properties = options.properties }
  )
end
