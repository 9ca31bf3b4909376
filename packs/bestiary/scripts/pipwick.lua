-- A plump ground bird, and the simplest creature here: a few parts, one PNG file, and a walk.
local ease = require("std:ease")
local gait = require("std:gait")
local goals = require("std:goals")
local look = require("std:look")

---@class Pipwick : Model
local Pipwick = Model:extend("Pipwick")

function Pipwick:init()
  self.head = ModelPart.new(self, 32, 0):addBox(-3.5, -6, -4, 7, 6, 6):setPos(0, 14, -2)
  self.beak = ModelPart.new(self, 52, 0):addBox(-1.5, -2, -6, 3, 2, 2):texOffs(4, 0):addBox(-0.5, -2, -7, 1, 1, 1)
  self.crest = ModelPart.new(self, 0, 15):addBox(-0.5, -4, -1, 1, 4, 5):setPos(0, -6, -2)
  self.head:addChild(self.beak):addChild(self.crest)

  self.body = ModelPart.new(self, 0, 0):addBox(-4, -7, -4, 8, 7, 8):setPos(0, 20, 0)
  self.tail = ModelPart.new(self, 26, 12):addBox(-2.5, 0, 0, 5, 1, 6):setPos(0, -5, 3):setRot(0.7, 0, 0)
  self.body:addChild(self.tail)

  self.wings, self.legs = {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.wings[i] = ModelPart.new(self, 48, 12):addBox(-0.5, 0, -2.5, 1, 5, 6):setPos(side * 4.4, -6.5, 0)
    self.body:addChild(self.wings[i])
    self.legs[i] = ModelPart.new(self, 0, 0):addBox(-0.5, -1, -0.5, 1, 4, 1):setPos(side * 2, 20, 0.5)
    self.legs[i]:texOffs(24, 0):addBox(-1.5, 3, -2.5, 3, 1, 3)
  end
end

function Pipwick:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot)
  gait.biped(self.legs[1], self.legs[2], time * 2, r, 0.8)
  local peck = ease.pulse(bob, 70, 10)
  self.head.xRot = self.head.xRot + peck * 1.1
  self.head.z = self.head.z + gait.swing(time * 4, r) * 0.8 - peck
  self.body.zRot = gait.swing(time * 2, r) * 0.15
  self.tail.xRot = self.tail.xRot + peck * 0.5
  local flap = entity.onGround and 0.1 + r * 0.3 or 1.2 + math.sin(bob * 1.8) * 0.7
  self.wings[1].zRot, self.wings[2].zRot = -flap, flap
end

Entities.define("pipwick", {
  width = 0.5,
  height = 1,
  health = 4,
  goals = { goals.flee({ type = "tatterjack", range = 1.5 }), goals.wander() },
  tick = function(entity)
    -- It cannot fly, but it falls gently.
    entity.vy = math.max(entity.vy, -0.06)
  end,
})

EntityRenderDispatcher.register("pipwick", MobRenderer.new(Pipwick.new(), 0.35))
