local function wall(x, z0, z1, height)
  for z = z0, z1 do
    for y = 0, height - 1 do
      world.setBlock(x, y, z, "wall")
    end
  end
end

local function spawn(kind, x, z)
  return world.spawn(kind, { x = x or 0.5, z = z or 0.5 })
end

local function ends(mob)
  return world.tickUntil(function()
    return mob.data.arrived or mob.data.stuck
  end)
end

test("a path goes round a wall, and arrives once", function()
  wall(3, -3, 3, 2)
  local walker = spawn("walker")
  walker:pathTo(6.5, 0, 0.5)
  ends(walker)
  world.tick(20)
  expect(walker.data):toEqual({ arrived = 1 })
  expect(walker:distanceTo({ 6.5, 0, 0.5 })):toBeLessThan(0.3)
  expect(walker.onPath):toBe(false)
end)

test("what floats goes over", function()
  wall(3, -30, 30, 3)
  local floater = spawn("floater")
  floater:pathTo(6.5, 1, 0.5)
  expect(ends(floater)):toBeLessThan(120)
  expect(floater.data):toEqual({ arrived = 1 })
end)

test("a wall that rises on the way is gone round", function()
  local walker = spawn("walker")
  walker:pathTo(9.5, 0, 0.5)
  world.tick(10)
  wall(6, -2, 2, 2)
  ends(walker)
  expect(walker.data):toEqual({ arrived = 1 })
end)

test("a path follows a target that moves, and is stuck on one that goes", function()
  local player, chaser, walker = world.addPlayer({ x = 5 }), spawn("chaser"), spawn("walker", -9)
  player.input.forward = 1
  world.tick(30)
  player.input.forward = 0
  world.tick(80)
  expect(player.z):toBeGreaterThan(5)
  expect(chaser:distanceTo(player)):toBeLessThan(1.5)
  expect(chaser.data.arrived):toBe(1)
  walker:pathTo(chaser)
  world.tick(2)
  chaser:remove()
  world.tick(2)
  expect(walker.data):toEqual({ stuck = 1 })
end)

test("pace multiplies speed", function()
  local slow, fast = spawn("walker"), spawn("walker", 5)
  fast.pace = 2
  slow:moveTo(0.5, 0, 50)
  fast:moveTo(5, 0, 50)
  world.tick(20)
  expect((fast.z - 0.5) / (slow.z - 0.5)):toBeCloseTo(2, 0.05)
end)

test("face turns by at most so much", function()
  local walker = spawn("walker", 0, 0)
  walker:face({ -5, 0, 0 }, 30)
  expect(walker.yaw):toBeCloseTo(30)
  walker:face({ 5, 3, 0 })
  expect(walker.yaw):toBeCloseTo(-90)
end)

test("a goal's path ends with the goal", function()
  local guard = world.spawn("guard", { data = { angry = true } })
  world.tick(20)
  expect({ guard.goal, guard.onPath }):toEqual({ "chase", true })
  guard.data.angry = false
  world.tick(10)
  local x = guard.x
  world.tick(10)
  expect({ guard.goal, guard.onPath, guard.x }):toEqual({ "rest", false, x })
end)

test("pushers part, a rooted one stays, and the rest pass through", function()
  local heap, post, ghost = {}, spawn("post"), spawn("walker")
  for i = 1, 12 do
    heap[i] = spawn("pusher")
  end
  world.tick(80)
  for _, pusher in ipairs(heap) do
    expect(#world.near(pusher, 0.9, { type = "pusher" })):toBe(0)
    expect(pusher:distanceTo(post)):toBeGreaterThan(0.9)
  end
  expect({ post.x, post.z, ghost.x, ghost.z }):toEqual({ 0.5, 0.5, 0.5, 0.5 })
end)

test("rays meet blocks, mobs and the floor, and hurt nothing", function()
  wall(3, 0, 0, 2)
  local walker = spawn("walker", -3)
  local function cast(x, y)
    return world.raycast({ from = { 0.5, 0.5, 0.5 }, direction = { x, y, 0 }, range = 9 })
  end
  expect({ cast(1, 0).block, cast(1, 0).distance }):toEqual({ "acting:wall", 2.5 })
  expect({ cast(-1, 0).entity, walker.health }):toEqual({ walker, 20 })
  expect({ cast(0, -1).distance, cast(0, 1) }):toEqual({ 0.5 })
  expect({ world.isSolid(3, 1, 0), world.isSolid(3, 2, 0), world.isSolid(0, -1, 0) }):toEqual({ true, false, true })
end)

test("a projectile spares its owner and other projectiles, and ends at its impact", function()
  local owner, victim = spawn("walker"), spawn("floater", 0.5, 6)
  world.launch("bolt", { from = { 0.5, 0.5, 3 }, velocity = { 0, 0, 0.01 } })
  local bolt = world.launch("bolt", { from = owner, velocity = { 0, 0, 2 }, owner = owner })
  expect(#world.near(owner, 4)):toBe(0)
  world.tick(4)
  expect({ owner.health, victim.health, world.data.impact }):toEqual({ 20, 17, "acting:floater" })
  expect(world.entity(bolt.id)):toBeNil()
  world.tick(6)
  expect(#world.near(owner, 99, { type = "bolt" })):toBe(0)
end)

test("a thrown one falls where it is aimed", function()
  local victim = spawn("walker", 12, 9)
  world.launch("stone", { from = { 0, 3, 0 }, at = victim, speed = 0.7 })
  world.tick(40)
  expect(victim.health):toBe(15)
end)

test("mobs spawn at their time of day, on their blocks, up to their limit", function()
  local function count(kind)
    return #world.near({ 0, 0, 0 }, 99, { type = kind })
  end
  world.command("daytime 0.9")
  world.tick(20)
  expect({ count("moth"), world.daytime() }):toEqual({ 0, 0.9 })
  world.command("wildlife on")
  world.command("daytime 0.5")
  world.tick(20)
  expect(count("moth")):toBe(0)
  world.command("daytime 1")
  world.command("daytime run")
  world.tick(120)
  expect({ count("moth"), count("mole"), world.daytime() }):toEqual({ 5, 0, 0.005 })
end)

test("a goal and its path end when a reload takes the type's goals away", function()
  local guard = world.spawn("guard", { data = { angry = true } })
  world.tick(3)
  expect(guard.goal):toBe("chase")
  pack.replace("scripts/cast.lua", "  goals = {", "  goals = nil and {")
  pack.reload()
  world.tick()
  expect({ guard.onPath, guard.goal }):toEqual({ false })
end)

test("a coordinate just under a block's edge is in the block before", function()
  world.setBlock(5, 0, 0, "wall")
  expect({ world.isSolid(4.9999999, 0, 0), world.getBlock(4.9999999, 0, 0) }):toEqual({ false })
end)

test("a death handler can save a mob, however it was killed", function()
  local struck, willed = world.spawn("phoenix"), world.spawn("phoenix")
  struck:damage(99)
  willed.health = 0
  world.tick(30)
  expect({ struck.health, willed.health }):toEqual({ 7, 7 })
  expect(world.entity(willed.id)):toBe(willed)
end)
