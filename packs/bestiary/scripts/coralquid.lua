-- A squid that swims in air. It has no gravity, and each stroke of its eight jointed arms lifts it.
local gait = require("std:gait")

local STROKE_TICKS = 40

---@class Coralquid : Model
local Coralquid = Model:extend("Coralquid")

function Coralquid:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4.5, -6, -4, 9, 6, 8):setPos(0, 12, 0)
  self.mantle = ModelPart.new(self, 34, 0):addBox(-3.5, -7, -3, 7, 7, 6):setPos(0, -6, 0)
  self.mantle:texOffs(30, 13):addBox(-2, -10, -2, 4, 3, 4)
  self.body:addChild(self.mantle)
  self.fins, self.arms, self.tips = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.fins[i] = ModelPart.new(self, 46, 13):mirror(side < 0):addBox(side * 3 - 3, -4, 0, 6, 8, 0)
    self.mantle:addChild(self.fins[i]:setPos(side * 2, -6, 0))
  end
  for i = 1, 8 do
    local angle = (i - 0.5) * math.pi / 4
    self.arms[i] = ModelPart.new(self, 0, 0):addBox(-1, -1, -1, 2, 6, 2):setRot(0.45, angle, 0)
    self.tips[i] = ModelPart.new(self, 26, 0):addBox(-1, -0.5, -1, 2, 5, 2, -0.25):setPos(0, 4.7, 0)
    self.body:addChild(self.arms[i]:setPos(math.sin(angle) * 2.8, 0, math.cos(angle) * 2.8):addChild(self.tips[i]))
  end
end

function Coralquid:setupAnim(time, r, bob, yRot, xRot, entity)
  local stroke = bob / STROKE_TICKS * 2 * math.pi
  local spread, curl = math.cos(stroke), math.cos(stroke - 1.2)
  for i = 1, 8 do
    local arm = self.arms[i]
    arm.xRot = arm.xRot + spread * 0.3
    self.tips[i].xRot = 0.3 + curl * 0.6
  end
  local swell = 1 + spread * 0.06
  self.mantle.xScale, self.mantle.zScale = swell, swell
  self.body.y, self.body.xRot = self.body.y - 1 + math.cos(stroke - 1), r * 0.6
  gait.wave(self.fins, "yRot", bob * 0.3, 0.4, 0.5)
end

local model = Coralquid.new()

Textures.paint("entity/coralquid", model, function(p)
  p:part("body", "mantle"):gradient("#f2557a", "#ffb59c")
  p:part("mantle"):spots("#ffe3c9", { size = 2, spacing = 4 })
  p:part("body")
    :face("front")
    :stamp(
      ".wk..\n.kk..\n.kk..\npp..k",
      { w = "#fffdf5", k = "#3a1f47", p = "#f2557a" },
      { x = 0, y = 1, mirror = true }
    )
  p:part("arms*"):fill("#ff9e85"):face("front"):stripes("#fff0dc", { gap = 1 })
  p:part("tips*"):gradient("#ff9e85", "#ffe3a8")
  p:part("fins*"):stamp(
    [[
    ff....
    ffff..
    fffffe
    fffffe
    ffffe.
    fffe..
    ffe...
    ff....
  ]],
    { f = "#ffc46b", e = "#fff0c9" },
    { grain = 1 }
  )
end)

Entities.define("coralquid", {
  width = 0.7,
  height = 1.7,
  health = 8,
  gravity = 0,
  pushes = true,
  tick = function(entity)
    entity:wander()
  end,
  hurt = function(entity)
    -- Startled, it jets straight up.
    entity.vy = 0.7
  end,
})

EntityRenderDispatcher.register("coralquid", MobRenderer.new(model, 0.35))
