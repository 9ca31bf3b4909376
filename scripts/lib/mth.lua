local abs, ceil, floor, max, min, pi = math.abs, math.ceil, math.floor, math.max, math.min, math.pi

---The game's `Mth`, with its order of arguments, and Java's arithmetic where Lua's differs.
---@class std.mth
---@field PI number
---@field HALF_PI number
---@field TWO_PI number
---@field DEG_TO_RAD number
---@field RAD_TO_DEG number
---@field sin fun(x: number): number
---@field cos fun(x: number): number
---@field sqrt fun(x: number): number
---@field abs fun(x: number): number
---@field floor fun(x: number): number
---@field ceil fun(x: number): number
local mth = { PI = pi, HALF_PI = pi / 2, TWO_PI = pi * 2, DEG_TO_RAD = pi / 180, RAD_TO_DEG = 180 / pi }

mth.sin, mth.cos, mth.sqrt, mth.abs, mth.floor, mth.ceil = math.sin, math.cos, math.sqrt, abs, floor, ceil

---Java's `(int) x`: toward zero.
---@param x number
---@return integer
function mth.trunc(x)
  return x < 0 and ceil(x) or floor(x)
end

---Halves go up.
---@param x number
---@return integer
function mth.round(x)
  return floor(x + 0.5)
end

---`a / b`, or 0 when `b` is, so that a pose stays finite.
---@param a number
---@param b number
---@return number
function mth.divide(a, b)
  return b == 0 and 0 or a / b
end

---Java's division of ints, toward zero. Dividing by 0 gives 0.
---@param a number
---@param b number
---@return integer
function mth.idiv(a, b)
  return mth.trunc(mth.divide(a, b))
end

---The int with the same low 32 bits, such as for a result of `bit32`.
---@param x number
---@return number
function mth.int32(x)
  return (x + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

---@param x number
---@return number
function mth.signum(x)
  return x > 0 and 1 or x < 0 and -1 or 0
end

---@param x number
---@return number
function mth.frac(x)
  return x - floor(x)
end

---@param x number
---@return number
function mth.square(x)
  return x * x
end

---@param x number
---@param divisor number
---@return number
function mth.positiveModulo(x, divisor)
  return x % divisor
end

---@param x number
---@param least number
---@param most number
---@return number
function mth.clamp(x, least, most)
  return x < least and least or min(x, most)
end

---The value that is `t` of the way from `a` to `b`.
---@param t number
---@param a number
---@param b number
---@return number
function mth.lerp(t, a, b)
  return a + t * (b - a)
end

---The same, held between the two. Here `t` comes last.
---@param a number
---@param b number
---@param t number
---@return number
function mth.clampedLerp(a, b, t)
  return mth.lerp(mth.clamp(t, 0, 1), a, b)
end

---How far `x` is from `a` to `b`.
---@param x number
---@param a number
---@param b number
---@return number
function mth.inverseLerp(x, a, b)
  return (x - a) / (b - a)
end

---Moves `x` toward `target` by at most `step`.
---@param x number
---@param target number
---@param step number
---@return number
function mth.approach(x, target, step)
  return max(x - abs(step), min(x + abs(step), target))
end

---The same angle, from -180 up to 180.
---@param degrees number
---@return number
function mth.wrapDegrees(degrees)
  return (degrees + 180) % 360 - 180
end

---The shortest turn from one angle to another.
---@param from number
---@param to number
---@return number
function mth.degreesDifference(from, to)
  return mth.wrapDegrees(to - from)
end

---`lerp` for degrees, the short way round.
---@param t number
---@param from number
---@param to number
---@return number
function mth.rotLerp(t, from, to)
  return from + t * mth.wrapDegrees(to - from)
end

---From 1 down to -1 and back in each period.
---@param x number
---@param period number
---@return number
function mth.triangleWave(x, period)
  return abs(math.fmod(x, period) / period - 0.5) * 4 - 1
end

return mth
