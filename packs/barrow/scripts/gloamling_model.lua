-- How the gloamling looks: a plump moth that carries a lantern.
local look = require("std:look")

---@class Gloamling : Model
local Gloamling = Model:extend("Gloamling")

function Gloamling:init()
  self.texWidth, self.texHeight = 64, 64
  self.body = ModelPart.new(self, 0, 16):addBox(-2.5, 1, -2, 5, 5, 5):setPos(0, 9, 0)
  self.body:texOffs(17, 12):addBox(-4.5, 0, -3.5, 9, 2, 7)
  self.head = ModelPart.new(self, 24, 0):addBox(-4, -6, -3.5, 8, 6, 6):setPos(0, 0.2, 0.3)
  self.lantern = ModelPart.new(self, 48, 8):addBox(-2, 3, -2, 4, 5, 4):setPos(0, 5, -3)
  self.lantern:texOffs(56, 5):addBox(-1, 2, -1, 2, 1, 2):texOffs(24, 0):addBox(-0.5, -1, -0.5, 1, 3, 1, -0.2)
  self.body:addChild(self.head):addChild(self.lantern)
  self.wings, self.feelers, self.arms = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.wings[i] =
      ModelPart.new(self, 0, 0):mirror(side < 0):addBox(side * 6 - 6, -9, 0, 12, 16, 0):setPos(side, 2, 3.6)
    self.feelers[i] = ModelPart.new(self, 52, 0):addBox(-1.5, -7, 0, 3, 7, 0):setPos(side * 1.5, -5.8, -2)
    self.arms[i] = ModelPart.new(self, 46, 0):addBox(-0.5, 0, -0.5, 1, 3, 1):setPos(side * 2.5, 2.5, -2.2)
    self.head:addChild(self.feelers[i]:setRot(0.1, 0, side * 0.4))
    self.body:addChild(self.wings[i]):addChild(self.arms[i]:setRot(-0.3, 0, side * 0.9))
  end
end

function Gloamling:setupAnim(_, r, bob, yRot, xRot)
  local flap = 0.45 + math.sin(bob * 0.9) * 0.4
  look.turn(self.head, yRot * 0.5, xRot * 0.5)
  self.wings[1].yRot, self.wings[2].yRot = -flap, flap
  self.body.y, self.body.xRot = self.body.y + math.sin(bob * 0.15), r * 0.4
  self.lantern.xRot, self.lantern.zRot = -r * 0.2, math.sin(bob * 0.15 - 1) * 0.2
end

local model = Gloamling.new()
local WING = {
  ".......eeee.",
  ".....eebbbbe",
  "....ebbbmmbe",
  "...ebbbmbbbe",
  "..ebbbbmbbbe",
  ".ebbbbbbmmbe",
  ".dbbbbbbbbe.",
  "ddbbbbbbbe..",
  "dddddddee...",
  "ddbbbbe.....",
  "ddbbbbbe....",
  ".dbbmbbbe...",
  ".ebbbbmbe...",
  "..ebbbbbe...",
  "...eebbe....",
  ".....eee....",
}

---A face's texels run from the viewer's left, so the back of a wing needs its picture reversed.
---@param p Brush
---@param inks table<string, Colour>
local function paintWings(p, inks)
  local reversed = {}
  for i, row in ipairs(WING) do
    reversed[i] = row:reverse()
  end
  p:part("wings_1"):face("front"):stamp(WING, inks)
  p:part("wings_1"):face("back"):stamp(reversed, inks)
end

Textures.paint("entity/gloamling", model, function(p)
  p:part("head", "arms*"):fill("#3f3a80")
  p:part("body"):fill("#5a5aa8")
  p:part("body"):box(1):stripes("#8b8ad6", { gap = 1 })
  p:part("body"):box(2):fill("#eee8ff"):noise("#cfc6f2", { size = 1 })
  p:part("head"):face("front"):stamp("p", { p = "#f59ac0" }, { x = 0, y = 4, mirror = true })
  p:part("head"):face("front"):rect(3, 4, 2, 1):fill("#b9c8ff")
  p:part("lantern"):fill("#8a5a2c")
  paintWings(p, { e = "#b9c8ff", b = "#6f7fd6", d = "#4a4a94", m = "#6f7fd6" })
end)

local glow = Textures.paint("entity/gloamling_glow", model, function(p)
  p:part("head"):face("front"):stamp("wy\nyy", { w = "#ffffff", y = "#ffe27a" }, { x = 1, y = 2, mirror = true })
  p:part("feelers*"):stamp(".f.\nfff\nfsf\nfsf\n.s.\n.s.\n.s.", { f = "#fff2b0", s = "#b9c8ff" })
  p:part("lantern"):box(1):face("around"):rect(0, 1, 4, 3):fill("#ffc247"):rect(1, 1, 2, 2):fill("#fff6c8")
  paintWings(p, { e = "#b9c8ff", b = "#00000000", d = "#00000000", m = "#fff2b0" })
end)

EntityRenderDispatcher.register("gloamling", MobRenderer.new(model, 0.25):addLayer({ texture = glow, emissive = true }))
