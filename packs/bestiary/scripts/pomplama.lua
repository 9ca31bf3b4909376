-- A long-necked grazer, built from scratch. Its fleece is a second model, worn as a tinted layer until it is sheared.
local gait = require("std:gait")
local goals = require("std:goals")
local look = require("std:look")

---Gives a model the joints that the body and the fleece share. A layer follows its base path by path.
---@param model Model
local function skeleton(model)
  local body = ModelPart.new(model, "body"):setPos(0, 12, 0)
  local neck = ModelPart.new(model, "neck"):setPos(0, 10, -5)
  local head = ModelPart.new(model, "head"):setPos(0, -9, 0)
  model.headParts = { "neck" }
  return body, neck:addChild(head), head
end

---@class Pomplama : Model
local Pomplama = Model:extend("Pomplama")

function Pomplama:init()
  self.body, self.neck, self.head = skeleton(self)
  self.body:texOffs(0, 0):addBox(-3.5, -3, -6.5, 7, 6, 13)
  self.neck:texOffs(40, 12):addBox(-2, -9, -2, 4, 11, 4)
  self.head:texOffs(27, 0):addBox(-3.5, -5, -4, 7, 6, 6, 0.05)
  self.muzzle = ModelPart.new(self, 47, 0):addBox(-1.5, -2, -6, 3, 3, 2)
  self.head:addChild(self.muzzle)
  self.ears, self.legs = {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.ears[i] =
      ModelPart.new(self, 27, 0):addBox(-1, -5, -0.5, 2, 5, 1):setPos(side * 2.5, -4.5, 0):setRot(0, 0, side * 0.5)
    self.head:addChild(self.ears[i])
  end
  for i = 1, 4 do
    self.legs[i] =
      ModelPart.new(self, 0, 0):addBox(-1, 0, -1, 2, 10, 2):setPos(i % 2 * 4.4 - 2.2, 14, i < 3 and -4.5 or 4.5)
  end
end

function Pomplama:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot)
  gait.quadruped(self.legs[1], self.legs[2], self.legs[3], self.legs[4], time, r, 0.7)
  self:part("").y = gait.sink(9, self.legs[1].xRot)
  self.neck.xRot = gait.swing(time * 2, r) * 0.15
  self.head.xRot = self.head.xRot - self.neck.xRot
  self.muzzle.x = math.sin(bob * 0.35) * 0.3
  gait.wave(self.ears, "zRot", bob * 0.1, 0.1, 0.3)
end

---@class PomplamaFleece : Model
local PomplamaFleece = Model:extend("PomplamaFleece")

function PomplamaFleece:init()
  self.texWidth, self.texHeight = 64, 64
  local body, neck, head = skeleton(self)
  body:texOffs(0, 0):addBox(-5.5, -5, -8, 11, 10, 16):texOffs(0, 0):addBox(-2, -6, 7, 4, 4, 4)
  neck:texOffs(0, 26):addBox(-3.5, -7, -3.5, 7, 8, 7)
  head:texOffs(38, 0):addBox(-2.5, -8, -4.5, 5, 4, 6)
end

local model, fleece = Pomplama.new(), PomplamaFleece.new()

Textures.paint("entity/pomplama", model, function(p)
  p:fill("#e8c9a3")
  p:part("body", "neck"):spots("#f7e6cf", { size = 1, spacing = 3 })
  p:part("head"):face("front"):eyes({ x = 0, y = 2 })
  p:part("muzzle"):fill("#fff4e3"):face("front"):stamp("kkk\n.k.", { k = "#8a5a55" }, { y = 0 })
  p:part("ears*"):fill("#b88a63"):face("front"):rect(0, 1, 2, 3):fill("#f0b0a0")
  p:part("legs*"):band("bottom", 1):fill("#5c4440")
end)

-- White, so that the tint decides its colour.
local wool = Textures.paint("entity/pomplama_fleece", fleece, function(p)
  p:fill("#f4f0f4"):spots("#ffffff", { size = 3, spacing = 4 }):spots("#d9d0e0", { size = 1, spacing = 3 })
end)

Entities.define("pomplama", {
  width = 0.8,
  height = 1.8,
  health = 10,
  data = { dye = { 0.85, 0.74, 1 } },
  goals = { goals.tempt({ item = "meadow:tall_grass" }), goals.wander() },
  state = "woolly",
  states = { woolly = {}, shorn = { ticks = 600, next = "woolly" } },
  hurt = function(entity, hit)
    -- The first blow only shears it.
    if entity.state == "woolly" then
      hit.damage = 0
      entity:setState("shorn")
    end
  end,
})

local renderer = MobRenderer.new(model, 0.55):addLayer({
  model = fleece,
  texture = wool,
  tint = function(entity)
    return entity.data.dye
  end,
  when = function(entity)
    return entity.state == "woolly"
  end,
})
EntityRenderDispatcher.register("pomplama", renderer)
