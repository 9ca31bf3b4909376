local min, max, sin, pi = math.min, math.max, math.sin, math.pi

---Curves. Each that takes `t` alone runs from 0 to 1 as `t` does, and holds still outside that range.
---@class std.ease
local ease = {}

---A steady pace.
---@param t number
---@return number
function ease.linear(t)
  return max(0, min(1, t))
end

local clamp = ease.linear

---Slow at both ends.
---@param t number
---@return number
function ease.smooth(t)
  t = clamp(t)
  return t * t * (3 - 2 * t)
end

---Starts slowly.
---@param t number
---@return number
function ease.cubicIn(t)
  return clamp(t) ^ 3
end

---Ends slowly.
---@param t number
---@return number
function ease.cubicOut(t)
  return 1 - (1 - clamp(t)) ^ 3
end

---Overshoots by a tenth, and comes back.
---@param t number
---@return number
function ease.back(t)
  t = clamp(t) - 1
  return 1 + t * t * (2.7 * t + 1.7)
end

---Overshoots, and rings.
---@param t number
---@return number
function ease.elastic(t)
  if t <= 0 or t >= 1 then
    return clamp(t)
  end
  return 1 + 2 ^ (-10 * t) * sin((10 * t - 0.75) * 2 * pi / 3)
end

---The value that is `t` of the way from `a` to `b`.
---@param a number
---@param b number
---@param t number
---@return number
function ease.lerp(a, b, t)
  return a + (b - a) * t
end

---Swells from 0 to 1 and back at the end of each period, and is 0 between: a blink, a peck, a twitch.
---@param clock number Such as `bob`.
---@param period number
---@param length number How long the swell lasts.
---@return number
function ease.pulse(clock, period, length)
  local left = period - clock % period
  return left < length and sin(left / length * pi) ^ 2 or 0
end

return ease
