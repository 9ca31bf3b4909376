local gait = require("std:gait")
local look = require("std:look")

---A head, a body and four legs on a 64x32 sheet. It trots, and turns its head.
---@class QuadrupedModel : Model
---@field head ModelPart
---@field body ModelPart Built upright, and laid flat by a quarter turn in its rest pose.
---@field leg0 ModelPart Back right.
---@field leg1 ModelPart Back left.
---@field leg2 ModelPart Front right.
---@field leg3 ModelPart Front left.
local QuadrupedModel = Model:extend("QuadrupedModel")

---@param legSize? number Pixels from hip to ground. 6 by default.
---@param g? number Grows every box, for a layer that is worn over the body.
function QuadrupedModel:init(legSize, g)
  legSize, g = legSize or 6, g or 0
  local hip = 24 - legSize
  self.yHeadOffs, self.zHeadOffs, self.babyHeadScale = 8, 4, 1

  self.head = ModelPart.new(self, 0, 0):addBox(-4, -4, -8, 8, 8, 8, g):setPos(0, hip - 6, -6)
  self.body = ModelPart.new(self, 28, 8):addBox(-5, -10, -7, 10, 16, 8, g):setPos(0, hip - 7, 2)
  self.body:setRot(math.pi / 2, 0, 0)

  local function leg(x, z)
    return ModelPart.new(self, 0, 16):addBox(-2, 0, -2, 4, legSize, 4, g):setPos(x, hip, z)
  end
  self.leg0, self.leg1, self.leg2, self.leg3 = leg(-3, 7), leg(3, 7), leg(-3, -5), leg(3, -5)
end

function QuadrupedModel:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot)
  gait.quadruped(self.leg3, self.leg2, self.leg1, self.leg0, time, r)
end

return QuadrupedModel
