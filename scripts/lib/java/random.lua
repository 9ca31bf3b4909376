local floor = math.floor

-- The state has 48 bits, and is kept in halves so that every product is exact.
local HALF = 2 ^ 24
local HIGH, LOW, INCREMENT = 0x5DE, 0xECE66D, 11

---`java.util.Random`, with the same numbers for the same seed. Constructors use it to vary their parts.
---@class std.java.Random
---@field package high number
---@field package low number
local Random = {}
Random.__index = Random

---@param seed number
function Random:setSeed(seed)
  self.high, self.low = bit32.bxor(floor(seed / HALF) % HALF, HIGH), bit32.bxor(seed % HALF, LOW)
end

---@package
---@param bits integer
---@return integer
function Random:next(bits)
  local low = self.low * LOW + INCREMENT
  self.high, self.low = (self.high * LOW + self.low * HIGH + floor(low / HALF)) % HALF, low % HALF
  return floor((self.high * HALF + self.low) / 2 ^ (48 - bits))
end

---@param bound integer
---@return integer
function Random:nextInt(bound)
  local bits = self:next(31)
  if bit32.band(bound, bound - 1) == 0 then
    return floor(bound * bits / 2 ^ 31)
  end
  -- The last, partial run of remainders would favour the small ones.
  return bits - bits % bound + bound > 2 ^ 31 and self:nextInt(bound) or bits % bound
end

---@return number
function Random:nextFloat()
  return self:next(24) / HALF
end

---@return number
function Random:nextDouble()
  return (self:next(26) * 2 ^ 27 + self:next(27)) / 2 ^ 53
end

---@return boolean
function Random:nextBoolean()
  return self:next(1) == 1
end

---@param seed number
---@return std.java.Random
return function(seed)
  local random = setmetatable({}, Random)
  random:setSeed(seed)
  return random
end
