-- The player's type serves as a body to drop on blocks and walk into them.
local function restingHeight(block, facing)
  world.setBlock(0, 0, 0, block, { facing = facing })
  local body = world.spawn("player", { x = 0.5, y = 2, z = 0.5 })
  world.tick(30)
  return body.y
end

describe("what one stands on", function()
  for block, height in pairs({ grass = 1, glass = 1, leaves = 1, slab = 0.5, lantern = 9 / 16, post = 1 }) do
    test(block .. " holds a body up", function()
      expect(restingHeight(block)):toBeCloseTo(height)
    end)
  end

  for _, block in ipairs({ "tall_grass", "poppy", "reeds", "toadstool" }) do
    test(block .. " does not", function()
      expect(restingHeight(block)):toBe(0)
    end)
  end

  test("a slab that faces top is the upper half", function()
    expect(restingHeight("slab", "top")):toBe(1)
  end)
end)

test("a log stands unless it is turned", function()
  world.setBlock(0, 0, 0, "log")
  world.setBlock(1, 0, 0, "log", { facing = "east" })
  expect({ world.getBlock(0, 0, 0) }):toEqual({ "meadow:log", "top" })
  expect({ world.getBlock(1, 0, 0) }):toEqual({ "meadow:log", "east" })
end)

test("stairs are climbed without a jump", function()
  world.setBlock(0, 0, 2, "stairs", { facing = "north" })
  world.setBlock(0, 0, 3, "planks")
  local body = world.spawn("player", { x = 0.5, z = 0.5 })
  body:moveTo(0.5, 1, 3.5)
  for _ = 1, 40 do
    world.tick()
    expect(body.onGround):toBe(true)
  end
  expect(body.y):toBe(1)
end)

test("a body floats in deep water", function()
  for y = 0, 3 do
    world.setBlock(0, y, 0, "water")
  end
  local body = world.spawn("player", { x = 0.5, z = 0.5 })
  world.tick(100)
  expect(body.y):toBeCloseTo(3, 0.4)
end)

test("a shot passes through flowers and stops at glass", function()
  world.spawn("player", { x = 0.5 })
  local shot = { from = { 0.5, 0.5, 5 }, direction = { 0, 0, -1 } }
  world.setBlock(0, 0, 3, "daisy")
  expect(world.shoot(shot)).never:toBeNil()
  world.setBlock(0, 0, 2, "glass")
  expect(world.shoot(shot)):toBeNil()
end)
