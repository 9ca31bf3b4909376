-- A shy, furry spider. Eight legs row with `gait.crawl`, and an emissive layer makes its eyes glow.
local gait = require("std:gait")
local goals = require("std:goals")
local look = require("std:look")

---@class Duskskitter : Model
local Duskskitter = Model:extend("Duskskitter")

function Duskskitter:init()
  self.head = ModelPart.new(self, 28, 11):addBox(-5, -5, -6, 10, 7, 6):setPos(0, 18, -3)
  self.body = ModelPart.new(self, 34, 0):addBox(-3, -2, -3, 6, 4, 6):setPos(0, 18.5, 0)
  self.abdomen = ModelPart.new(self, 0, 0):addBox(-4, -5, 0, 8, 8, 9):setPos(0, -1, 2):setRot(0.35, 0, 0)
  self.body:addChild(self.abdomen)

  self.palps, self.left, self.right = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.palps[i] = ModelPart.new(self, 0, 0):addBox(-1, 0, -1, 2, 3, 2):setPos(side * 1.5, 1, -6)
    self.head:addChild(self.palps[i])
    local legs = side > 0 and self.left or self.right
    for n = 1, 4 do
      -- The bind rotation raises the thigh, and leaves the part's own angles free for walking.
      local thigh = ModelPart.new(self, 8, 17):mirror(side < 0):addBox(side * 4 - 4, -1, -1, 8, 2, 2)
      local shin = ModelPart.new(self, "shin", 0, 17):addBox(-1, -1, -1, 2, 10, 2, -0.2)
      thigh:setBindRot(0, 0, -side * 0.4):addChild(shin:setPos(side * 7, -3, 0):setRot(0, 0, -side * 0.3))
      legs[n] = thigh:setPos(side * 2.5, 18.4, n * 1.4 - 3.5):setRot(0, side * (1.05 - n * 0.48), 0)
    end
  end
end

function Duskskitter:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot * 0.5, xRot * 0.5)
  gait.crawl(self.left, self.right, time * 2.5, r, 0.3)
  gait.wave(self.palps, "xRot", bob * 0.5, 0.25, 0.5)
  self.abdomen.xRot = self.abdomen.xRot + math.sin(bob * 0.1) * 0.05
  self.abdomen.yRot = gait.swing(time * 2.5, r) * 0.15
end

local model = Duskskitter.new()

Textures.paint("entity/duskskitter", model, function(p)
  p:fill("#6a4c9c", { grain = 1.5 })
  p:part("head"):band("top", 1, { ragged = 1 }):fill("#9a78cc")
  p:part("abdomen"):gradient("#9a78cc", "#553a85"):stripes("#ef9ad0", { axis = "z", offset = 2, wobble = 0.6 })
  p:part("shin"):stripes("#ef9ad0", { gap = 3, offset = 2 }):band("bottom", 2):fill("#33254f")
  p:part("palps*"):fill("#f3e3ff"):band("bottom", 1):fill("#ef9ad0")
end)

local eyes = Textures.paint("entity/duskskitter_eyes", model, function(p)
  local glow = { c = "#5ff5e0", w = "#ffffff", d = "#12a5b0" }
  p:part("head"):face("front"):stamp("c...\n.wcc\n.ccc\n.cdd", glow, { x = 0, y = 1, mirror = true })
  p:part("head"):face("sides"):stamp("c", glow, { x = 1, y = 2 })
end)

Entities.define("duskskitter", {
  width = 1.1,
  height = 0.8,
  health = 8,
  speed = 0.13,
  goals = {
    goals.flee({
      range = 3,
      target = function(entity)
        return (entity.goal == "flee" or entity.age % 10 == 0) and world.near(entity, 5, { limit = 1 })[1] or nil
      end,
    }),
    goals.wander(),
  },
})

local renderer = MobRenderer.new(model, 0.7):addLayer({ texture = eyes, emissive = true })
EntityRenderDispatcher.register("duskskitter", renderer)
