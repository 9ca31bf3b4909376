local gait = require("std:gait")
local look = require("std:look")

local sin, cos, sqrt, pi = math.sin, math.cos, math.sqrt, math.pi

---A figure on the classic 64x32 skin layout. It walks, swings on `attackTime` and sits when `riding`.
---@class HumanoidModel : Model
---@field head ModelPart
---@field hat ModelPart A second skin over the head, half a pixel out.
---@field body ModelPart
---@field right_arm ModelPart
---@field left_arm ModelPart
---@field right_leg ModelPart
---@field left_leg ModelPart
local HumanoidModel = Model:extend("HumanoidModel")

---@param g? number Grows every box, for a layer that is worn over the body.
function HumanoidModel:init(g)
  g = g or 0
  self.yHeadOffs, self.zHeadOffs, self.babyHeadScale = 16, 0, 0.75

  self.head = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8, g)
  self.hat = ModelPart.new(self, 32, 0):addBox(-4, -8, -4, 8, 8, 8, g + 0.5)
  self.body = ModelPart.new(self, 16, 16):addBox(-4, 0, -2, 8, 12, 4, g)
  self.right_arm = ModelPart.new(self, 40, 16):addBox(-3, -2, -2, 4, 12, 4, g):setPos(-5, 2, 0)
  self.left_arm = ModelPart.new(self, 40, 16):mirror():addBox(-1, -2, -2, 4, 12, 4, g):setPos(5, 2, 0)
  self.right_leg = ModelPart.new(self, 0, 16):addBox(-2, 0, -2, 4, 12, 4, g):setPos(-2, 12, 0)
  self.left_leg = ModelPart.new(self, 0, 16):mirror():addBox(-2, 0, -2, 4, 12, 4, g):setPos(2, 12, 0)
end

---@param leg ModelPart
---@param arm ModelPart
---@param side number 1 for the left, -1 for the right.
local function sit(leg, arm, side)
  leg.xRot = leg.xRot - 1.4
  leg.yRot = leg.yRot - side * 0.3
  arm.xRot = arm.xRot - 0.6
end

---Carries a shoulder round with the chest.
---@param arm ModelPart
---@param twist number
local function twistShoulder(arm, twist)
  arm.z = arm.z - arm.x * sin(twist)
  arm.x = arm.x * cos(twist)
  arm.yRot = arm.yRot + twist
end

---@param model HumanoidModel
---@param progress number
local function strike(model, progress)
  -- The square root makes the blow quick and the recovery slow.
  local phase = sqrt(progress) * pi
  local twist = sin(2 * phase) * 0.2
  model.body.yRot = model.body.yRot + twist
  twistShoulder(model.left_arm, twist)
  twistShoulder(model.right_arm, twist)
  model.right_arm.xRot = model.right_arm.xRot - sin(phase) * 1.7
  model.right_arm.yRot = model.right_arm.yRot - sin(progress * pi) * 0.4
end

function HumanoidModel:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.head, yRot, xRot)
  look.turn(self.hat, yRot, xRot)
  if self.riding then
    sit(self.left_leg, self.left_arm, 1)
    sit(self.right_leg, self.right_arm, -1)
  else
    gait.biped(self.left_leg, self.right_leg, time, r)
    gait.arms(self.left_arm, self.right_arm, time, r)
  end
  if self.attackTime > 0 then
    strike(self, self.attackTime)
  end
end

return HumanoidModel
