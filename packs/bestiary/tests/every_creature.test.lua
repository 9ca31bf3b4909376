-- What must hold for the whole bestiary.

local WALKERS = "birchstrider cairnwarden cinderpup cotsnail duskskitter inchling jadewing marmalump pipwick pomplama "
  .. "scoopling snapcoffer sporemonger tatterjack trufflet"
local FLOATERS = "chimewisp coralquid drizzler fluttertome"
local PIXEL = 1 / 16

for name in (WALKERS .. " waypost"):gmatch("%a+") do
  test(name .. " stands on the ground", function()
    local creature = world.spawn(name)
    world.tick()
    expect(creature:bounds({ r = 0 }).min.y):toBeCloseTo(0, PIXEL / 2)
  end)
end

for name in WALKERS:gmatch("%a+") do
  test(name .. " does not sink as it walks, and touches down", function()
    local creature, lowest = world.spawn(name), math.huge
    world.tick()
    for time = 0, 14, 0.5 do
      lowest = math.min(lowest, creature:bounds({ time = time, r = 0.4 }).min.y)
    end
    expect(lowest):toBeCloseTo(0, 1.5 * PIXEL)
  end)
end

for name in FLOATERS:gmatch("%a+") do
  test(name .. " floats clear of the ground", function()
    local creature = world.spawn(name)
    world.tick()
    for bob = 0, 80, 5 do
      expect(creature:bounds({ bob = bob }).min.y):toBeGreaterThan(0)
    end
  end)
end

test("they all get along, young and old, through a scuffle", function()
  local crowd = {}
  for name in (WALKERS .. " " .. FLOATERS .. " waypost"):gmatch("%a+") do
    for _, young in ipairs({ false, true }) do
      table.insert(crowd, world.spawn(name, { x = #crowd % 7 * 2, z = math.floor(#crowd / 7) * 2, young = young }))
    end
  end
  world.tick(40)
  for _, creature in ipairs(crowd) do
    creature:damage(1)
  end
  world.tick(60)
  for _, creature in ipairs(crowd) do
    expect(creature.health):toBeGreaterThan(0)
  end
end)
