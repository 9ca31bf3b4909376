local goals = require("std:goals")

---Spawns a mob whose type has these goals, given as Lua source.
---@param list string
---@param fields? table
---@return Entity
local function mobWith(list, fields)
  pack.write(
    "scripts/mob.lua",
    ([[
    local goals = require("std:goals")
    Blocks.define("wall", {})
    Blocks.define("water", { fluid = true })
    Items.define("carrot", { block = "wall" })
    Items.define("stick", { block = "wall" })
    Clips.define("bite", { length = 0.5 })
    Entities.define("prey", { width = 0.5, height = 0.5, tags = { "tasty" } })
    Entities.define("mob", {
      width = 0.6, height = 1, speed = 0.2, seats = { "body" },
      state = "calm", states = { calm = {}, angry = {} }, goals = { %s },
    })
    EntityRenderDispatcher.register("mob", MobRenderer.new(require("std:quadruped").new(6)))
  ]]):format(list)
  )
  pack.reload()
  return world.spawn("mob", fields)
end

---@param z integer
---@param height integer
local function wallAt(z, height)
  for x = -3, 3 do
    for y = 0, height - 1 do
      world.setBlock(x, y, z, "wall")
    end
  end
end

describe("every goal", function()
  test("holds only in its state, and while its condition does", function()
    local mob = mobWith([[goals.wander({ state = "angry" }), goals.lookAt({ when = function(e) return e.young end })]])
    world.addPlayer({ z = 3 })
    world.tick()
    expect(mob.goal):toBeNil()
    mob.young = true
    world.tick()
    expect(mob.goal):toBe("lookAt")
    mob:setState("angry")
    world.tickUntil(function()
      return mob.x ~= 0
    end, 200)
    expect(mob.goal):toBe("wander")
  end)

  for message, make in pairs({
    ["`goals.flee` has no option `rang`; it has name, range, sight"] = { goals.flee, { rang = 1 } },
    ["the `reach` of `goals.attack` must be a number of 0 or more"] = { goals.attack, { reach = -1 } },
    ["the `item` of `goals.tempt` must be an id or a list of ids"] = { goals.tempt, { item = { 1 } } },
    ["`goals.tempt` needs an `item`"] = { goals.tempt },
    ["`goals.follow` takes a table of options, and got a string"] = { goals.follow, "player" },
    ["takes a `target`, or a `type` and a `tag`, but not both"] = { goals.lookAt, { target = print, type = "a" } },
    ["takes a `damage` or a `strike`, but not both"] = { goals.attack, { strike = print, damage = 1 } },
  }) do
    test("says " .. message, function()
      expect(function()
        make[1](make[2])
      end):toThrow(message)
    end)
  end
end)

describe("a target", function()
  test("is the nearest player in range, and is let go further out", function()
    local mob = mobWith("goals.lookAt({ range = 4 })")
    local near = world.addPlayer({ x = 5 })
    world.addPlayer({ x = -7 })
    for _, step in ipairs({ { 5 }, { 3, "lookAt" }, { 5, "lookAt" }, { 6.5 } }) do
      near.x = step[1]
      world.tick(5)
      expect(mob.goal):toBe(step[2])
    end
    expect(mob.yaw):toBeCloseTo(-90, 1)
  end)

  test("may be found by type or by tag", function()
    local mob = mobWith([[goals.lookAt({ name = "kin", type = "mob" }), goals.lookAt({ tag = "tasty" })]])
    world.spawn("prey", { x = -3 })
    world.tick(10)
    expect({ mob.goal, mob.yaw }):toEqual({ "lookAt", 90 })
    world.spawn("mob", { x = 3 })
    world.tick(15)
    expect({ mob.goal, mob.yaw }):toEqual({ "kin", -90 })
  end)

  test("may be chosen by a function, at any distance, until it dies", function()
    local mob = mobWith("goals.follow({ target = function(e) return world.entity(e.data.friend) end })")
    local friend = world.spawn("prey", { z = 40 })
    mob.data.friend = friend.id
    world.tick(10)
    expect(mob.z):toBeGreaterThan(1)
    friend:damage(20)
    world.tick()
    expect({ mob.goal or false, mob.onPath }):toEqual({ false, false })
  end)

  test("must be seen, with `sight`", function()
    local mob, player = mobWith("goals.lookAt({ sight = true })"), world.addPlayer({ z = 4 })
    wallAt(2, 3)
    world.tick()
    expect(mob.goal):toBeNil()
    player.z = -4
    world.tick()
    expect(mob.goal):toBe("lookAt")
  end)
end)

test("follow goes round a wall, rests nearby, and sets off again", function()
  local mob, player = mobWith("goals.follow()"), world.addPlayer({ z = 8 })
  wallAt(4, 2)
  world.tick(100)
  expect(mob:distanceTo(player)):toBeCloseTo(1.7, 0.3)
  player.x, player.z = mob.x, mob.z + 3
  world.tick()
  expect(mob.goal):toBeNil()
  player.z = mob.z + 4
  world.tick()
  expect(mob.goal):toBe("follow")
end)

