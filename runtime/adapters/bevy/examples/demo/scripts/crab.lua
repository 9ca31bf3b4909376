---@class BeachCrab: Model
local Crab = Model:extend("Crab")

function Crab:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-5, -3, -3, 10, 5, 6):setPos(0, 18, 0)
  self.claws, self.legs = {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.claws[i] = ModelPart.new(self, 0, 12):addBox(-1.5, -1.5, -6, 3, 3, 6):setPos(side * 6, 18, -1)
    self.legs[i] = ModelPart.new(self, 20, 12):addBox(-1, 0, -1, 2, 5, 2):setPos(side * 3, 19, 0)
  end
end

function Crab:setupAnim(time, r, bob)
  for i, side in ipairs({ 1, -1 }) do
    self.claws[i].yRot = side * (math.sin(bob * 0.2) * 0.3 - 0.3)
    self.legs[i].xRot = side * math.cos(time * 2) * r * 2
  end
end

local crab = Crab.new()
Textures.paint("entity/crab", crab, function(p)
  p:fill("#e0603a"):part("body"):face("front"):eyes()
end)
EntityRenderDispatcher.register("crab", MobRenderer.new(crab, 0.4))

Entities.define("crab", {
  speed = 0.06,
  tick = function(entity)
    -- It paces round the middle of the beach.
    local angle = entity.age * 0.04
    entity:moveTo(1.5 * math.cos(angle), 0, 1.5 * math.sin(angle))
  end,
})
