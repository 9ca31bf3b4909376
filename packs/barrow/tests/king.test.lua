local fight = require("./fight")

test("he sleeps through blows, and snores", function()
  local king, player = world.spawn("king"), world.addPlayer({ z = 2 })
  player:attack(king)
  world.tick(30)
  expect({ king.state, king.health }):toEqual({ "asleep", 180 })
  expect(fight.effects()):toContain("sound barrow:snore")
end)

test("he chases round a wall", function()
  for x = -4, 4 do
    for y = 0, 3 do
      world.setBlock(x, y, 4, "stone")
    end
  end
  local king = fight.start(9)
  fight.await(king, "slam")
  expect(king.z):toBeGreaterThan(5)
end)

test("the slam lands on its cue, with the maul on the ground", function()
  local king, player = fight.start(3)
  fight.await(king, "slam")
  local ticks = world.tickUntil(function()
    return player.health < 20
  end)
  expect(ticks):toBeCloseTo(16, 1)
  expect(player.health):toBe(15)
  expect(select(2, king:locate("stone"))):toBeCloseTo(7 / 16, 0.1)
  expect(fight.effects()):toContain("particles barrow:dust")
end)

test("a player who steps aside in the wind-up is missed", function()
  local king, player = fight.start(3)
  fight.await(king, "slam")
  world.tick(10)
  player.x = 3.5
  fight.await(king, "chase")
  expect(player.health):toBe(20)
end)

test("an edit in mid-swing changes the blow that lands", function()
  local king, player = fight.start(3)
  fight.await(king, "slam")
  world.tick(8)
  pack.replace("scripts/king.lua", "SLAM_DAMAGE = 5", "SLAM_DAMAGE = 1")
  pack.reload()
  world.tick(10)
  expect(player.health):toBe(19)
end)

test("he throws only once he is roused", function()
  local king, player = fight.start(16)
  world.tick(20)
  expect(king.state):toBe("chase")
  king:damage(60)
  fight.await(king, "throw")
  world.tickUntil(function()
    return player.health < 20
  end, 60)
  expect(player.health):toBe(17)
  expect(fight.effects()):toContain("particles barrow:rubble")
end)

test("he roars once, and is then faster", function()
  local king = fight.start(3)
  king:damage(120)
  fight.await(king, "roar")
  fight.await(king, "slam")
  expect(fight.effects()):toContain("sound barrow:roar")
  expect(fight.await(king, "chase")):toBeLessThan(25)
end)

test("his bar shows his health and his phase", function()
  local king = fight.start(16)
  king:damage(90)
  world.tick(2)
  expect(world.hud()):toContain({ key = "barrow:king", text = "The Barrow King, roused", value = 0.5 })
end)

test("he goes back to bed, and heals, when his foe gets away", function()
  local king, player = fight.start(12)
  king:damage(20)
  world.tick(40)
  player.z = 100
  fight.await(king, "asleep")
  expect(king:distanceTo({ 0, 0, 0 })):toBeLessThan(1.5)
  expect(king.health):toBe(180)
end)

test("he leaves his crown, and takes his bar with him", function()
  local king, player = fight.start(8)
  king:damage(180, player)
  world.tick(30)
  local crown = world.near({ 0, 0, 0 }, 6, { type = "item/crown" })[1]
  player.x, player.z = crown.x, crown.z
  world.tick(5)
  expect(player:count("crown")):toBe(1)
  expect(fight.effects()):toContain("sound barrow:fanfare")
  for _, item in ipairs(world.hud()) do
    expect(item.key).never:toBe("barrow:king")
  end
end)
