local player

beforeEach(function()
  player = world.addPlayer({ x = 2 })
  world.setBlock(0, 0, 0, "bush")
  player:useBlock(0, 0, 0)
end)

test("a bush gives three berries, and no more until it ripens", function()
  player:useBlock(0, 0, 0)
  expect(player:count("berries")):toBe(3)
  world.tick(200)
  player:useBlock(0, 0, 0)
  expect(player:count("berries")):toBe(6)
end)

test("it does not grow back through what was built in its place", function()
  world.setBlock(0, 0, 0, "stone")
  world.tick(200)
  expect((world.getBlock(0, 0, 0))):toBe("barrow:stone")
end)
