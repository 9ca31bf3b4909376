test("its arrow points home, however it is turned", function()
  for yaw = 0, 270, 90 do
    local post = world.spawn("waypost", { x = 5, yaw = yaw, data = { homeX = 50 } })
    local bounds = post:bounds()
    -- The arrow's tip is longer than its tail.
    expect(bounds.max.x - 5):toBeCloseTo(12 / 16)
    expect(5 - bounds.min.x):toBeCloseTo(10 / 16)
  end
end)

test("it learns the way from an older post", function()
  world.spawn("waypost", { data = { homeX = 7, homeZ = 9 } })
  local newer = world.spawn("waypost", { x = 10 })
  world.tick(40)
  expect(newer.data):toEqual({ homeX = 7, homeZ = 9 })
end)

test("in a crowd it asks only the nearest posts", function()
  world.spawn("waypost", { x = -15, data = { homeX = 7, homeZ = 9 } })
  local newer = world.spawn("waypost")
  for z = 1, 8 do
    world.spawn("waypost", { z = z })
  end
  world.tick(40)
  expect(newer.data):toEqual({ homeX = 0, homeZ = 0 })
end)
