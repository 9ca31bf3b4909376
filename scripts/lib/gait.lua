local abs, cos, sin, max, pi = math.abs, math.cos, math.sin, math.max, math.pi

---Radians of the walk cycle for each unit of `time`.
local PACE = 0.6662

---Walk cycles. Each adds to the pose, and takes `time` and `r` as `setupAnim` gets them. Scale `time` for longer or
---shorter strides.
---@class std.gait
local gait = {}

---Where a limb is in its stride: `r` at the back, `-r` at the front.
---@param time number
---@param r number
---@param phase? number The share of a cycle that this limb is ahead by. 0.5 is the opposite leg.
---@return number
function gait.swing(time, r, phase)
  return cos(time * PACE + (phase or 0) * 2 * pi) * r
end

---How high a foot is, from 0 to `r`. It rises while `swing` carries it forward, and is down on the way back.
---@param time number
---@param r number
---@param phase? number As for `swing`.
---@return number
function gait.lift(time, r, phase)
  return max(0, sin(time * PACE + (phase or 0) * 2 * pi)) * r
end

---How far the hips must sink for straight legs to keep their feet on the ground. Add it to `self:part("").y`.
---@param length number Pixels from hip to ground.
---@param angle number A leg's `xRot`.
---@return number pixels
function gait.sink(length, angle)
  return length * (1 - abs(cos(angle)))
end

---@param forward ModelPart
---@param back ModelPart
---@param swing number
local function oppose(forward, back, swing)
  forward.xRot = forward.xRot - swing
  back.xRot = back.xRot + swing
end

---Swings two legs against each other.
---@param left ModelPart
---@param right ModelPart
---@param time number
---@param r number
---@param amount? number Radians at full speed. 1.4 by default.
function gait.biped(left, right, time, r, amount)
  oppose(left, right, cos(time * PACE) * r * (amount or 1.4))
end

---Swings two arms, each against the leg on its own side.
---@param left ModelPart
---@param right ModelPart
---@param time number
---@param r number
---@param amount? number Radians at full speed. 1 by default.
function gait.arms(left, right, time, r, amount)
  oppose(right, left, cos(time * PACE) * r * (amount or 1))
end

---Trots four legs, diagonal pairs together.
---@param frontLeft ModelPart
---@param frontRight ModelPart
---@param backLeft ModelPart
---@param backRight ModelPart
---@param time number
---@param r number
---@param amount? number Radians at full speed. 1.4 by default.
function gait.quadruped(frontLeft, frontRight, backLeft, backRight, time, r, amount)
  local swing = cos(time * PACE) * r * (amount or 1.4)
  oppose(frontRight, frontLeft, swing)
  oppose(backLeft, backRight, swing)
end

---Rows any number of legs that stick out sideways: each lifts as it sweeps forward.
---@param left ModelPart[] From front to back.
---@param right ModelPart[] As many as `left`.
---@param time number
---@param r number
---@param amount? number Radians at full speed. 0.4 by default.
---@param lag? number The share of a cycle between neighbours. 0.5, the default, alternates them; less makes a ripple.
function gait.crawl(left, right, time, r, amount, lag)
  local reach, step = r * (amount or 0.4), (lag or 0.5) * 2 * pi
  local sweep, rise, stepCos, stepSin = cos(time * PACE) * reach, sin(time * PACE) * reach, cos(step), sin(step)
  for i = 1, #left do
    local a, b = left[i], right[i]
    a.yRot, a.zRot = a.yRot - sweep, a.zRot - max(0, rise)
    b.yRot, b.zRot = b.yRot - sweep, b.zRot + max(0, -rise)
    sweep, rise = sweep * stepCos - rise * stepSin, rise * stepCos + sweep * stepSin
  end
end

---Sends a wave down a chain of parts, such as a tail or a tentacle.
---@param parts ModelPart[] From root to tip.
---@param field "x"|"y"|"z"|"xRot"|"yRot"|"zRot" What the wave moves.
---@param angle number Where the wave is, in radians, such as `bob * 0.2`.
---@param amount number Its height, in the field's unit.
---@param lag? number The share of a cycle between neighbours. 0.15 by default.
function gait.wave(parts, field, angle, amount, lag)
  local step = (lag or 0.15) * 2 * pi
  for i = 1, #parts do
    local part = parts[i]
    part[field] = part[field] + sin(angle - (i - 1) * step) * amount
  end
end

return gait
