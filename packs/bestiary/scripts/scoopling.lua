-- Two scoops on a cone, which it uses as a pogo stick. The stack sways as a chain, and slumps as its health falls.
local gait = require("std:gait")
local look = require("std:look")

local HEALTH = 6

---@class Scoopling : Model
local Scoopling = Model:extend("Scoopling")

function Scoopling:init()
  self.texWidth, self.texHeight = 64, 64
  self.cone = ModelPart.new(self, 56, 6):addBox(-1, -3, -1, 2, 3, 2):setPos(0, 24, 0)
  self.cone:texOffs(30, 0):addBox(-2.5, -7, -2.5, 5, 4, 5):texOffs(32, 9):addBox(-4, -11, -4, 8, 4, 8)
  self.belly = ModelPart.new(self, 0, 0):addBox(-5, -7, -5, 10, 7, 10):setPos(0, -10.5, 0)
  self.head = ModelPart.new(self, 0, 17):addBox(-4.5, -8, -4.5, 9, 8, 9):setPos(0, -6.5, 0)
  self.cherry = ModelPart.new(self, 50, 0):addBox(-1.5, -3, -1.5, 3, 3, 3):setPos(0, -7.7, 0)
  self.cherry:texOffs(30, 0):addBox(0, -6, -0.5, 1, 3, 1, { rotation = { 0, 0, 0.35 }, grow = -0.1 })
  self.cone:addChild(self.belly:addChild(self.head:addChild(self.cherry)))
  self.stack, self.arms = { self.cone, self.belly, self.head, self.cherry }, {}
  for i, side in ipairs({ 1, -1 }) do
    self.arms[i] =
      ModelPart.new(self, 0, 0):addBox(-1, -8, -1, 2, 8, 2, -0.2):setPos(side * 4, -3.5, 0):setRot(0, 0, side)
    self.belly:addChild(self.arms[i])
  end
end

function Scoopling:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot * 0.3)
  gait.wave(self.stack, "zRot", bob * 0.13, 0.05 + r * 0.08)
  gait.wave(self.arms, "zRot", bob * 0.2, 0.15 + r * 0.5, 0.5)
  self.cone.y = self.cone.y - math.abs(gait.swing(time * 1.5, math.min(1, r * 3))) * 4
  -- Its tip swings back as it lands, and so stays where it came down.
  self.cone.z = gait.swing(time * 3, r, 0.25) * 2
  self.cone.xRot = r * 0.2
  local melt = 1 - math.min(1, entity.health / HEALTH)
  self.belly.yScale, self.belly.xScale, self.belly.zScale = 1 - melt * 0.4, 1 + melt * 0.2, 1 + melt * 0.2
end

local model = Scoopling.new()

Textures.paint("entity/scoopling", model, function(p)
  p:part("cone"):fill("#eab56b"):bricks("#c4853f", { width = 2, height = 2 })
  p:part("belly"):fill("#a3ecc9"):spots("#5c3a2e", { size = 1, spacing = 4 })
  p:part("head"):fill("#ffb8cf", { grain = 0.6 })
  p:part("head")
    :band("top", 1, { ragged = 2 })
    :fill("#7a4630")
    :spots("#ffe66b", { size = 1 })
    :spots("#7fd8ff", { size = 1, seed = 2 })
  p:part("head")
    :face("front")
    :eyes({ y = 3 })
    :stamp("p..k.k..p\n....k....", { k = "#7a3048", p = "#ff7fa3" }, { y = 5 })
  p:part("cherry"):fill("#e62e4a"):box(1):face("front"):rect(0, 0, 1, 1):fill("#ffc2c9")
  p:part("cherry"):box(2):fill("#5c9440")
  p:part("arms*"):fill("#f7dcaa"):stripes("#7a4630", { gap = 1 })
end)

Entities.define("scoopling", {
  width = 0.65,
  height = 1.7,
  health = HEALTH,
  pushes = true,
  tick = function(entity)
    entity:wander()
    -- Left alone, it sets firm again.
    if entity.age % 100 == 99 and entity.health > 0 then
      entity.health = math.min(HEALTH, entity.health + 1)
    end
  end,
})

EntityRenderDispatcher.register("scoopling", MobRenderer.new(model, 0.35))
