local loop = {}
loop.self = loop
local function boom()
  error("boom")
end

-- A matcher, whether it holds, the value, and its arguments.
local cases = {
  { "toBe", true, 1, 1 },
  { "toBe", false, 1, "1" },
  { "toBe", false, {}, {} },
  { "toBe", false, 0 / 0, 0 / 0 },
  { "toEqual", true, { 1, { a = 2 } }, { 1, { a = 2 } } },
  { "toEqual", true, loop, { self = loop } },
  { "toEqual", false, { 1, 2 }, { 1 } },
  { "toEqual", false, { a = false }, {} },
  { "toBeCloseTo", true, 1.004, 1 },
  { "toBeCloseTo", true, math.huge, math.huge },
  { "toBeCloseTo", true, 1.4, 1, 0.5 },
  { "toBeCloseTo", true, { x = 0.001 }, { x = 0 } },
  { "toBeCloseTo", false, 1.006, 1 },
  { "toBeCloseTo", false, 0 / 0, 0 },
  { "toBeGreaterThan", true, 2, 1 },
  { "toBeGreaterThan", false, 1, 1 },
  { "toBeLessThan", true, 1, 2 },
  { "toBeLessThan", false, 1, 1 },
  { "toBeNil", true },
  { "toBeNil", false, false },
  { "toContain", true, "a.b", "." },
  { "toContain", true, { 1, { 2 } }, { 2 } },
  { "toContain", false, "ab", "." },
  { "toContain", false, { a = 1 }, "a" },
  { "toThrow", true, boom },
  { "toThrow", true, boom, "oom" },
  { "toThrow", false, boom, "bang" },
  { "toThrow", false, function() end },
}

for index, case in ipairs(cases) do
  local matcher, holds = case[1], case[2]
  test(matcher .. (holds and " holds" or " fails") .. " in case " .. index, function()
    local plain, negated = expect(case[3]), expect(case[3]).never
    local passed, message = pcall(plain[matcher], plain, case[4], case[5])
    local negationPassed, negatedMessage = pcall(negated[matcher], negated, case[4], case[5])
    assert(passed == holds and negationPassed ~= holds)
    assert((message or negatedMessage):find("expected: .*actual: "))
  end)
end

test("a value of the wrong type fails even under never", function()
  for _, matcher in ipairs({ "toBeCloseTo", "toBeGreaterThan", "toBeLessThan", "toContain", "toThrow" }) do
    local negated = expect(nil).never
    assert(not pcall(negated[matcher], negated, 1), matcher)
  end
end)

test("two entities are never equal", function()
  local a, b = world.spawn("post"), world.spawn("post")
  expect({ a }):toEqual({ a })
  expect(world.near(a, 1)):toContain(b)
  expect(a).never:toEqual(b)
end)

describe("hooks", function()
  local order = {}
  local function note(word)
    return function()
      order[#order + 1] = word
    end
  end
  beforeEach(note("outer"))
  afterEach(function()
    expect(order):toEqual({ "outer", "inner", "late", "test", "after" })
  end)

  describe("in a group", function()
    beforeEach(note("inner"))
    afterEach(note("after"))
    test("run from the outside in, then back out", note("test"))
    beforeEach(note("late"))
  end)

  describe.skip("in a skipped group", function()
    test("do not run", boom)
  end)
end)