test("flee gets away, even with its back to a wall", function()
  local mob, player = mobWith("goals.flee()"), world.addPlayer({ x = 0.2, z = -2 })
  wallAt(1, 2)
  world.tick(100)
  expect(mob:distanceTo(player)):toBeGreaterThan(9)
  expect(mob.goal):toBeNil()
end)

describe("attack", function()
  test("closes in, and strikes once in each cooldown", function()
    local mob = mobWith([[goals.attack({ damage = 3, cooldown = 30, clip = "bite" })]])
    local player = world.addPlayer({ z = 6 })
    world.tickUntil(function()
      return player.health == 17
    end, 40)
    expect(mob:isPlaying("bite")):toBe(true)
    world.restart()
    expect(world.tickUntil(function()
      return player.health < 17
    end)):toBe(30)
  end)

  test("may give way between its strikes", function()
    local mob = mobWith("goals.attack({ yields = true }), goals.flee()")
    local player = world.addPlayer({ z = 1 })
    world.tick(15)
    expect({ player.health, mob.goal }):toEqual({ 18, "flee" })
    world.tick(6)
    expect(mob.goal):toBe("attack")
  end)

  test("does not strike through a wall", function()
    local mob = mobWith("goals.attack({ reach = 8, strike = function(e, target) e.data.struck = target.id end })")
    local player = world.addPlayer({ z = 5 })
    wallAt(2, 3)
    world.tickUntil(function()
      return mob.data.struck == player.id
    end, 60)
    expect(math.abs(mob.x)):toBeGreaterThan(3)
    expect(player.health):toBe(20)
  end)
end)

test("tempt comes only for what it likes, and waits", function()
  local mob = mobWith([[goals.tempt({ item = { "carrot", "libraries:wall" } })]])
  local player = world.addPlayer({ z = 6, held = "stick" })
  world.tick(10)
  expect(mob.z):toBe(0)
  for _, held in ipairs({ "carrot", "wall" }) do
    player.held = held
    world.tick(30)
    expect(mob.goal):toBe("tempt")
    expect(mob:distanceTo(player)):toBeCloseTo(1.7, 0.3)
  end
end)

describe("steer", function()
  local mob, player

  beforeEach(function()
    mob, player = mobWith("goals.steer({ speed = 0.3 })"), world.addPlayer()
    player:mount(mob)
  end)

  test("goes the way that its rider looks, and sidesteps to the right", function()
    player.yaw = 90
    world.tick(10)
    player.input.forward = 1
    world.tick(10)
    expect({ mob.x, mob.z }):toBeCloseTo({ -3, 0 }, 0.05)
    player.input = { strafe = 1 }
    world.tick(10)
    expect({ mob.x, mob.z }):toBeCloseTo({ -3, -3 }, 0.05)
  end)

  test("hops up a step, and jumps when asked", function()
    wallAt(3, 1)
    player.input.forward = 1
    world.tick(30)
    expect({ mob.z > 5, mob.y }):toEqual({ true, 0 })
    player.input = { jump = true }
    world.tick(5)
    expect(mob.y):toBeGreaterThan(1)
  end)

  test("takes no orders from a mob", function()
    player:dismount()
    world.spawn("prey"):mount(mob)
    world.tick()
    expect(mob.goal):toBeNil()
  end)
end)

describe("on rough ground", function()
  local function fill(block, x0, x1, z0, z1, height)
    for x = x0, x1 do
      for z = z0, z1 do
        for y = 0, height - 1 do
          world.setBlock(x, y, z, block)
        end
      end
    end
  end

  test("a nearer target that is hidden does not blind it to another", function()
    local mob = mobWith([[goals.lookAt({ type = "prey", sight = true, range = 9 })]])
    wallAt(2, 3)
    world.spawn("prey", { z = 3.5 })
    world.tick(10)
    expect(mob.goal):toBeNil()
    world.spawn("prey", { z = -6.5 })
    world.tick(10)
    expect(mob.goal):toBe("lookAt")
  end)

  test("one that flees veers along a cliff", function()
    local mob = mobWith("goals.flee()", { x = 0.5, y = 6, z = 0.5 })
    fill("wall", -12, 12, -3, 0, 6)
    local player = world.addPlayer({ x = 0.5, y = 6, z = -2 })
    world.tick(100)
    expect(mob:distanceTo(player)):toBeGreaterThan(6)
    expect(mob.y):toBe(6)
  end)

  test("a mount climbs out of deep water", function()
    local mob = mobWith("goals.steer()", { x = 0.5, y = 1, z = 0.5 })
    fill("water", -2, 2, -2, 3, 3)
    fill("wall", -2, 2, 4, 40, 3)
    local player = world.addPlayer()
    player:mount(mob)
    player.input.forward = 1
    world.tick(80)
    expect(mob.z):toBeGreaterThan(6)
  end)
end)
