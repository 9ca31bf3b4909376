local king

---@param state string
local function await(state)
  world.tickUntil(function()
    return king.state == state
  end)
end

---@return integer shards In the air just after his next slam.
local function slam()
  await("slam")
  world.tick(18)
  return #world.near(king, 16, { type = "shard" })
end

beforeEach(function()
  king = world.spawn("barrow:king")
  king:emit("barrow:gong", { player = world.addPlayer({ z = 3 }).id })
end)

test("his slam scatters ice only once he has roared", function()
  expect(slam()):toBe(0)
  king:damage(120)
  await("roar")
  expect(slam()):toBeGreaterThan(5)
end)

test("a frozen king leaves rime as well as his crown", function()
  king:damage(120)
  await("roar")
  await("chase")
  expect(king.data.frozen):toBe(true)
  king:damage(60)
  expect(#world.near(king, 4, { type = "item/rime" })):toBe(1)
  expect(#world.near(king, 4, { type = "barrow:item/crown" })):toBe(1)
end)

test("he thaws in his sleep", function()
  king:damage(120)
  await("roar")
  await("chase")
  expect(king.data.frozen):toBe(true)
  king:setState("asleep")
  expect(king.data.frozen):toBe(false)
end)
