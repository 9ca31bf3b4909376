-- A mushroom pedlar. It turns to a customer and cries its wares in its name tag; `getTexture` picks its cap.
local gait = require("std:gait")
local look = require("std:look")

---@class Sporemonger : Model
local Sporemonger = Model:extend("Sporemonger")

function Sporemonger:init()
  self.texWidth, self.texHeight = 64, 64
  self.head = ModelPart.new(self, 0, 31):addBox(-4, -7, -3.5, 8, 7, 7):setPos(0, 9, 0)
  self.head:texOffs(45, 10):addBox(-1, -3, -5.5, 2, 2, 2):texOffs(0, 9):addBox(-3, -1, -4.5, 6, 4, 1)
  self.cap = ModelPart.new(self, 0, 0):addBox(-7.5, -3, -7.5, 15, 3, 15):setPos(0, -6.5, 0.5):setRot(-0.22, 0, 0)
  self.head:addChild(self.cap:texOffs(0, 18):addBox(-5, -6, -5, 10, 3, 10))

  self.body = ModelPart.new(self, 34, 25):addBox(-4.5, -11, -3, 9, 11, 6):setPos(0, 20, 0)
  self.pack = ModelPart.new(self, 26, 42):addBox(-4, 0, 0, 8, 8, 4):setPos(0, -10, 3)
  self.body:addChild(self.pack:texOffs(30, 18):addBox(-5, 8, 0.5, 10, 3, 3))
  self.arms, self.legs = {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.arms[i] = ModelPart.new(self, 45, 0):addBox(-1.5, -1, -1.5, 3, 7, 3):setPos(side * 5.5, -9, 0)
    self.body:addChild(self.arms[i]:setRot(0, 0, -side * 0.1))
    self.legs[i] = ModelPart.new(self, 0, 0):addBox(-1.5, -1, -2, 3, 5, 4):setPos(side * 2, 20, 0)
  end
  self.staff = ModelPart.new(self, 60, 0):addBox(-0.5, -6, -0.5, 1, 17, 1):setPos(0, 5, 0):setRot(1.1, 0, 0)
  self.arms[2]:setRot(-1.1, 0.3, 0):addChild(self.staff)
end

function Sporemonger:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot * 0.5)
  gait.biped(self.legs[1], self.legs[2], time * 1.5, r, 0.7)
  gait.arms(self.arms[1], self.arms[2], time * 1.5, r, 0.3)
  self.body.zRot = gait.swing(time * 1.5, r) * 0.06
  self.cap.zRot = math.sin(bob * 0.06) * 0.03 - self.body.zRot * 2
  -- It carries its staff clear of the ground.
  self.staff.y = self.staff.y - r * 1.5
  self.pack.xRot = gait.lift(time * 3, r) * 0.2
  if entity.name then
    self.arms[1].xRot, self.arms[1].zRot = -2, 0.5 * math.sin(bob * 0.4) + 0.2
  end
end

local model = Sporemonger.new()

for name, colour in pairs({ red = "#e0483e", blue = "#5a6fd6" }) do
  Textures.paint("entity/sporemonger_" .. name, model, function(p)
    p:part("head"):fill("#f5e3c3"):box(1):face("front"):eyes({ y = 2 })
    p:part("head"):box(2):fill("#eeae8f")
    p:part("head")
      :box(3)
      :fill("#ffffff")
      :face("front", "back")
      :stamp("x\nx", { x = "#d9d4dc" }, { x = 0, y = -1, mirror = true })
    p:part("cap"):fill(colour):spots("#fff6e6", { size = 2, spacing = 5 })
    p:part("cap"):face("bottom"):fill("#ecd0a8"):stripes("#c9a67c", { axis = "x", gap = 1 })
    p:part("body", "arms*"):fill("#5f9460")
    p:part("body"):band("bottom", 1):fill("#e8c15a")
    p:part("body"):band("bottom", 1, { skip = 4 }):fill("#5c3d2b"):face("front"):rect(4, 0, 1, 11):fill("#ffd95e")
    p:part("arms*"):band("bottom", 2):fill("#f5e3c3")
    p:part("legs*", "staff"):fill("#7a5236")
    p:part("pack"):box(1):fill("#c99a5b"):bricks("#9c7040", { width = 4, height = 2 })
    p:part("pack"):box(2):fill("#6fa8c9"):stripes("#5c3d2b", { axis = "x", gap = 4, offset = 2 })
  end)
end

---@class SporemongerRenderer : MobRenderer
local SporemongerRenderer = MobRenderer:extend("SporemongerRenderer")

function SporemongerRenderer:getTexture(entity)
  return entity.data.rare and "entity/sporemonger_blue" or "entity/sporemonger_red"
end

Entities.define("sporemonger", {
  width = 0.7,
  height = 1.7,
  speed = 0.06,
  pushes = true,
  data = { rare = false },
  tick = function(entity)
    -- It moves on every ten seconds, in case its customer is a signpost.
    local customer = entity.age % 400 < 200 and world.near(entity, 2.5, { limit = 1 })[1]
    entity.name = customer and "Fresh spores!" or nil
    if customer then
      look.toward(entity, customer.x, customer.y, customer.z)
    else
      entity:wander()
    end
  end,
})

EntityRenderDispatcher.register("sporemonger", SporemongerRenderer.new(model, 0.5))
