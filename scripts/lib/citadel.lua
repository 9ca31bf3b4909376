local abs, cos, sin, pi = math.abs, math.cos, math.sin, math.pi

---The animation helpers of the Citadel library, for imported classes. Each adds to the pose. `time` and `amount` are
---a clock and a weight, such as the limb swing and its amount.
---@class std.citadel
local citadel = {}

---@type table<ModelPart, table<string, number>>
local defaults = {}
local ZERO_POSE = { x = 0, y = 0, z = 0, xRot = 0, yRot = 0, zRot = 0 }

---Notes each part's place and angles, for `progressRotation` and `progressPosition`.
---@param model Model
function citadel.updateDefaultPose(model)
  for _, part in ipairs(model.parts) do
    defaults[part] = { x = part.x, y = part.y, z = part.z, xRot = part.xRot, yRot = part.yRot, zRot = part.zRot }
  end
end

---@param part ModelPart
---@return table<string, number>
function citadel.defaultPose(part)
  return defaults[part] or ZERO_POSE
end

---@param field string
---@return fun(part: ModelPart, speed: number, degree: number, invert: boolean, offset: number, weight: number, time: number, amount: number)
local function swinger(field)
  return function(part, speed, degree, invert, offset, weight, time, amount)
    part[field] = part[field] + (cos(time * speed + offset) * degree + weight) * (invert and -amount or amount)
  end
end
citadel.walk, citadel.swing, citadel.flap = swinger("xRot"), swinger("yRot"), swinger("zRot")

---@param field string
---@return fun(parts: ModelPart[], speed: number, degree: number, lag: number, time: number, amount: number)
local function waver(field)
  return function(parts, speed, degree, lag, time, amount)
    for i, part in ipairs(parts) do
      part[field] = part[field] + cos(time * speed + (i - 1) * lag * pi / (2 * #parts)) * amount * degree
    end
  end
end
citadel.chainWave, citadel.chainSwing, citadel.chainFlap = waver("xRot"), waver("yRot"), waver("zRot")

---@param part ModelPart
---@param speed number
---@param degree number
---@param bounces boolean
---@param time number
---@param amount number
function citadel.bob(part, speed, degree, bounces, time, amount)
  local height = sin(time * speed) * amount * degree
  part.y = part.y + (bounces and -abs(height) or height - amount * degree)
end

---Shares a gaze, in degrees, between parts.
---@param yaw number
---@param pitch number
---@param divisor number
---@param parts ModelPart[]
function citadel.faceTarget(yaw, pitch, divisor, parts)
  for _, part in ipairs(parts) do
    part.yRot = part.yRot + math.rad(yaw) / (divisor * #parts)
    part.xRot = part.xRot + math.rad(pitch) / (divisor * #parts)
  end
end

---@param fields string[]
---@param isFromDefault boolean
---@return fun(part: ModelPart, progress: number, x: number, y: number, z: number, divisor: number)
local function progressor(fields, isFromDefault)
  return function(part, progress, x, y, z, divisor)
    local from = isFromDefault and citadel.defaultPose(part) or ZERO_POSE
    for axis, value in ipairs({ x, y, z }) do
      local field = fields[axis]
      part[field] = part[field] + progress * (value - from[field]) / divisor
    end
  end
end
local ANGLES, PLACE = { "xRot", "yRot", "zRot" }, { "x", "y", "z" }
citadel.progressRotation, citadel.progressRotationPrev = progressor(ANGLES, true), progressor(ANGLES, false)
citadel.progressPosition, citadel.progressPositionPrev = progressor(PLACE, true), progressor(PLACE, false)

---@param part ModelPart
---@param x number
---@param y number
---@param z number
function citadel.setScale(part, x, y, z)
  part.xScale, part.yScale, part.zScale = x, y, z
end

---Undoes each part's scale for its children, which Citadel does not scale unless it is told to.
---@param parts ModelPart[]
function citadel.spareChildren(parts)
  for _, part in ipairs(parts) do
    for _, axis in ipairs(PLACE) do
      local field = axis .. "Scale"
      local scale = abs(part[field]) > 1e-4 and part[field] or 1
      for _, child in ipairs(part.children) do
        child[axis], child[field] = child[axis] / scale, child[field] / scale
      end
    end
  end
end

---Plays the keyframes of the animation that `entity.data.animation` names, at `entity.data.animationTick`.
---@class std.citadel.Animator
---@field package playing any
---@field package tick number
---@field package isOn boolean
---@field package from number The tick at which the key in hand starts.
---@field package to number
---@field package last table<ModelPart, table<string, number>>
---@field package next table<ModelPart, table<string, number>>
local Animator = {}
Animator.__index = Animator

---@return std.citadel.Animator
function citadel.animator()
  return setmetatable({ tick = 0, isOn = false, from = 0, to = 0, last = {}, next = {} }, Animator)
end

---@param entity { data: table }
function Animator:update(entity)
  self.playing, self.tick, self.isOn = entity.data.animation, entity.data.animationTick or 0, false
end

---@param name any
---@return boolean
function Animator:setAnimation(name)
  self.isOn, self.from, self.to, self.last, self.next = name == self.playing, 0, 0, {}, {}
  return self.isOn
end

---@param ticks number
function Animator:startKeyframe(ticks)
  self.from, self.to = self.to, self.to + ticks
end

---@param fields string[]
---@return fun(animator: std.citadel.Animator, part: ModelPart, x: number, y: number, z: number)
local function adder(fields)
  return function(animator, part, x, y, z)
    if animator.isOn then
      local changes = animator.next[part] or {}
      for axis, value in ipairs({ x, y, z }) do
        changes[fields[axis]] = (changes[fields[axis]] or 0) + value
      end
      animator.next[part] = changes
    end
  end
end
Animator.rotate, Animator.move = adder(ANGLES), adder(PLACE)

---@param key table<ModelPart, table<string, number>>
---@param weight number
local function addKey(key, weight)
  for part, changes in pairs(key) do
    for field, value in pairs(changes) do
      part[field] = part[field] + value * weight
    end
  end
end

---@package
---@return boolean
function Animator:isInKey()
  return self.isOn and self.tick >= self.from and self.tick < self.to
end

function Animator:endKeyframe()
  if self:isInKey() then
    local weight = sin((self.tick - self.from) / (self.to - self.from) * pi / 2)
    addKey(self.last, 1 - weight)
    addKey(self.next, weight)
  end
  if self.isOn then
    self.last, self.next = self.next, {}
  end
end

---Holds the last key.
---@param ticks number
function Animator:setStaticKeyframe(ticks)
  self:startKeyframe(ticks)
  if self:isInKey() then
    addKey(self.last, 1)
  end
end

---Goes back to no change.
---@param ticks number
function Animator:resetKeyframe(ticks)
  self:startKeyframe(ticks)
  self:endKeyframe()
end

return citadel
