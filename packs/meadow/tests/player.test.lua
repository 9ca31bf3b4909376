test("the brim of the hat is wider than the head", function()
  local size = world.spawn("player"):bounds().size
  expect(size.z):toBeCloseTo(13 / 16)
end)

test("the hat grows with the head", function()
  local player = world.spawn("player")
  world.command("stature part @e head 2 2 2")
  expect(player:bounds().size.z):toBeCloseTo(26 / 16)
end)

test("it holds the block that its data names", function()
  local player = world.spawn("player")
  local raised = { attackTime = 0.25 }
  local reach = player:bounds(raised).max.z
  player.data.held = "meadow:planks"
  expect(player:bounds(raised).max.z):toBeGreaterThan(reach)
end)
