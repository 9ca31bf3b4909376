-- A hearth hound with an ember in its tail. It fades into a sitting pose, and its tail and ears ride on springs.
local Fade = require("std:fade")
local Spring = require("std:spring")
local gait = require("std:gait")
local look = require("std:look")

local sitting, wag, flop = Fade.new("sitting", 0.35), Spring.new("wag", 1.6, 0.25), Spring.new("flop", 3, 0.25)

---@class Cinderpup : Model
local Cinderpup = Model:extend("Cinderpup")

function Cinderpup:init()
  self.head = ModelPart.new(self, 34, 0):addBox(-4, -5, -5, 8, 7, 6):setPos(0, 14, -5)
  self.head:texOffs(23, 0):addBox(-2, -1, -8, 4, 3, 3)
  self.body = ModelPart.new(self, 0, 0):addBox(-3, -3, -9, 6, 6, 11):setPos(0, 16, 4)
  self.tail = ModelPart.new(self, 23, 6):addBox(-1, -1, 0, 2, 2, 3):setPos(0, -1.5, 1):setRot(0.7, 0, 0)
  self.brush = ModelPart.new(self, 28, 13):addBox(-2, -2, 0, 4, 4, 6):setPos(0, 0, 2.5):setRot(0.4, 0, 0)
  self.brush:texOffs(42, 13):addBox(-1, -1, 6, 2, 2, 2)
  self.body:addChild(self.tail:addChild(self.brush))

  local function leg(x, z)
    return ModelPart.new(self, 0, 0):addBox(-1, 0, -1, 2, 6, 2):setPos(x, 18, z)
  end
  self.ears, self.front, self.hind = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.ears[i] = ModelPart.new(self, 56, 0):addBox(-1.5, -4, -0.5, 3, 4, 1):setPos(side * 2.4, -4.5, -1)
    self.head:addChild(self.ears[i]:setRot(0, 0, side * 0.25))
    self.front[i], self.hind[i] = leg(side * 1.8, -3), leg(side * 1.8, 4.5)
  end
end

function Cinderpup:advance(entity, dt)
  sitting:advance(entity, entity.state == "sitting", dt)
  wag:advance(entity, math.sin(entity.age * (entity.state == "sitting" and 0.45 or 0.15)) * 0.3, dt)
  flop:advance(entity, entity.vy * 2 + (entity.hurtTime > 0 and 1 or 0), dt)
end

function Cinderpup:setupAnim(time, r, bob, yRot, xRot, entity)
  local sit, swish, droop = sitting:value(entity), wag:value(entity), flop:value(entity)
  look.turn(self.head, yRot, xRot)
  gait.quadruped(self.front[1], self.front[2], self.hind[1], self.hind[2], time * 1.5, r * (1 - sit), 0.9)
  self:part("").y = gait.sink(5, self.front[1].xRot)

  self.body.y, self.body.xRot = self.body.y + 4.3 * sit, -0.7 * sit
  self.head.y, self.head.z, self.head.zRot = self.head.y - 1.5 * sit, self.head.z + 2.5 * sit, 0.2 * sit
  for i = 1, 2 do
    local hind = self.hind[i]
    hind:setPos(hind.x * (1 + 0.8 * sit), hind.y + 5 * sit, hind.z - sit)
    hind.xRot = hind.xRot - math.pi / 2 * sit
    self.front[i].z = self.front[i].z + sit
    self.ears[i].xRot = -droop
  end
  self.tail.xRot = self.tail.xRot + 0.5 * sit
  self.tail.yRot, self.brush.yRot = swish, swish
end

local model = Cinderpup.new()
local ASH = "#efe6dc"

Textures.paint("entity/cinderpup", model, function(p)
  p:fill("#8a8299")
  p:part("body"):band("top", 2, { ragged = 1 }):stripes("#ff8a3c", { axis = "z", offset = 3 })
  p:part("body"):band("front", 2, { ragged = 1 }):fill(ASH)
  p:part("head"):band("bottom", 2, { ragged = 1 }):fill(ASH)
  p:part("head"):box(1):face("front"):eyes({ y = 2 }):stamp("oo", { o = "#ff8a3c" }, { x = 1, y = 1, mirror = true })
  p:part("head"):box(2):fill(ASH):face("front"):stamp("kk\n..\npp", { k = "#241a2c", p = "#f5867f" })
  p:part("ears*"):fill("#4a4458"):face("front"):rect(1, 1, 1, 3):fill("#ffb060")
  p:part("front*", "hind*"):band("bottom", 2):fill(ASH)
end)

local ember = Textures.paint("entity/cinderpup_ember", model, function(p)
  p:part("brush"):box(1):band("back", 3, { ragged = 2 }):gradient("#e8452c", "#ffb238", { toward = "back" })
  p:part("brush"):box(2):fill("#ffe780")
end)

Entities.define("cinderpup", {
  width = 0.6,
  height = 0.9,
  health = 8,
  speed = 0.12,
  pushes = true,
  tick = function(entity)
    -- It sits down to keep company with whoever comes close, for a while.
    if entity.age % 40 == 39 then
      local hasCompany = entity.age % 600 < 300 and world.near(entity, 2.5, { limit = 1 })[1]
      entity:setState(hasCompany and "sitting" or "roaming")
    end
  end,
  state = "roaming",
  states = {
    roaming = {
      tick = function(entity)
        entity:wander()
      end,
    },
    sitting = {},
  },
})

EntityRenderDispatcher.register("cinderpup", MobRenderer.new(model, 0.4):addLayer({ texture = ember, emissive = true }))
