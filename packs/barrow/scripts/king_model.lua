-- How the Barrow King looks: an ancient badger in ermine, with a standing stone for a maul.
local gait = require("std:gait")
local look = require("std:look")

---@class BarrowKing : Model
local BarrowKing = Model:extend("BarrowKing")

function BarrowKing:init()
  self.texWidth, self.texHeight = 256, 128
  self.body = ModelPart.new(self, 0, 0):addBox(-10, -11, -8, 20, 13, 16):setPos(0, 14, 0)
  self.body:texOffs(156, 0):addBox(-9, -21, -6, 18, 10, 13):texOffs(0, 7):addBox(-3, -5, -9, 6, 5, 1)
  self.collar = ModelPart.new(self, 72, 0):addBox(-13, -4, -7, 26, 6, 16):setPos(0, -20, 0)
  self.cape = ModelPart.new(self, 72, 22):addBox(-12, 0, -1, 24, 25, 2):setPos(0, -19, 7.5):setRot(0.16, 0, 0)
  self.head = ModelPart.new(self, 124, 23):addBox(-7, -10, -8, 14, 11, 11):setPos(0, -22, -5)
  self.snout = ModelPart.new(self, 28, 29):addBox(-3, -4, -14, 6, 4, 6):texOffs(205, 6):addBox(-2, -4.5, -15, 4, 3, 2)
  self.jaw = ModelPart.new(self, 45, 32):addBox(-3, 0, -6, 6, 2, 7, -0.1):setPos(0, -0.1, -7.5)
  self.beard = ModelPart.new(self, 0, 0):addBox(-2.5, 0, -1.5, 5, 4, 3):setPos(0, 1.5, -3)
  self.beard:texOffs(77, 0):addBox(-1.5, 4, -1, 3, 2, 2, 0.2):texOffs(161, 0):addBox(-1, 6, -1, 2, 3, 2)
  -- They lie inside the head until the sleeping clip slides them over the eyes.
  self.lids = ModelPart.new(self, 140, 10):addBox(-6, -7, -7.2, 12, 3, 0)
  self.head:addChild(self.snout):addChild(self.jaw:addChild(self.beard)):addChild(self.lids)
  self.body:addChild(self.collar):addChild(self.cape):addChild(self.head)

  self.arms, self.paws, self.legs, self.ears, self.cheeks = {}, {}, {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.ears[i] = ModelPart.new(self, 205, 0):addBox(-2, -3, -1, 4, 4, 2):setPos(side * 6.5, -9.5, -2)
    self.cheeks[i] =
      ModelPart.new(self, 163, 23):mirror(side < 0):addBox(-2, -2, -3, 4, 4, 6):setPos(side * 7, -1.5, -3.5)
    self.head:addChild(self.ears[i]:setRot(0, 0, side * 0.5)):addChild(self.cheeks[i]:setRot(0, 0, side * 0.5))
    self.arms[i] = ModelPart.new(self, 0, 29):mirror(side < 0):addBox(-3.5, -2, -3.5, 7, 11, 7)
    self.paws[i] = ModelPart.new(self, 222, 0):mirror(side < 0):addBox(-4, -1, -4, 8, 12, 8):setPos(0, 8, 0)
    for x = -3, 2, 2.5 do
      self.paws[i]:texOffs(56, 0):addBox(x, 11, -3.5, 1, 3, 2)
    end
    self.body:addChild(self.arms[i]:addChild(self.paws[i]):setPos(side * 13, -18, 0):setRot(0, 0, -side * 0.16))
    self.legs[i] = ModelPart.new(self, 56, 0):mirror(side < 0):addBox(-3.5, -1, -3.5, 7, 8, 7):setPos(side * 5.5, 14, 0)
    self.legs[i]:texOffs(210, 26):addBox(-4, 7, -7, 8, 3, 11)
  end
  self.paws[1]:setRot(-0.35, 0, 0)
  self.paws[2]:setRot(-1.3, 0, -0.4)
  self.palm = ModelPart.new(self):setPos(0, 15, 0)
  self.maul = ModelPart.new(self, 194, 0):addBox(-1, -1, -16, 2, 2, 24):setPos(0, 8, 0)
  self.stone = ModelPart.new(self, 174, 26):addBox(-4.5, -7, -4.5, 9, 14, 9):setPos(0, 0, -20)
  self.stone:texOffs(140, 0):addBox(-3.5, -10, -3.5, 7, 3, 7)
  self.paws[1]:addChild(self.palm)
  self.paws[2]:addChild(self.maul:addChild(self.stone))
end

function BarrowKing:setupAnim(time, r, bob, yRot, xRot, entity)
  if entity.state ~= "asleep" then
    look.turn(self.head, yRot * 0.6, xRot * 0.5)
  end
  gait.biped(self.legs[1], self.legs[2], time * 0.8, r, 0.6)
  gait.arms(self.arms[1], self.arms[2], time * 0.8, r, 0.35)
  -- His feet are long, so he rises onto heel and toe.
  self:part("").y = gait.sink(10, self.legs[1].xRot) - 6 * math.abs(math.sin(self.legs[1].xRot))
  self.body.zRot = gait.swing(time * 0.8, r, 0.25) * 0.1
  self.cape.xRot = self.cape.xRot + r * 0.4 + math.sin(bob * 0.12) * 0.03
  self.beard.zRot = -2 * self.body.zRot
end

local model = BarrowKing.new()
local FUR, DARK, WHITE, RED, GOLD = "#8b8898", "#3a3546", "#f6f1e7", "#b92d46", "#ffc83d"
local INKS = { k = DARK, w = WHITE, g = GOLD, o = "#d9922b", t = "#2fd6b0", p = "#d98c94" }
local RUNE = { "...r...", "..rrr..", ".rr.rr.", "rr...rr", ".rr.rr.", "..rrr..", "...r..." }

Textures.paint("entity/king", model, function(p)
  p:fill(FUR):noise("#a5a2b0", { size = { 1, 3, 1 } })
  p:part("body"):box(1, 2):face("front"):band("left", 14):band("right", 14):fill("#c9c2bc")
  p:part("body"):box(1):band("bottom", 3, { skip = 3 }):fill("#6b4226")
  p:part("body"):box(1):band("bottom", 3):fill(RED):band("bottom", 1):fill(GOLD)
  p:part("body"):box(3):fill(GOLD):face("front"):stamp("oooo\notto\noooo", INKS)
  p:part("collar"):fill(WHITE):spots(DARK, { size = 1, spacing = 4 })
  p:part("cape"):gradient(RED, "#8f2140"):band("bottom", 1, { skip = 3 }):fill(GOLD)
  p:part("cape"):band("bottom", 3):fill(WHITE):spots(DARK, { size = 1, spacing = 3 })
  p:part("cape")
    :face("back")
    :stamp({ "g...gg...g", "gg.gggg.gg", "gggggggggg", "gtggttggtg", "oooooooooo" }, INKS, { y = 8 })

  p:part("head", "snout", "jaw", "beard", "cheeks*"):fill(WHITE, { grain = 0.7 })
  p:part("head"):band("left", 4, { skip = 1 }):band("top", 8):fill(DARK)
  p:part("head"):band("right", 4, { skip = 1 }):band("top", 8):fill(DARK)
  p:part("head"):face("front"):stamp("kkk\n.kk", INKS, { x = 2, y = 8, mirror = true })
  p:part("lids"):face("front"):stamp("kkkk\nwkkw\nkwwk", INKS, { x = 0, mirror = true })
  p:part("lids"):face("front"):rect(4, 0, 4, 3):erase()
  p:part("snout"):box(2):fill("#241a2c"):face("front"):rect(1, 0, 1, 1):fill("#77708a")
  p:part("snout"):box(1):face("bottom"):fill("#8f2f45")
  p:part("jaw"):face("top"):rect(1, 0, 4, 6):fill("#e0697a")
  p:part("beard"):stripes("#d8d2cc", { axis = "x", gap = 1 }):box(2):fill(GOLD)
  p:part("ears*"):fill(WHITE):face("front", "back"):rect(1, 1, 2, 3):fill(DARK)

  p:part("paws*", "legs*"):fill(DARK):noise("#4a4458", { size = { 1, 3, 1 } })
  p:part("paws*"):box(1):band("top", 4, { skip = 1 }):fill(GOLD):band("top", 2, { skip = 2 }):fill("#d9922b")
  p:part("paws*"):box(2, 3, 4):fill("#efe2c0")
  p:part("legs*"):box(2):band("front", 2):band("bottom", 2):stripes("#efe2c0", { axis = "x", gap = 1 })
  p:part("legs*")
    :box(2)
    :face("bottom")
    :stamp({ ".pppp.", "pppppp", "pppppp", ".pppp.", "......", "p.pp.p", "p.pp.p" }, INKS)
  p:part("maul"):fill("#7a5232"):band("back", 2):fill(GOLD)
  p:part("stone"):fill("#b4b0a8"):noise("#96939a", { size = 3 })
  p:part("stone"):box(2):band("top", 2, { ragged = 2 }):fill("#6fa845"):noise("#8fc452")
end)

-- White, so that the tint decides its colour.
local glow = Textures.paint("entity/king_glow", model, function(p)
  p:part("head"):face("front"):stamp("rr.\nrrr", { r = "#ffffff" }, { x = 2, y = 4, mirror = true })
  p:part("stone"):box(1):face("sides", "front"):stamp(RUNE, { r = "#ffffff" })
end)

local renderer = MobRenderer.new(model, 1.1):addLayer({
  texture = glow,
  emissive = true,
  tint = function(entity)
    return entity.data.phase == 3 and "#ff6a3c" or "#5cf2c8"
  end,
})
renderer:attach("head", { model = require("barrow:crown"), texture = "entity/crown", offset = { 0, -34, -3 } })
renderer:attach("palm", {
  model = require("barrow:boulder"),
  texture = "entity/boulder",
  offset = { 0, -17, 0 },
  when = function(entity)
    return entity.state == "throw"
  end,
})
EntityRenderDispatcher.register("king", renderer)
