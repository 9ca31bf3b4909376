test("it grows with each meal", function()
  local grub = world.spawn("inchling")
  local hungry = grub:bounds({ bob = 0, r = 0, xRot = 0, yRot = 0 }).size.y
  world.tick(1200)
  expect(grub.data.meals):toBe(1)
  expect(grub:bounds({ bob = 0, r = 0, xRot = 0, yRot = 0 }).size.y):toBeCloseTo(hungry * 0.85 / 0.8)
end)
