-- A signpost. `look.at` keeps its arrow pointing home, wherever it stands and however it is turned.
local Spring = require("std:spring")
local look = require("std:look")

local rattle = Spring.new("rattle", 3, 0.1)

---@class Waypost : Model
local Waypost = Model:extend("Waypost")

function Waypost:init()
  self.post = ModelPart.new(self, 54, 0):addBox(-1, -27, -1, 2, 27, 2):setPos(0, 24, 0)
  self.post:texOffs(33, 16):addBox(-2.5, -2, -2.5, 5, 2, 5)
  self.board = ModelPart.new(self, 22, 0):addBox(-7, 0, -1, 14, 9, 2):setPos(0, -17, -1.5)
  self.pivot = ModelPart.new(self):setPos(0, -22.5, 0)
  self.arrow = ModelPart.new(self, 0, 0):addBox(-1.5, -2.5, -6, 3, 5, 16, { grow = { -0.2, 0, 0 } })
  for step = 0, 3 do
    self.arrow
      :texOffs(0, 0)
      :addBox(-1.5, step - 4.5, -7.75 - step * 1.5, 3, 9 - step * 2, 2, { grow = { -0.2, 0, -0.25 } })
  end
  self.post:addChild(self.board):addChild(self.pivot:addChild(self.arrow:setRot(0, 1.5, 0)))
end

function Waypost:advance(entity, dt)
  rattle:advance(entity, entity.hurtTime > 7 and 0.3 or 0, dt)
end

function Waypost:setupAnim(time, r, bob, yRot, xRot, entity)
  local dx, dz = entity.data.homeX - entity.x, entity.data.homeZ - entity.z
  if dx ~= 0 or dz ~= 0 then
    look.at(self.arrow, dx, 0, -dz)
    self.pivot.yRot = -math.rad(entity.yaw)
  end
  self.post.zRot = rattle:value(entity)
  self.board.zRot = math.sin(bob * 0.07) * 0.05 - self.post.zRot * 2
end

Entities.define("waypost", {
  width = 0.5,
  height = 1.7,
  speed = 0,
  pushes = true,
  data = { homeX = 0, homeZ = 0 },
  tick = function(entity)
    -- Posts pass the word along: each takes the home of a neighbour that is older. The limit keeps a crowd cheap.
    if entity.age % 40 == 39 then
      for _, other in ipairs(world.near(entity, 16, { type = entity.type, limit = 8 })) do
        if other.id < entity.id then
          entity.data.homeX, entity.data.homeZ = other.data.homeX, other.data.homeZ
        end
      end
    end
  end,
})

EntityRenderDispatcher.register("waypost", MobRenderer.new(Waypost.new(), 0.25))
