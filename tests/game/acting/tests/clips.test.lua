test("a clip adds to the pose, or takes its place", function()
  local added, replaced = world.spawn("walker"), world.spawn("walker")
  added:play("swing")
  replaced:play("swing", { override = true })
  world.tick(10)
  expect(added:pose().arm.xRot):toBeCloseTo(1.25)
  expect(replaced:pose().arm.xRot):toBeCloseTo(1)
end)

test("it fades in and out", function()
  local walker = world.spawn("walker")
  for _ = 1, 5 do
    walker:play("rise", { fade = 0.5 })
    world.tick(1)
  end
  expect(walker:pose().body.y):toBeCloseTo(16)
  world.tick(20)
  walker:stop("rise", 0.2)
  world.tick(1)
  expect({ walker:pose().body.y, walker:isPlaying("rise") }):toEqual({ 12, false })
  world.tick(3)
  expect(walker:pose().body.y):toBe(24)
end)

test("a cue comes on time through a reload, and in each loop", function()
  local walker = world.spawn("walker")
  walker:play("swing", { loop = true, speed = 2 })
  world.tick(3)
  pack.replace("scripts/cast.lua", "{ 2, 0, 0 }", "{ 3, 0, 0 }")
  pack.reload()
  world.tick(1)
  expect(walker.data.cues):toBeNil()
  world.tick(1)
  expect(walker.data.cues):toBe(1)
  world.tick(20)
  expect(walker.data):toEqual({ cues = 3 })
end)

test("the dead land no blow", function()
  local walker = world.spawn("walker")
  walker:play("swing")
  world.tick(5)
  walker:damage(99)
  world.tick(10)
  expect(walker.data):toEqual({})
end)

test("effects are listed once, with their places", function()
  local walker = world.spawn("walker", { x = 3 })
  world.particles("dust", walker)
  world.tick(5)
  world.sound("ring", { 1, 2, 3 }, { pitch = 2 })
  expect(world.effects()):toEqual({
    { kind = "particles", id = "acting:dust", count = 7, x = 3, y = 0.5, z = 0 },
    { kind = "sound", id = "acting:ring", volume = 1, pitch = 2, x = 1, y = 2, z = 3 },
  })
  expect(world.effects()):toEqual({})
end)

test("mistakes are named", function()
  local walker = world.spawn("walker")
  for words, mistake in pairs({
    ["no clip `swign`"] = function()
      walker:play("swign")
    end,
    ["no locator or part `hnad`"] = function()
      walker:locate("hnad")
    end,
    ["unknown seat `sadle`"] = function()
      world.spawn("pet"):mount(walker, "sadle")
    end,
    ["too far to reach"] = function()
      world.launch("bolt", { from = walker, at = { 1e20, 5, 0 } })
    end,
    ["no field `10`"] = function()
      walker[10] = 3
    end,
    ["field must be a string"] = function()
      world.spawn("walker", { 1, 2, 3 })
    end,
    ["has no `seats`"] = function()
      walker:mount(world.spawn("pet"))
    end,
    ["has no `projectile`"] = function()
      world.launch("pet", { from = walker, velocity = { 0, 1, 0 } })
    end,
    ["only for the players"] = function()
      walker:interact(walker)
    end,
    ["did you mean `forward`"] = function()
      world.addPlayer().input.forwrd = 1
    end,
    ["unknown item or block"] = function()
      world.addPlayer().held = "bnoe"
    end,
  }) do
    expect(mistake):toThrow(words)
  end
end)

test("`loop = false` outranks a clip's hold", function()
  local held, freed = world.spawn("walker"), world.spawn("walker")
  held:play("crouch")
  freed:play("crouch", { loop = false })
  world.tick(10)
  expect({ held:pose().body.y, freed:pose().body.y }):toEqual({ 28, 24 })
end)
