local function gloamlings()
  return world.near({ 0, 0, 0 }, 64, { type = "gloamling" })
end

beforeEach(function()
  world.addPlayer({})
  world.command("wildlife on")
end)

test("none comes out by day", function()
  world.tick(60)
  expect(#gloamlings()):toBe(0)
end)

test("they come to the player at night, and are gone after dawn", function()
  world.command("daytime 0")
  world.tickUntil(function()
    local nearest = gloamlings()[1]
    return nearest and nearest:distanceTo({ 0, 0, 0 }) < 5
  end)
  world.command("daytime 0.3")
  world.tick(110)
  expect(#gloamlings()):toBe(0)
end)
