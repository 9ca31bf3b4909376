local function isBare()
  return not world.getBlock(2, 1, -5) and #world.near({ 0, 0, 0 }, 32) == 0
end

test("a new world gets the scene, and its gong wakes its king", function()
  Events.emit("host:newWorld", { packs = { "meadow", "barrow" } })
  local king = world.near({ 0, 0, 0 }, 16, { type = "king" })[1]
  expect(king.yaw):toBe(0)
  expect(#world.near({ 0, 0, 0 }, 8, { type = "brambuck" })):toBe(1)
  world.addPlayer({ x = 0.5, z = 0.5 }):useBlock(2, 1, -5)
  world.tickUntil(function()
    return king.state == "slam"
  end, 200)
end)

test("a world of other packs does not", function()
  Events.emit("host:newWorld", { packs = { "mine" } })
  expect(isBare()):toBe(true)
end)

test("nor does one that is not new", function()
  world.tick(5)
  expect(isBare()):toBe(true)
end)
