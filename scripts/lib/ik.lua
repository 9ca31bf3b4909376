local acos, atan2, sqrt, min, max = math.acos, math.atan2, math.sqrt, math.min, math.max

---Two-bone inverse kinematics, for limbs that hang along +Y when their angles are 0.
---@class std.ik
local ik = {}

---The angle between the sides `a` and `b` of a triangle, or the nearest that they can make.
---@param a number
---@param b number
---@param opposite number
---@return number
local function corner(a, b, opposite)
  return acos(max(-1, min(1, (a * a + b * b - opposite * opposite) / max(2 * a * b, 1e-9))))
end

---The two `xRot` angles that bring a limb's tip to a point. A point out of reach gets the nearest pose.
---@param upper number Pixels from hip to knee.
---@param lower number Pixels from knee to tip.
---@param down number Pixels from the hip to the point, along +Y.
---@param back number The same, along +Z.
---@param bend? number 1, the default, points the knee forward, and -1 backward.
---@return number hip
---@return number knee
function ik.solve(upper, lower, down, back, bend)
  bend = bend or 1
  local distance = sqrt(down * down + back * back)
  return atan2(back, down) - bend * corner(upper, distance, lower), bend * (math.pi - corner(upper, lower, distance))
end

---Bends a limb so that its tip is at a point. It sets the hip's `xRot` and `zRot`, and the knee's `xRot`.
---@param hip ModelPart
---@param knee ModelPart A child of `hip`, straight below its pivot.
---@param lower number Pixels from the knee to the tip.
---@param x number Pixels, in the same space as the hip's own position.
---@param y number
---@param z number
---@param bend? number 1, the default, points the knee forward, and -1 backward.
function ik.reach(hip, knee, lower, x, y, z, bend)
  local left, down = x - hip.x, y - hip.y
  if left ~= 0 then
    -- A point above the hip is reached by swinging up, not by rolling over.
    local sign = down < 0 and -1 or 1
    hip.zRot = atan2(-left * sign, down * sign)
    down = sign * sqrt(left * left + down * down)
  elseif hip.zRot ~= 0 then
    hip.zRot = 0
  end
  hip.xRot, knee.xRot = ik.solve(knee.y, lower, down, z - hip.z, bend)
end

return ik
