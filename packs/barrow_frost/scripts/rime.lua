-- The ice on a frozen king: a layer added to another pack's renderer. A layer follows its base path by path, so this
-- model repeats the names of the joints that it grows from.

---@class Rime : Model
local Rime = Model:extend("Rime")

function Rime:init()
  local function joint(parent, name)
    local part = ModelPart.new(self, name)
    parent:addChild(part)
    return part
  end
  local function spike(parent, x, y, z, xRot, zRot, size)
    local part = ModelPart.new(self, "spike", 0, 0):addBox(-1.5, -7, -1.5, 3, 7, 3)
    part:texOffs(12, 0):addBox(-1, -10, -1, 2, 3, 2):texOffs(20, 0):addBox(-0.5, -12, -0.5, 1, 2, 1)
    part.xScale, part.yScale, part.zScale = size, size, size
    parent:addChild(part:setPos(x, y, z):setRot(xRot, 0, zRot))
  end

  local body = ModelPart.new(self, "body")
  local collar = joint(body, "collar")
  local stone = joint(joint(joint(joint(body, "arms_2"), "paws_2"), "maul"), "stone")
  for _, side in ipairs({ 1, -1 }) do
    spike(collar, side * 10.5, -3, 2, -0.1, side * 0.4, 1.2)
    spike(collar, side * 12, -2, -3, 0.2, side * 0.9, 0.8)
    spike(collar, side * 5, -3, 7, -0.5, side * 0.25, 1.35)
    spike(stone, side * 2, 6, side * 2, 0, math.pi - side * 0.3, 0.6)
    spike(stone, side * 3, 0, -3, 1, side * 0.9, 0.7)
  end
end

EntityRenderDispatcher.get("barrow:king"):addLayer({
  model = Rime.new(),
  texture = "entity/shard",
  emissive = true,
  when = function(king)
    return king.data.frozen
  end,
})
