-- A giant of mossy stone with one weak spot, its amber heart. Its size and its hurt regions come from the frame
-- data/bestiary/stature/frames/cairnwarden.json, over the rig of the same name.
local Fade = require("std:fade")
local gait = require("std:gait")
local look = require("std:look")

local guarding = Fade.new("guarding", 0.4)

---@class Cairnwarden : Model
local Cairnwarden = Model:extend("Cairnwarden")

function Cairnwarden:init()
  self.texWidth, self.texHeight = 128, 128
  self.body = ModelPart.new(self, 72, 0):addBox(-7, -6, -5, 14, 7, 10):setPos(0, 12, 0)
  self.body:texOffs(0, 0):addBox(-11, -21, -7, 22, 15, 14)
  self.heart = ModelPart.new(self, 58, 0):addBox(-2.5, -2.5, -1.5, 5, 5, 3):setPos(0, -11, -7):setRot(0, 0, math.pi / 4)
  self.head = ModelPart.new(self, 0, 29):addBox(-5, -7, -7, 10, 9, 9):setPos(0, -20, -3)
  self.head:texOffs(0, 47):addBox(-5.5, -5.5, -8, 11, 2, 2)
  self.cairn = ModelPart.new(self, 99, 17):addBox(-3.5, -3, -3, 7, 3, 6):setPos(7, -21, 3):setRot(0, 0.3, 0)
  self.cairn:texOffs(110, 0):addBox(-2.5, -6, -2, 5, 3, 4):texOffs(0, 0):addBox(-1, -8, -1.5, 3, 2, 3)
  self.body:addChild(self.heart):addChild(self.head):addChild(self.cairn)

  self.arms, self.fists, self.legs = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.arms[i] = ModelPart.new(self, 38, 29):mirror(side < 0):addBox(-4, -4, -5, 8, 9, 10)
    self.arms[i]:texOffs(100, 46):addBox(-2.5, 5, -3, 5, 7, 6):setPos(side * 14, -16, 0):setRot(0, 0, -side * 0.08)
    self.fists[i] =
      ModelPart.new(self, 72, 17):mirror(side < 0):addBox(-4.5, 0, -4.5, 9, 12, 9):setPos(0, 11, 0):setRot(-0.2, 0, 0)
    self.body:addChild(self.arms[i]:addChild(self.fists[i]))
    self.legs[i] = ModelPart.new(self, 101, 31):mirror(side < 0):addBox(-3, -1, -3.5, 6, 8, 7)
    self.legs[i]:texOffs(64, 38):addBox(-4, 7, -5.5, 8, 5, 10):setPos(side * 4.6, 12, 0)
  end
end

function Cairnwarden:advance(entity, dt)
  guarding:advance(entity, entity.state == "guarding", dt)
end

function Cairnwarden:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot * 0.6, xRot * 0.6)
  gait.biped(self.legs[1], self.legs[2], time * 0.7, r, 0.5)
  gait.arms(self.arms[1], self.arms[2], time * 0.7, r, 0.6)
  self.body.zRot, self.body.yRot = gait.swing(time * 0.7, r, 0.25) * 0.12, gait.swing(time * 0.7, r) * 0.2
  self.cairn.zRot = -self.body.zRot
  -- Its feet are long, so it rises on heel and toe.
  self:part("").y = -math.abs(self.legs[1].xRot) * 3
  local beat = 1 + math.max(0, math.sin(bob * 0.25)) ^ 4 * 0.15
  self.heart.xScale, self.heart.yScale = beat, beat
  local guard = guarding:value(entity)
  for i, arm in ipairs(self.arms) do
    local side = i == 1 and 1 or -1
    arm.xRot, arm.z = arm.xRot * (1 - guard) - guard, -guard * 4
    self.fists[i].zRot = side * guard * 1.4
  end
end

local model = Cairnwarden.new()

Textures.paint("entity/cairnwarden", model, function(p)
  p:fill("#a3a6ab"):noise("#8d919c", { size = 4 })
  p:part("body", "fists*"):bricks("#6b6d7d", { width = 8, height = 5 })
  p:part("legs*"):box(1):shade(-0.2)
  p:part("arms*"):box(2):shade(-0.2)
  local function moss(brush, depth)
    brush:band("top", depth, { ragged = 3 }):fill("#6fa845", { grain = 1.5 }):noise("#8fc452")
    brush:face("top"):spots("#fff2b0", { size = 1, spacing = 6 })
  end
  moss(p:part("body"):box(2), 2)
  moss(p:part("arms*"):box(1), 2)
  p:part("head"):box(1):face("top"):noise("#6fa845", { amount = 0.6, size = 3 })
  p:part("head"):box(1):face("front"):rect(1, 3, 8, 3):fill("#45465a")
  p:part("head"):box(1):face("front"):stamp("kkkk", { k = "#45465a" }, { y = 7 })
  p:part("cairn"):fill("#cfc8ba")
end)

local glow = Textures.paint("entity/cairnwarden_glow", model, function(p)
  p:part("heart"):fill("#ff8f24"):face("front"):rect(1, 1, 3, 3):fill("#ffd75e"):rect(2, 2, 1, 1):fill("#fffbe0")
  p:part("head"):box(1):face("front"):stamp("yy\noo", { y = "#ffe27a", o = "#ffa733" }, { x = 2, y = 4, mirror = true })
end)

Entities.define("cairnwarden", {
  health = 80,
  speed = 0.06,
  pushes = true,
  state = "roaming",
  states = {
    roaming = {
      tick = function(entity)
        entity:wander()
      end,
    },
    guarding = { ticks = 60, next = "roaming" },
  },
  hurt = function(entity, hit)
    -- After a blow to the heart, it covers up.
    if entity.state == "guarding" then
      hit.damage = 0
    elseif hit.tag == "heart" then
      entity:setState("guarding")
    end
  end,
})

local renderer = MobRenderer.new(model, 1.4):addLayer({ texture = glow, emissive = true })
EntityRenderDispatcher.register("cairnwarden", renderer)
