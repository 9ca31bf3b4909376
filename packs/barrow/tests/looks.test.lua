local PIXEL = 1 / 16

for _, name in ipairs({ "king", "brambuck" }) do
  test(name .. " keeps its feet on the ground as it walks", function()
    local creature = world.spawn(name, { state = name == "king" and "waking" or "tame" })
    for time = 0, 14, 0.5 do
      expect(creature:bounds({ time = time, r = 0.6 }).min.y):toBeCloseTo(0, 1.5 * PIXEL)
    end
  end)
end

test("the king sleeps sitting on the ground", function()
  local king = world.spawn("king")
  local standing = king:bounds().max.y
  world.tick(30)
  expect(king:bounds().min.y):toBeCloseTo(0, PIXEL)
  expect(king:bounds().max.y):toBeLessThan(standing - 0.3)
end)
