local abs, exp, sin, cos, sqrt = math.abs, math.exp, math.sin, math.cos, math.sqrt

---With less offset and speed than this it has stopped. Going on, they would shrink to numbers that are slow to work with.
local STILL = 1e-7

---A number that chases a target and overshoots it, for tails and ears. Make one when the script loads; it keeps each
---entity's state in `entity.anim`.
---@class Spring
---@field private key string
---@field private speedKey string
---@field private decay number
---@field private ring number
local Spring = {}
Spring.__index = Spring

---@param key string Its name in `entity.anim`.
---@param frequency? number Swings a second. 2 by default.
---@param damping? number From 0, which rings for ever, to 1, which does not overshoot. 0.3 by default.
---@return Spring
function Spring.new(key, frequency, damping)
  frequency, damping = frequency or 2, damping or 0.3
  if type(key) ~= "string" then
    error('Spring.new needs a name first, as in Spring.new("tail")', 2)
  elseif not (frequency > 0 and damping >= 0 and damping <= 1) then
    error("a spring needs a frequency above 0 and a damping from 0 to 1", 2)
  end
  local rate = 2 * math.pi * frequency
  -- Stopping just short of critical damping lets one formula serve.
  local ring = rate * sqrt(math.max(1 - damping * damping, 1e-8))
  return setmetatable({ key = key, speedKey = key .. ".speed", decay = rate * damping, ring = ring }, Spring)
end

---From `Model:advance`: moves it on. It starts at rest on its first target, and is exact for any `dt`.
---@param entity Entity
---@param target number
---@param dt number Seconds.
function Spring:advance(entity, target, dt)
  local anim, key, speedKey = entity.anim, self.key, self.speedKey
  local now, speed = anim[key], anim[speedKey] or 0
  local offset = (now or target) - target
  if now and abs(offset) + abs(speed) < STILL then
    return
  end
  local decay, ring = self.decay, self.ring
  local fall = exp(-decay * dt)
  local stay, swing = fall * cos(ring * dt), fall * sin(ring * dt) / ring
  anim[key] = target + offset * stay + (speed + decay * offset) * swing
  anim[speedKey] = speed * stay - (decay * speed + (decay * decay + ring * ring) * offset) * swing
end

---From `Model:advance`: gives it a shove.
---@param entity Entity
---@param speed number Units a second.
function Spring:kick(entity, speed)
  local anim = entity.anim
  anim[self.speedKey] = (anim[self.speedKey] or 0) + speed
end

---Where it is now, or 0 before it has advanced.
---@param entity Entity
---@return number
function Spring:value(entity)
  return entity.anim[self.key] or 0
end

return Spring
