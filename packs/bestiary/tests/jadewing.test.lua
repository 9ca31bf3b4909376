test("a foot is flat on the ground at every point of its stride", function()
  local dragon = world.spawn("jadewing")
  for time = 0, 10 do
    expect(dragon:bounds({ time = time, r = 1, bob = time * 9 }).min.y):toBeCloseTo(0, 0.02)
  end
end)

test("hurt, it takes to the air", function()
  local dragon = world.spawn("jadewing")
  dragon:damage(1)
  world.tick(10)
  expect(dragon.y):toBeGreaterThan(2)
end)
