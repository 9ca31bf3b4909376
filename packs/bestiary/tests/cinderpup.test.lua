test("it eases into a sit beside company", function()
  local pup = world.spawn("cinderpup")
  local post = world.spawn("waypost")
  while pup.state ~= "sitting" and pup.age < 100 do
    post.x, post.z = pup.x + 1.5, pup.z
    world.tick()
  end
  world.tick(3)
  local halfway = pup:pose().body.xRot
  expect(halfway):toBeLessThan(0)
  expect(halfway):toBeGreaterThan(-0.7)
  world.tick(10)
  expect(pup:pose().body.xRot):toBeCloseTo(-0.7)
  expect(pup:bounds({ r = 0 }).min.y):toBeCloseTo(0, 0.03)
end)

test("its ears spring back after a hit, and overshoot", function()
  local pup, least, most = world.spawn("cinderpup"), 0, 0
  world.tick()
  pup:damage(1)
  for _ = 1, 30 do
    world.tick()
    local angle = pup:pose().ears_1.xRot
    least, most = math.min(least, angle), math.max(most, angle)
  end
  expect(least):toBeLessThan(-1)
  expect(most):toBeGreaterThan(0.1)
end)
