local min, max = math.min, math.max

---A weight that glides between 0 and 1, to blend a pose in and out. Make one when the script loads; it keeps each
---entity's state in `entity.anim`.
---@class Fade
---@field private key string
---@field private seconds number
local Fade = {}
Fade.__index = Fade

---@param key string Its name in `entity.anim`.
---@param seconds? number How long the whole way takes. 0.25 by default.
---@return Fade
function Fade.new(key, seconds)
  seconds = seconds or 0.25
  if type(key) ~= "string" then
    error('Fade.new needs a name first, as in Fade.new("sit")', 2)
  elseif not (seconds > 0) then
    error("a fade needs a time above 0 seconds", 2)
  end
  return setmetatable({ key = key, seconds = seconds }, Fade)
end

---From `Model:advance`: moves it toward 1 while `on`, else toward 0. It starts at its first goal.
---@param entity Entity
---@param on boolean?
---@param dt number Seconds.
function Fade:advance(entity, on, dt)
  local anim, goal = entity.anim, on and 1 or 0
  local now = anim[self.key]
  if not now then
    anim[self.key] = goal
  elseif now - goal ~= 0 then
    local step = dt / self.seconds
    anim[self.key] = max(now - step, min(now + step, goal))
  end
end

---The weight now, eased at both ends, or 0 before it has advanced.
---@param entity Entity
---@return number
function Fade:value(entity)
  local t = entity.anim[self.key] or 0
  return t * t * (3 - 2 * t)
end

return Fade
