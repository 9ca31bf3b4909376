local giant

beforeEach(function()
  giant = world.spawn("cairnwarden")
end)

local function shoot(x, y, z)
  return world.shoot({ from = { x, y, z }, direction = { 0, 0, -z }, damage = 2 })
end

test("its frame makes it a giant", function()
  expect(giant:bounds().size.y):toBeGreaterThan(3.5)
end)

test("a shot to the heart counts four times", function()
  expect(shoot(0, 2.15, 6).tag):toBe("heart")
  expect(giant.health):toBe(72)
  expect(giant.lastHit):toBe("heart")
end)

test("stone turns most of a blow, and shields the heart from behind", function()
  expect(shoot(0.5, 0.5, 6).damage):toBe(0.5)
  expect(shoot(0, 2.15, -6).tag):toBe("stone")
  expect(shoot(0, 3.3, 6).tag):toBe("head")
end)

test("it guards its heart for three seconds", function()
  shoot(0, 2.15, 6)
  world.tick(20)
  expect(giant:pose({ r = 0 }).arms_1.xRot):toBeCloseTo(-1)
  giant:damage(5)
  expect(giant.health):toBe(72)
  world.tick(40)
  giant:damage(5)
  expect(giant.health):toBe(67)
end)
