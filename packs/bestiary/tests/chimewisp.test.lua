test("its chimes orbit", function()
  local bell = world.spawn("chimewisp")
  expect(bell:pose({ bob = 20 }).orbit.yRot):toBeGreaterThan(bell:pose({ bob = 0 }).orbit.yRot + 1)
end)

test("struck, it calls the neighbours", function()
  local bell, hog = world.spawn("chimewisp"), world.spawn("trufflet", { x = 8, data = { saddled = true } })
  bell:damage(1)
  world.tick(60)
  expect(hog.x):toBeLessThan(6)
end)

test("in a crowd it calls only the nearest", function()
  local bell, hog = world.spawn("chimewisp"), world.spawn("trufflet", { x = 8, data = { saddled = true } })
  for z = 1, 16 do
    world.spawn("waypost", { x = -2, z = z / 2 - 4 })
  end
  bell:damage(1)
  world.tick(60)
  expect(hog.x):toBeCloseTo(8)
end)
