-- `math.random`, which gives the same numbers on every run, however many mobs, threads and frames there are.
--
-- A callback that acts on the world draws from its entity's stream for that tick, which Rust keeps. The rest use
-- Luau's own generator, seeded for each file that loads, each test, and each entity's `advance`.

---@type Core, Native
local core, native = ...

local random, randomseed, modf, floor = math.random, math.randomseed, math.modf, math.floor
local posing, tickedId, roll = core.posing, core.tickedId, native.roll

local usesStreams = false
---A callback that calls `math.randomseed` gets what it asks for, until it ends. This is its ticked entity's id, or true.
---@type number|boolean
local seededBy = false

---@param count integer How many bounds there are.
---@param low any
---@param high any
---@return number
local function fromStream(count, low, high)
  local fraction = roll(tickedId())
  if count == 0 then
    return fraction
  elseif count == 1 then
    low, high = 1, low
  end
  low, high = modf(low), modf(high)
  return low + floor(fraction * (high - low + 1))
end

rawset(math, "random", function(...)
  if posing.unseeded then
    randomseed((native.drawnId(posing.lane) * 7919 + posing.unseeded * 104729) % 2147483647)
    posing.unseeded = false
  end
  -- It also checks the bounds.
  local own = random(...)
  if usesStreams and posing.lane < 0 and seededBy ~= (tickedId() or true) then
    return fromStream(select("#", ...), ...)
  end
  return own
end)

---@param seed integer
function core.randomseed(seed)
  posing.unseeded, seededBy = false, tickedId() or true
  randomseed(seed)
end
rawset(math, "randomseed", core.randomseed)

---@param isInCallback boolean
function core.useStreams(isInCallback)
  usesStreams, seededBy, posing.unseeded = isInCallback and not native.isTest, false, false
end
