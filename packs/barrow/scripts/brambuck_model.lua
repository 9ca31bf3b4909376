-- How the brambuck looks and sounds: a stout fawn whose antlers are a berry bramble. A tame one wears a saddle.
local ease = require("std:ease")
local gait = require("std:gait")
local look = require("std:look")

---@class Brambuck : Model
local Brambuck = Model:extend("Brambuck")

function Brambuck:init()
  self.texWidth, self.texHeight = 128, 64
  self.headParts = { "neck" }
  self.body = ModelPart.new(self, 0, 0):addBox(-5, -5, -9, 10, 10, 19):setPos(0, 10, 0)
  -- A rider's feet are put at the seat, so it lies a leg's length below the saddle.
  self.body:addLocator("seat", 0, 3.5, 2)
  self.saddle = ModelPart.new(self, 39, 0):addBox(-5, -5, -3, 10, 7, 10, 0.4)
  self.saddle:texOffs(50, 22):addBox(-3, -6.4, -2, 6, 3, 8, 0.1):texOffs(0, 9):addBox(-3, -8, 4, 6, 2, 2)
  self.tail = ModelPart.new(self, 69, 0):addBox(-1.5, -4, -1, 3, 5, 3):setPos(0, -3.5, 9.5):setRot(-0.6, 0, 0)
  self.body:addChild(self.saddle):addChild(self.tail)
  self.neck = ModelPart.new(self, 102, 15):addBox(-3, -9, -3, 6, 9, 6):setPos(0, 9, -7):setRot(0.35, 0, 0)
  self.neck:texOffs(72, 15):addBox(-4, -5.5, -4.5, 8, 8, 7)
  self.head = ModelPart.new(self, 79, 0):addBox(-4.5, -6, -5, 9, 7, 8):setPos(0, -7.5, 0):setRot(-0.35, 0, 0)
  self.muzzle = ModelPart.new(self, 105, 0):addBox(-2.5, -2, -8, 5, 3, 3)
  self.neck:addChild(self.head:addChild(self.muzzle))

  local function leg(x, z)
    local part = ModelPart.new(self, 0, 0):addBox(-1.5, -1, -2, 3, 5, 4):setPos(x, 14, z)
    return part:texOffs(39, 0):addBox(-1, 4, -1, 2, 4, 2):texOffs(0, 13):addBox(-1.5, 8, -1.75, 3, 2, 3)
  end
  self.ears, self.antlers, self.tines, self.front, self.hind = {}, {}, {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.ears[i] = ModelPart.new(self, 120, 12):addBox(-1.5, -5, -0.5, 3, 5, 1):setPos(side * 4, -4, 1)
    self.antlers[i] = ModelPart.new(self, 14, 0):addBox(-0.5, -9, -0.5, 1, 9, 1, 0.15):setPos(side * 2.5, -5.5, 0)
    self.antlers[i]
      :texOffs(113, 6)
      :addBox(-2, -11, -1.5, 4, 3, 3)
      :texOffs(95, 15)
      :addBox(side * 1.5 - 1, -8.5, -2, 2, 2, 2)
    self.tines[i] = ModelPart.new(self, 81, 0):addBox(-0.5, -5, -0.5, 1, 5, 1):setPos(0, -2.5, 0)
    self.tines[i]
      :texOffs(39, 6)
      :addBox(-1.5, -6.5, -1, 3, 2, 2)
      :texOffs(0, 0)
      :addBox(side - 0.5, -4.5, -1.5, 1, 1, 1, 0.2)
    self.antlers[i]:addChild(self.tines[i]:setRot(0.3, 0, side * 0.75)):setRot(-0.15, 0, side * 0.35)
    self.head:addChild(self.ears[i]:setRot(0, 0, side * 1.35)):addChild(self.antlers[i])
    self.front[i], self.hind[i] = leg(side * 3.2, -6), leg(side * 3.2, 7.5)
  end
end

function Brambuck:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot * 0.7, xRot * 0.7)
  gait.quadruped(self.front[1], self.front[2], self.hind[1], self.hind[2], time, r, 0.7)
  self:part("").y = gait.sink(9, self.front[1].xRot)
  self.neck.xRot = self.neck.xRot + gait.swing(time * 2, r) * 0.06
  self.ears[1].zRot = self.ears[1].zRot - ease.pulse(bob, 70, 6) * 0.5
  self.tail.zRot = math.sin(bob * 0.5) * (entity.state == "tame" and 0.35 or 0.05)
  self.saddle.visible = entity.state == "tame"
