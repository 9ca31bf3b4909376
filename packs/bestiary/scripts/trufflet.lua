-- A striped forest hog. It extends the quadruped, wears a saddle as an armour layer, and takes its look from PNG files.
local Quadruped = require("std:quadruped")
local ease = require("std:ease")
local gait = require("std:gait")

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

--PNG
Textures.paint("entity/trufflet", Trufflet.new(), function(p)
  p:fill("#b0703f")
  p:part("body"):face("sides", "back"):stripes("#f4dcaa", { width = 1, gap = 2, offset = 1 })
  p:part("body"):face("top"):stripes("#f4dcaa", { axis = "x", width = 1, gap = 2 })
  p:part("body"):band("bottom", 2, { ragged = 1 }):fill("#e0b584")
  local head = p:part("head"):box(1)
  head:band("bottom", 3, { ragged = 1 }):fill("#f4dcaa")
  head:face("top"):rect(3, 0, 2, 8):fill("#6e4028")
  head:face("front"):eyes({ y = 2, x = 0, style = "round" }):stamp("dd\ndd", { d = "#6e4028" }, { y = 0 })
  p:part("head"):box(2, 3):fill("#fffaf0", { grain = 0 })
  p:part("snout"):fill("#d99a78"):band("front", 1):fill("#f5a6a0"):face("front"):stamp("k..k", { k = "#7d3a44" })
  p:part("ears*"):fill("#8a5230"):face("front"):rect(1, 1, 1, 3):fill("#f5a6a0")
  p:part("leg*"):fill("#8a5230"):band("bottom", 1):fill("#463032")
  p:part("tail"):band("bottom", 2):fill("#463032")
  p:part("sprout")
    :erase()
    :stamp("gg...ll\nggg.lll\n.ggdll.\n...d...\n...d...", { g = "#6fbf4a", l = "#97d95e", d = "#4c9140" })
end)
Textures.paint("entity/trufflet_saddle", Trufflet.new(), function(p)
  local body = p:part("body")
  body:band("front", 2, { skip = 7 }):fill("#54362a")
  local blanket = body:band("front", 10, { skip = 3 })
  blanket:band("top", 5):fill("#f2c14e")
  body:band("front", 8, { skip = 4 }):band("top", 4):fill("#2f8f9d")
  body:band("front", 6, { skip = 5 }):band("top", 2):fill("#6b3f2a"):face("top"):rect(2, 6, 6, 4):fill("#8c5636")
  body:face("sides"):rect(7, 5, 2, 2):fill("#dfe5ea")
end)
--END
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
  tick = function(entity)
    -- A saddled one waits for its rider.
    if not entity.data.saddled then
      entity:wander()
    end
  end,
  hurt = function(entity)
    entity.data.saddled = false
  end,
})

EntityRenderDispatcher.register("trufflet", TruffletRenderer.new(Trufflet.new(), Trufflet.new(0.5), 0.6))
