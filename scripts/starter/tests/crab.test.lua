-- Run `mobsmith test .`. Each test gets a fresh, flat world.

test("a crab raises its claws when it is hit", function()
  local crab = world.spawn("crab")
  expect(crab:pose({ bob = 0 })["body.leftClaw"].xRot):toBeCloseTo(0)

  world.shoot({ from = { 0, 0.25, 5 }, direction = { 0, 0, -1 }, damage = 2 })

  expect(crab.health):toBe(6)
  expect(crab:pose({ bob = 0 })["body.leftClaw"].xRot):toBeCloseTo(-0.9)
end)
