-- A caterpillar. One loop makes its segments, and waves run down them as it crawls.
local gait = require("std:gait")
local look = require("std:look")

local SEGMENTS = 6

---@class Inchling : Model
local Inchling = Model:extend("Inchling")

function Inchling:init()
  self.head = ModelPart.new(self, 0, 0):addBox(-4, -6, -5, 8, 7, 6):setPos(0, 20, -9)
  self.feelers, self.segments, self.left, self.right = {}, {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.feelers[i] =
      ModelPart.new(self, 0, 0):addBox(-0.5, -4, -0.5, 1, 4, 1):texOffs(22, 0):addBox(-1, -6, -1, 2, 2, 2)
    self.head:addChild(self.feelers[i]:setPos(side * 2, -5.5, -3):setRot(0.2, 0, side * 0.35))
  end
  for n = 1, SEGMENTS do
    local plump = math.sin(n * 0.56 + 0.1) - 0.9 + n % 2 * 0.3
    local segment = ModelPart.new(self, 28, 0):addBox(-3, -6, -2, 6, 6, 4, { grow = { plump, plump, 0.3 } })
    self.segments[n] = segment:texOffs(44, 0):addBox(-0.5, -8 - plump, -0.5, 1, 2, 1):setPos(0, 22, n * 4 - 10.5)
    for _, side in ipairs({ 1, -1 }) do
      local leg = ModelPart.new(self, 48, 0):addBox(-1, 0, -1, 2, 3, 2, -0.2):setBindRot(0, 0, -side * 0.5)
      segment:addChild(leg:setPos(side * 1.8, -0.9, 0))
      table.insert(side > 0 and self.left or self.right, leg)
    end
  end
end

function Inchling:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot * 0.6, xRot * 0.6)
  gait.crawl(self.left, self.right, time * 3, r, 0.9, 0.2)
  gait.wave(self.segments, "x", bob * 0.08, 0.4)
  gait.wave(self.feelers, "xRot", bob * 0.25, 0.2, 0.3)
  -- A hump travels from tail to head.
  local hump = math.min(1, r * 3) * 2
  for n, segment in ipairs(self.segments) do
    segment.y = segment.y - gait.lift(time * 2, hump, n * 0.16)
  end
  local root, size = self:part(""), 0.8 + entity.data.meals * 0.05
  root.xScale, root.yScale, root.zScale = size, size, size
end

local model = Inchling.new()

Textures.paint("entity/inchling", model, function(p)
  local body = p:part("segments_1"):box(1):gradient("#a5dd4c", "#5cb043")
  body:band("back", 1):fill("#2f7a45")
  body:band("bottom", 1):fill("#f5efb0")
  body:face("sides"):stamp("yy\nyk", { y = "#fff07a", k = "#2f4a35" }, { x = 1, y = 2 })
  p:part("segments_1"):box(2):gradient("#ff8a3c", "#2f7a45")
  p:part("left*", "right*"):fill("#f0873a")
  p:part("head"):gradient("#c4ec5e", "#8ccb48"):face("front"):eyes({ y = 2 })
  p:part("head"):face("front"):stamp("p.k..k.p\n...kk...", { k = "#2f4a35", p = "#ff9d7a" }, { y = 4 })
  p:part("feelers*"):fill("#2f7a45"):box(2):fill("#ff8a3c")
end)

Entities.define("inchling", {
  width = 0.7,
  height = 0.55,
  health = 6,
  speed = 0.05,
  pushes = true,
  data = { meals = 0 },
  tick = function(entity)
    entity:wander()
    -- It grazes once a minute, and grows with each meal.
    if entity.age % 1200 == 1199 and entity.onGround then
      entity.data.meals = math.min(8, entity.data.meals + 1)
    end
  end,
})

EntityRenderDispatcher.register("inchling", MobRenderer.new(model, 0.5))
