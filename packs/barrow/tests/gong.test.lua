local fight = require("./fight")

test("it sounds, and wakes only a king within earshot", function()
  local near, far = world.spawn("king", { z = 10 }), world.spawn("king", { z = 60 })
  world.setBlock(0, 0, 0, "gong")
  world.addPlayer({ x = 2 }):useBlock(0, 0, 0)
  expect({ near.state, far.state }):toEqual({ "waking", "asleep" })
  expect(fight.effects()):toContain("sound barrow:gong")
end)
