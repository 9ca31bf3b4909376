-- A striped forest hog. It extends the quadruped, wears a saddle as an armour layer, and takes its look from PNG files.
local Quadruped = require("std:quadruped")
local ease = require("std:ease")
local gait = require("std:gait")
local goals = require("std:goals")

---@class Trufflet : QuadrupedModel
local Trufflet = Quadruped:extend("Trufflet")

---@param g? number
function Trufflet:init(g)
  Quadruped.init(self, 5, g)
  self.yHeadOffs, self.zHeadOffs = 5, 4
  self.snout = ModelPart.new(self, 24, 0):addBox(-2, -1, -4, 4, 3, 4):setPos(0, 1, -7):setRot(0.2, 0, 0)
  self.sprout = ModelPart.new(self, 40, 0):addBox(-3.5, -5, 0, 7, 5, 0):setPos(0, -4, -4)
  self.head:addChild(self.snout):addChild(self.sprout)
  self.ears = {}
  for i, side in ipairs({ 1, -1 }) do
    self.ears[i] =
      ModelPart.new(self, 0, 0):addBox(-1.5, -4, -0.5, 3, 4, 1):setPos(side * 3, -3, -3):setRot(0, 0, side * 0.9)
    self.head:addChild(self.ears[i]):texOffs(24, 0):addBox(side * 3 - 0.5, 1, -9, 1, 2, 1)
  end
  self.tail = ModelPart.new(self, 54, 0):addBox(-0.5, 0, -0.5, 1, 5, 1):setPos(0, 12.5, 7.8):setRot(0.6, 0, 0)
  self.body:addLocator("saddle", 0, 0, 1)
  -- Tucked in a little, the legs swing clear of the flanks.
  for _, leg in ipairs({ self.leg0, self.leg1, self.leg2, self.leg3 }) do
    leg:setPos(leg.x * 0.9, leg.y, leg.z > 0 and 5.5 or leg.z)
  end
end

function Trufflet:setupAnim(time, r, bob, yRot, xRot, entity)
  Quadruped.setupAnim(self, time * 1.5, r * 0.5, bob, yRot, xRot, entity)
  local rooting = ease.pulse(bob, 140, 50) * math.max(0, 1 - 3 * r)
  self.head.xRot = self.head.xRot + rooting * 0.7
  self.snout.xRot = self.snout.xRot + math.sin(bob * 1.1) * (0.04 + rooting * 0.2)
  self.sprout.zRot = math.sin(bob * 0.12) * 0.1 + gait.swing(time * 1.5, r) * 0.3
  self.tail.zRot = math.sin(bob * 0.4) * 0.4
  local flap = gait.swing(time * 3, r) * 0.3
  self.ears[1].zRot, self.ears[2].zRot = self.ears[1].zRot + flap, self.ears[2].zRot - flap
end

---@class TruffletRenderer : MobRenderer
local TruffletRenderer = MobRenderer:extend("TruffletRenderer")

function TruffletRenderer:prepareArmor(entity, layer)
  if layer == 0 and entity.data.saddled then
    return "entity/trufflet_saddle"
  end
end

Entities.define("trufflet", {
  width = 0.9,
  height = 0.95,
  health = 10,
  data = { saddled = false },
  seats = { "saddle" },
  goals = {
    goals.steer({ speed = 0.2 }),
    {
      name = "await a rider",
      when = function(entity)
        return entity.data.saddled
      end,
    },
    goals.tempt({ item = "meadow:toadstool" }),
    goals.wander(),
  },
  on = {
    interact = function(entity, event)
      if entity.data.saddled then
        event.player:mount(entity)
      end
    end,
    hurt = function(entity)
      entity.data.saddled = false
      for _, rider in ipairs(entity:riders()) do
        rider:dismount()
      end
    end,
  },
})

EntityRenderDispatcher.register("trufflet", TruffletRenderer.new(Trufflet.new(), Trufflet.new(0.5), 0.6))
