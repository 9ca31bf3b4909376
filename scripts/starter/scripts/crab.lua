-- A whole mob in one file. Run `mobsmith play .`, change a number here, and save.
-- Sizes are in pixels, 16 to a block. +X is the mob's left, +Y is down, -Z is forward, and the ground is at y = 24.

local gait = require("std:gait")

---@class CrabModel : Model
local CrabModel = Model:extend("CrabModel")

function CrabModel:init()
  -- `ModelPart.new(self, u, v)` says where on the 64x32 texture the part's boxes lie.
  self.body = ModelPart.new(self, 0, 0):addBox(-5, -4, -4, 10, 4, 8):setPos(0, 22, 0)
  self.eyes = ModelPart.new(self, 36, 0):addBox(-3, -3, -1, 2, 3, 2):addBox(1, -3, -1, 2, 3, 2):setPos(0, -4, -2)
  self.leftClaw = ModelPart.new(self, 0, 12):addBox(-1, -2, -5, 4, 3, 5):setPos(4.5, -1.5, -3)
  self.rightClaw = ModelPart.new(self, 0, 12):mirror():addBox(-3, -2, -5, 4, 3, 5):setPos(-4.5, -1.5, -3)
  self.body:addChild(self.eyes):addChild(self.leftClaw):addChild(self.rightClaw)

  self.leftLegs, self.rightLegs = {}, {}
  for i = 1, 3 do
    local z = i * 2.2 - 3.6
    self.leftLegs[i] = ModelPart.new(self, 20, 12):addBox(0, -1, -0.5, 5, 1, 1):setPos(4, 21.2, z):setRot(0, 0, 0.6)
    self.rightLegs[i] = ModelPart.new(self, 20, 12):addBox(-5, -1, -0.5, 5, 1, 1):setPos(-4, 21.2, z):setRot(0, 0, -0.6)
  end
end

-- Runs for each crab, each frame. `time` and `r` are its stride and pace, `bob` its age, `yRot` where it looks.
function CrabModel:setupAnim(time, r, bob, yRot, xRot, entity)
  gait.crawl(self.leftLegs, self.rightLegs, time, r)
  self.eyes.yRot = math.rad(yRot) * 0.3
  local raised = entity.state == "angry" and -0.9 or 0
  self.leftClaw.xRot = raised + math.sin(bob * 0.15) * 0.1
  self.rightClaw.xRot = raised - math.sin(bob * 0.15) * 0.1
end

local model = CrabModel.new()
EntityRenderDispatcher.register("crab", MobRenderer.new(model, 0.45))

-- To finish it in an image editor: mobsmith export . --texture entity/crab -o textures/entity/crab.png
Textures.paint("entity/crab", model, function(p)
  p:fill("#d9573b")
  p:part("body"):face("top"):spots("#f08a5d", { size = 1, spacing = 3 })
  p:part("body"):band("bottom", 1):fill("#f2d3a7")
  p:part("body"):face("front"):stamp("k..k\n.kk.", { k = "#5a1f18" })
  p:part("leftClaw"):fill("#ec7048"):face("front"):rect(0, 1, 4, 1):fill("#5a1f18")
  p:part("eyes"):band("top", 2):fill("#22252b"):face("front"):rect(0, 0, 1, 1):fill("#ffffff")
end)

Entities.define("crab", {
  width = 0.8,
  height = 0.5,
  health = 8,
  state = "calm",
  states = { calm = {}, angry = {} },
  tick = function(crab)
    crab:wander()
  end,
  hurt = function(crab)
    crab:setState("angry")
  end,
})
