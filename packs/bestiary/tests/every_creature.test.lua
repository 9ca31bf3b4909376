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

for name in (WALKERS .. " " .. FLOATERS .. " waypost"):gmatch("%a+") do
  test(name .. " cries out when it is hurt", function()
    world.spawn(name):damage(1)
    expect(world.effects()[1].id):toBe("bestiary:" .. name)
  end)
end

test("none stands inside another", function()
  local rivals = {}
  for name in (WALKERS .. " " .. FLOATERS):gmatch("%a+") do
    -- With no pace, only a push can part them.
    local fields = { x = #rivals * 20, pace = 0 }
    table.insert(rivals, { world.spawn(name, fields), world.spawn(name, fields) })
  end
  world.tick(20)
  for _, pair in ipairs(rivals) do
    assert(pair[1]:distanceTo(pair[2]) > 0.45, pair[1].type)
  end
end)

test("they make way for a signpost, which stays put", function()
  local post, chest = world.spawn("waypost"), world.spawn("snapcoffer")
  world.tick(20)
  expect({ post.x, post.z }):toEqual({ 0, 0 })
  expect(chest:distanceTo(post)):toBeGreaterThan(0.6)
end)

test("a crowd speaks up one at a time, and only near a player", function()
  for x = 1, 8 do
    world.spawn("snapcoffer", { x = x })
  end
  world.tick(80)
  expect(#world.effects()):toBe(0)
  world.addPlayer()
  world.tick(80)
  expect(#world.effects()):toBe(1)
end)
