for _, pairCount in ipairs({ 1, 100 }) do
  describe(pairCount .. " kept data tables", function()
    local function spawnPairs(period)
      local stones = {}
      for index = 1, pairCount do
        stones[index] = world.spawn("stone", { x = 2 * index })
        world.spawn("keeper", { x = 2 * index, data = { period = period } })
      end
      return stones
    end

    test("keep their writes", function()
      local stones = spawnPairs(1)
      world.tick(5)
      for _, stone in ipairs(stones) do
        expect(stone.data):toEqual({ n = 4, bag = { n = 4 } })
      end
    end)

    test("keep a write that comes after a long rest", function()
      local stones = spawnPairs(60)
      world.tick(130)
      for _, stone in ipairs(stones) do
        expect(stone.data):toEqual({ n = 2, bag = { n = 2 } })
      end
    end)

    test("see what others write", function()
      local stones = spawnPairs(10)
      world.tick(5)
      world.command("data @e[type=demo:stone] n 100")
      world.tick(10)
      expect(stones[pairCount].data.n):toBe(101)
    end)
  end)
end

test("a test's kept table is live in both directions", function()
  local counter = world.spawn("counter")
  local data = counter.data
  world.tick(2)
  data.n = data.n * 10
  world.tick(1)
  expect({ data.n, counter.data.n }):toEqual({ 21, 21 })
end)

test("an id cannot be written, even by rawset", function()
  local first, second = world.spawn("stone"), world.spawn("stone")
  expect(function()
    first.id = second.id
  end):toThrow("can only be read")
  rawset(first, "id", second.id)
  first:damage(1)
  expect({ first.health, second.health }):toEqual({ 19, 20 })
end)

test("a tick gets the reply of a pack's command", function()
  local direct = world.spawn("asker", { data = { ask = "echo hi" } })
  local nested = world.spawn("asker", { data = { ask = "again" } })
  world.tick(1)
  expect({ direct.data.reply, nested.data.reply }):toEqual({ "echo hi", "echo twice" })
end)

test("a command sees what each of a crowd has just written", function()
  local askers = {}
  for index = 1, 100 do
    askers[index] = world.spawn("asker")
    askers[index].data.ask = "data " .. askers[index].id .. " sent"
  end
  world.tick(3)
  for _, asker in ipairs(askers) do
    expect(asker.data.reply):toBe(asker.id .. " demo:asker: 2")
  end
end)

test("entities that are keys come in the order of their ids", function()
  local set, ids, byPairs, byNext = {}, {}, {}, {}
  for index = 1, 50 do
    local stone = world.spawn("stone")
    set[stone], ids[index] = true, stone.id
  end
  for stone in pairs(set) do
    table.insert(byPairs, stone.id)
  end
  for stone in next, set do
    table.insert(byNext, stone.id)
    set[stone] = nil
  end
  expect({ byPairs, byNext, next(set) }):toEqual({ ids, ids })
end)

test("a name that is too long shows that it was cut", function()
  local name = world.spawn("stone", { name = ("x"):rep(300) }).name
  expect({ #name, name:sub(-3) }):toEqual({ 256, "…" })
end)
