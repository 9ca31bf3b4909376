-- A sea chest that bites. Its lid hangs on a spring, and its teeth are the cut-out walls of a box with no top or bottom.
local Spring = require("std:spring")
local gait = require("std:gait")
local goals = require("std:goals")

local gape = Spring.new("gape", 3, 0.35)
local WALLS = 1 + 2 + 16

---@class Snapcoffer : Model
local Snapcoffer = Model:extend("Snapcoffer")

function Snapcoffer:init()
  self.texWidth, self.texHeight = 64, 64
  self.base = ModelPart.new(self, 0, 0):addBox(-7, -7, -5.5, 14, 7, 11):setPos(0, 22, 0)
  self.lid = ModelPart.new(self, 0, 18):addBox(-7, -5, -11, 14, 5, 11):setPos(0, -7, 5.5)
  self.lid:texOffs(39, 0):addBox(-1, -2, -12, 2, 3, 1)
  self.teeth = ModelPart.new(self, 0, 34):addBox(-6.5, 0, -10.5, 13, 2, 8, { mask = WALLS })
  self.tongue = ModelPart.new(self, 39, 0):addBox(-2, -1, -7, 4, 1, 7):setPos(1.5, -7, 0.2)
  self.tongue:texOffs(0, 0):addBox(-2, 0, -7, 4, 3, 1)
  self.base:addChild(self.lid:addChild(self.teeth)):addChild(self.tongue)
  self.feet = {}
  for i = 1, 4 do
    self.feet[i] =
      ModelPart.new(self, 50, 8):addBox(-1.5, -1, -1.5, 3, 3, 3):setPos(i % 2 * 10 - 5, 22, i < 3 and -3.5 or 3.5)
  end
end

function Snapcoffer:advance(entity, dt)
  local chomp = entity.age % 10 < 6 and 1 or 0
  gape:advance(entity, entity.state == "hunting" and chomp or 0.4, dt)
end

function Snapcoffer:setupAnim(time, r, bob, yRot, xRot, entity)
  local open = math.max(0, gape:value(entity) + math.sin(bob * 0.08) * 0.05)
  self.lid.xRot = -open
  self.tongue.yRot = math.sin(bob * 0.1) * 0.12
  gait.quadruped(self.feet[1], self.feet[2], self.feet[3], self.feet[4], time * 3, r, 0.9)
  self.base.zRot = gait.swing(time * 3, r) * 0.1
end

Entities.define("snapcoffer", {
  width = 0.9,
  height = 0.9,
  speed = 0.1,
  -- It dozes until it is hit, then bites once.
  state = "dozing",
  states = { dozing = {}, hunting = { ticks = 100, next = "dozing" } },
  goals = {
    goals.attack({
      state = "hunting",
      target = function(entity)
        return world.near(entity, 5, { limit = 1 })[1]
      end,
      strike = function(entity, prey)
        prey:damage(1)
        entity:setState("dozing")
      end,
    }),
  },
  hurt = function(entity)
    entity:setState("hunting")
  end,
})

EntityRenderDispatcher.register("snapcoffer", MobRenderer.new(Snapcoffer.new(), 0.6))
