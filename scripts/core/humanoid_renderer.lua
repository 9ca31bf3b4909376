-- HumanoidMobRenderer: armour from `entity.data.armor`, and the block `entity.data.held` in the right hand.

---@type Core, Native
local core, _ = ...
local Model, ModelPart, MobRenderer = core.api.Model, core.api.ModelPart, core.api.MobRenderer

-- By armour layer: its key in `entity.data.armor`, how far it stands off the body, and the parts that it covers.
local SLOTS = {
  { key = "head", grow = 1, parts = { "head" } },
  { key = "chest", grow = 1, parts = { "body", "right_arm", "left_arm" } },
  { key = "legs", grow = 0.5, parts = { "body", "right_leg", "left_leg" } },
  { key = "feet", grow = 1, parts = { "right_leg", "left_leg" } },
}

-- The classic 64x32 layout. `extra` keeps neighbours that overlap once grown out of each other's planes.
local BOXES = {
  head = { u = 0, v = 0, box = { -4, -8, -4, 8, 8, 8 }, extra = 0 },
  body = { u = 16, v = 16, box = { -4, 0, -2, 8, 12, 4 }, extra = 0.02 },
  right_arm = { u = 40, v = 16, box = { -3, -2, -2, 4, 12, 4 }, extra = 0 },
  left_arm = { u = 40, v = 16, box = { -1, -2, -2, 4, 12, 4 }, extra = 0, mirror = true },
  right_leg = { u = 0, v = 16, box = { -2, 0, -2, 4, 12, 4 }, extra = -0.02 },
  left_leg = { u = 0, v = 16, box = { -2, 0, -2, 4, 12, 4 }, extra = -0.04, mirror = true },
}

local Armor = Model:extend("HumanoidArmor")

---@param slot { grow: number, parts: string[] }
---@param wearer ModelRecord
function Armor:init(slot, wearer)
  local made = {}
  -- Armour follows its wearer path by path, so it needs the same ancestors.
  ---@param record PartRecord
  local function twin(record)
    if not made[record] then
      made[record] = ModelPart.new(self, record.values.name)
      if record.parent then
        twin(record.parent):addChild(made[record])
      end
    end
    return made[record]
  end
  for _, name in ipairs(slot.parts) do
    local shape, box = BOXES[name], BOXES[name].box
    for _, record in ipairs(wearer.records) do
      if record.values.name == name then
        local part = twin(record):texOffs(shape.u, shape.v):mirror(shape.mirror == true)
        part:addHumanoidBox(box[1], box[2], box[3], box[4], box[5], box[6], slot.grow + shape.extra)
      end
    end
  end
end

---@param entity table
local function heldBlock(entity)
  return entity.data.held
end

local HumanoidMobRenderer = MobRenderer:extend("HumanoidMobRenderer")

function HumanoidMobRenderer:init(model, shadow)
  MobRenderer.init(self, model, nil, shadow)
  local record = core.rendererRecords[self]
  local wearer = record.model --[[@as ModelRecord]]
  record.armor = {}
  for layer, slot in ipairs(SLOTS) do
    record.armor[layer] = core.modelRecords[Armor.new(slot, wearer)]
  end
  for _, part in ipairs(wearer.records) do
    if part.values.name == "right_arm" then
      local held = { block = heldBlock, offset = { -1, 12, -3 }, rotation = { -0.2, 0.7, 0 }, scale = 0.36 }
      core.addStep(self, "hold", held, "right_arm")
      break
    end
  end
end

function HumanoidMobRenderer.prepareArmor(_, entity, layer)
  local armor = entity.data.armor
  return armor and armor[SLOTS[layer + 1].key]
end

core.api.HumanoidMobRenderer = HumanoidMobRenderer
