test("a hit charges it for ten seconds", function()
  local cloud = world.spawn("drizzler")
  local function width()
    cloud.yaw = 0
    return cloud:bounds({ yRot = 0 }).size.x
  end
  local calm = width()
  cloud:damage(1)
  expect(width()):toBeCloseTo(calm + 1.6 / 16)
  world.tick(200)
  expect(width()):toBeCloseTo(calm)
end)

test("charged, it shocks whoever hits it", function()
  world.spawn("drizzler"):setState("charged")
  local bully = world.spawn("tatterjack", { z = 3 })
  world.shoot({ from = { 0, 1.2, 3 }, direction = { 0, 0, -1 }, attacker = bully })
  world.tick()
  expect(bully.health):toBe(18)
end)
