-- A bell with a flame for a clapper. Its chimes orbit on one turning parent, and a spring flings them out when it is hit.
local Spring = require("std:spring")
local gait = require("std:gait")
local look = require("std:look")

local ringing = Spring.new("ringing", 2.5, 0.12)

---@class Chimewisp : Model
local Chimewisp = Model:extend("Chimewisp")

function Chimewisp:init()
  self.head = ModelPart.new(self, 0, 0):addBox(-4, 0, -4, 8, 8, 8):setPos(0, -2, 0)
  self.head:texOffs(22, 6):addBox(-5, 8, -5, 10, 2, 10):texOffs(24, 0):addBox(-2.5, -1, -2.5, 5, 1, 5)
  self.loop = ModelPart.new(self, 39, 0):addBox(-2, -4, -0.5, 4, 3, 1)
  self.flame = ModelPart.new(self, 0, 16):addBox(-1.5, 0, -1.5, 3, 4, 3):setPos(0, 10, 0)
  self.flame:texOffs(0, 0):addBox(-0.5, 4, -0.5, 1, 2, 1)
  self.head:addChild(self.loop):addChild(self.flame)

  self.orbit, self.chimes = ModelPart.new(self):setPos(0, 9, 0), {}
  for i = 1, 6 do
    local angle = i * math.pi / 3 + 0.5
    local chime = ModelPart.new(self, 52, 0):addBox(-1, 0, -1, 2, 9, 2, { grow = { -0.2, 0, -0.2 } })
    chime.yScale = 0.65 + i % 3 * 0.25
    self.chimes[i] = chime:setPos(math.sin(angle) * 7.5, 0, math.cos(angle) * 7.5):setRot(0, angle, 0)
    self.orbit:addChild(chime)
  end
end

function Chimewisp:advance(entity, dt)
  ringing:advance(entity, entity.hurtTime > 5 and 0.5 or 0, dt)
end

function Chimewisp:setupAnim(time, r, bob, yRot, xRot, entity)
  local ring = ringing:value(entity)
  look.turn(self.head, yRot, xRot * 0.5)
  self.head.zRot = math.sin(bob * 0.12) * 0.1 + ring
  self.flame.zRot, self.flame.yScale = -2 * self.head.zRot, 1 + math.sin(bob * 0.9) * 0.12
  self.orbit.yRot = bob * 0.06 + time * 0.2
  gait.wave(self.chimes, "y", bob * 0.15, 1.2, 1 / 6)
  for _, chime in ipairs(self.chimes) do
    chime.xRot = 0.1 + r * 0.5 + math.abs(ring) * 1.5
  end
end

local model = Chimewisp.new()

Textures.paint("entity/chimewisp", model, function(p)
  p:part("head", "loop"):gradient("#ffdc6b", "#e09a32")
  p:part("head"):box(2):fill("#c9822b"):face("around"):band("top", 1):fill("#ffe9a0")
  p:part("head"):box(2):face("bottom"):rect(1, 1, 8, 8):fill("#5c3a22")
  p:part("head"):box(1):band("top", 1, { ragged = 1 }):noise("#6fc7ad", { amount = 0.45 })
  p:part("head"):box(1):face("front"):stamp(
    [[
    .k....k.
    k.k..k.k
    ........
    p..kk..p
    ...rr...
  ]],
    { k = "#5c3418", p = "#f5835c", r = "#c2452f" },
    { y = 2 }
  )
  p:part("loop"):face("front", "back"):rect(1, 1, 2, 2):erase()
  p:part("chimes*"):gradient("#d5fff0", "#4fb8b0"):band("top", 1):fill("#e8b043")
end)

local flame = Textures.paint("entity/chimewisp_flame", model, function(p)
  p:part("flame"):gradient("#ffffff", "#5fd8ff")
end)

Entities.define("chimewisp", {
  width = 0.9,
  height = 1.8,
  health = 12,
  pushes = true,
  hurt = function(entity)
    -- A struck bell calls the neighbours.
    for _, other in ipairs(world.near(entity, 10, { limit = 16 })) do
      other:moveTo(entity.x, entity.y, entity.z)
    end
  end,
})

EntityRenderDispatcher.register("chimewisp", MobRenderer.new(model, 0.4):addLayer({ texture = flame, emissive = true }))