end

local model = Brambuck.new()
local COAT, CREAM = "#d08a4a", "#fbeed8"

Textures.paint("entity/brambuck", model, function(p)
  p:fill(COAT)
  p:part("body"):band("top", 2, { ragged = 1 }):fill("#b06c3a")
  p:part("body"):band("top", 6):spots(CREAM, { size = 1, spacing = 3 })
  p:part("body"):band("bottom", 2, { ragged = 1 }):fill(CREAM)
  p:part("neck"):box(2):fill(CREAM):noise("#ecd8b8", { size = { 1, 3, 1 } })
  p:part("tail", "muzzle"):fill(CREAM)
  p:part("head"):band("bottom", 1, { ragged = 1 }):fill(CREAM)
  p:part("head"):face("front"):eyes({ y = 2 }):stamp("p", { p = "#f5867f" }, { x = 0, y = 4, mirror = true })
  p:part("head"):face("front"):stamp("c\nc", { c = CREAM }, { y = 0 })
  p:part("muzzle"):face("front"):stamp("kkk\n.k.", { k = "#43303a" }, { y = 0 })
  p:part("ears*"):face("front"):rect(1, 1, 1, 4):fill("#f5b0a0")
  p:part("front*", "hind*"):box(2):gradient(COAT, "#8a5636")
  p:part("front*", "hind*"):box(3):fill("#4a3840")
  p:part("antlers*", "tines*"):fill("#6b4a3a"):box(2):fill("#5da040"):noise("#8fc452", { size = 1 })
  p:part("antlers*", "tines*"):box(3):fill("#d6336c"):face("top"):fill("#f56b9a")
  p:part("saddle"):fill("#7a4a2c"):box(1):fill("#2f8f9a"):band("bottom", 1):fill("#ffc83d")
  p:part("saddle"):box(1):face("sides"):stamp(".gg.\ng..g\n.gg.", { g = "#ffe98c" }, { y = 2 })
end)
EntityRenderDispatcher.register("brambuck", MobRenderer.new(model, 0.65))

Clips.define("munch", {
  bones = {
    neck = { rotation = { [0] = { 0, 0, 0 }, [0.2] = { 0.6, 0, 0 }, [0.6] = { 0.5, 0, 0 }, [0.9] = { 0, 0, 0 } } },
    head = {
      rotation = {
        [0.1] = { 0, 0, 0 },
        [0.3] = { -0.3, 0, 0 },
        [0.4] = { 0, 0, 0 },
        [0.5] = { -0.3, 0, 0 },
        [0.7] = { 0, 0, 0 },
      },
    },
  },
})

-- Its antlers would fill a rider's view.
Clips.define("carry", {
  length = 1,
  loop = true,
  bones = {
    neck = { rotation = { 0.6, 0, 0 } },
    head = { rotation = { -0.45, 0, 0 } },
    antlers_1 = { rotation = { 0, 0, 0.45 } },
    antlers_2 = { rotation = { 0, 0, -0.45 } },
  },
})

Sounds.define("munch", { wave = "noise", notes = { 0, 0, 0 }, length = 0.5, lowpass = 2200, decay = 4, volume = 0.4 })
Sounds.define("bleat", {
  wave = "saw",
  frequency = { 390, 520, 470 },
  length = 0.5,
  attack = 0.04,
  decay = 0.8,
  vibrato = { 0.9, 13 },
  lowpass = 1700,
  volume = 0.4,
})
Particles.define(
  "petals",
  { count = 20, colour = "#f56b9a", fade = "#ffd9e6", spread = 0.5, lifetime = 35, velocity = { 0, 0.1, 0 } }
)
