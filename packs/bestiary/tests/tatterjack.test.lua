test("it shoos a bird", function()
  local jack, bird = world.spawn("tatterjack"), world.spawn("pipwick", { x = 1 })
  local swung, highest = false, 0
  for _ = 1, 30 do
    world.tick()
    swung, highest = swung or jack.attackTime > 0, math.max(highest, bird.y)
  end
  expect(swung):toBe(true)
  expect(highest):toBeGreaterThan(0.5)
end)

test("it trades its hat for a helmet", function()
  local jack = world.spawn("tatterjack")
  expect(jack:pose().brim.visible):toBe(true)
  jack.data.armor = { head = "bestiary:entity/tin_armor" }
  expect(jack:pose().brim.visible):toBe(false)
end)
