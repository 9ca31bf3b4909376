local fight = require("./fight")

for _, case in ipairs({ { "gentle", 18 }, { "grim", 10 } }) do
  test("a " .. case[1] .. " slam leaves " .. case[2] .. " health", function()
    world.command("set difficulty " .. case[1])
    local king, player = fight.start(3)
    fight.await(king, "slam")
    world.tick(20)
    expect(player.health):toBe(case[2])
  end)
end

test("it leaves the player's own blows alone", function()
  world.command("set difficulty grim")
  local king, player = fight.start(3)
  king:damage(10, player)
  expect(king.health):toBe(170)
end)
