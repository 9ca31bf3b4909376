test("it swims up from the ground, and stays low", function()
  local squid, highest = world.spawn("coralquid"), 0
  for _ = 1, 400 do
    world.tick()
    highest = math.max(highest, squid.y)
  end
  expect(highest):toBeGreaterThan(0.5)
  expect(highest):toBeLessThan(3)
end)
