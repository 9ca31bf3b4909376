-- A scarecrow that has left its pole. It extends the humanoid, so it wears armour and holds a block.
local Humanoid = require("std:humanoid")
local gait = require("std:gait")
local goals = require("std:goals")

---@class Tatterjack : HumanoidModel
local Tatterjack = Humanoid:extend("Tatterjack")

function Tatterjack:init()
  Humanoid.init(self)
  self.texWidth, self.texHeight = 64, 64
  self.brim = ModelPart.new(self, 0, 32):addBox(-7, -1, -7, 14, 1, 14):setPos(0, -7, 0):setRot(-0.12, 0, 0.1)
  self.peak = ModelPart.new(self, 0, 47):addBox(-3, -4, -3, 6, 4, 6):setPos(0, -1, 0)
  self.tip = ModelPart.new(self, 0, 32):addBox(-1.5, -4, -1.5, 3, 4, 3):setPos(0, -3, 0):setRot(-0.4, 0, 0.5)
  self.head:addChild(self.brim:addChild(self.peak:addChild(self.tip)))
end

function Tatterjack:setupAnim(time, r, bob, yRot, xRot, entity)
  Humanoid.setupAnim(self, time, r * 0.6, bob, yRot, xRot, entity)
  -- At rest its arms drift back up to where the pole held them.
  local spread = 0.25 + 0.45 * math.max(0, 1 - 3 * r) + math.sin(bob * 0.07) * 0.06
  self.left_arm.zRot, self.right_arm.zRot = -spread, spread * (1 - math.sin(self.attackTime * math.pi))
  local lurch = gait.swing(time, r)
  self.head.zRot = math.sin(bob * 0.05) * 0.08 + lurch * 0.25
  self.hat.zRot = self.head.zRot
  self.left_leg.zRot, self.right_leg.zRot = -0.06, 0.06
  self.brim.visible = not (entity.data.armor and entity.data.armor.head)
  local root = self:part("")
  root.y, root.zRot = gait.sink(7, self.left_leg.xRot), lurch * 0.06
end

local model = Tatterjack.new()
local STRAW = "#f2cd5c"

Textures.paint("entity/tatterjack", model, function(p)
  p:part("head"):fill("#f0d5a3"):face("front"):stamp(
    [[
    .kw..kw.
    .kk..kk.
    p..oo..p
    .k....k.
    ..kkkk..
  ]],
    { k = "#4a3226", w = "#fff3c4", o = "#f0873a", p = "#e89a78" },
    { y = 2 }
  )
  p:part("hat"):face("sides", "back"):band("top", 3, { ragged = 3 }):fill(STRAW, { grain = 2 })
  local shirt = p:part("body", "*_arm"):fill("#d9503f")
  shirt:stripes("#5c1a2a55", { width = 2, gap = 2 }):stripes("#5c1a2a55", { axis = "x", width = 2, gap = 2 })
  p:part("*_leg"):fill("#5683b8"):face("front"):rect(0, 3, 2, 3):fill("#e8a94b")
  p:part("right_leg"):band("left", 1):shade(-0.2)
  p:part("body"):band("bottom", 4):fill("#5683b8")
  p:part("body"):face("front", "back"):stamp(
    "b..\nb..\nb..\nb..\nybb\nbbb\nbbb\nbbb",
    { b = "#5683b8", y = STRAW },
    { x = 1, y = 0, mirror = true, grain = 1 }
  )
  p:part("*_arm", "*_leg"):band("bottom", 2, { ragged = 1 }):fill(STRAW, { grain = 2 })
  p:part("brim", "peak", "tip"):fill("#7a5a45")
  p:part("peak"):band("bottom", 1):fill("#8fc45a")
end)

Textures.paint("entity/tin_armor", Humanoid.new(), function(p)
  p:part("head"):band("top", 2):fill("#c3ccd4"):spots("#c47b48", { size = 1 })
  p:part("body", "*_arm"):band("top", 7):fill("#c3ccd4"):stripes("#93a0ad")
  p:part("*_leg"):band("bottom", 4):fill("#93a0ad")
end)

Entities.define("tatterjack", {
  width = 0.6,
  height = 2,
  goals = {
    goals.attack({
      name = "shoo",
      type = "pipwick",
      range = 4,
      reach = 3,
      cooldown = 100,
      yields = true,
      strike = function(entity, bird)
        entity.attackTime, bird.vy = 0.125, 0.5
      end,
    }),
    goals.wander(),
  },
  tick = function(entity)
    entity.attackTime = entity.attackTime > 0 and entity.attackTime < 0.85 and entity.attackTime + 0.125 or 0
  end,
})

EntityRenderDispatcher.register("tatterjack", HumanoidMobRenderer.new(model, 0.45))
