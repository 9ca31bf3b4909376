local buck, player

local function tame()
  player:give("berries", 3)
  player.held = "barrow:berries"
  for _ = 1, 3 do
    expect(buck.state):toBe("wild")
    player:interact(buck)
  end
end

beforeEach(function()
  buck, player = world.spawn("brambuck"), world.addPlayer({ z = 2 })
end)

test("a wild one cannot be ridden", function()
  player:interact(buck)
  expect(player.vehicle):toBeNil()
  expect(buck:pose().saddle.visible):toBe(false)
end)

test("three berries tame it", function()
  tame()
  expect({ buck.state, player:count("berries") }):toEqual({ "tame", 0 })
  expect(buck:pose().saddle.visible):toBe(true)
end)

test("a tame one follows", function()
  tame()
  player.z = 20
  world.tickUntil(function()
    return buck:distanceTo(player) < 3.5
  end, 160)
end)

test("it carries its rider where they look, and leaps", function()
  tame()
  player:interact(buck)
  expect(player.vehicle):toBe(buck)
  player.input.forward = 1
  world.tick(30)
  expect(buck.z):toBeGreaterThan(8)
  expect(player:distanceTo(buck)):toBeLessThan(1.2)
  player.input.jump = true
  world.tick(6)
  expect(buck.y):toBeGreaterThan(1)
end)

test("it lowers its head only while it is ridden", function()
  tame()
  player:interact(buck)
  world.tick(25)
  expect(buck:pose({ r = 0 }).neck.xRot):toBeCloseTo(0.95)
  player.input.sneak = true
  world.tick(2)
  expect({ player.vehicle, buck:isPlaying("carry") }):toEqual({ nil, false })
end)

test("when it is hurt, a berry heals it", function()
  tame()
  buck:damage(10)
  player.held = "barrow:berries"
  player:interact(buck)
  expect(buck.health):toBe(30)
  expect(player.vehicle):toBeNil()
end)
