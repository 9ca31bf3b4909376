local Fade, Spring = require("std:fade"), require("std:spring")
local ease, gait, ik, look = require("std:ease"), require("std:gait"), require("std:ik"), require("std:look")

local function part(y)
  return { x = 0, y = y or 0, z = 0, xRot = 0, yRot = 0, zRot = 0 }
end

---A point turned as a part turns it.
local function turned(by, x, y, z)
  local sin, cos = math.sin, math.cos
  y, z = y * cos(by.xRot) - z * sin(by.xRot), y * sin(by.xRot) + z * cos(by.xRot)
  x, z = x * cos(by.yRot) + z * sin(by.yRot), z * cos(by.yRot) - x * sin(by.yRot)
  return x * cos(by.zRot) - y * sin(by.zRot), x * sin(by.zRot) + y * cos(by.zRot), z
end

describe("gait", function()
  test("adds to the pose", function()
    local left, right = part(), part()
    left.xRot = 1
    gait.biped(left, right, 0, 0.5, 1)
    expect({ left.xRot, right.xRot }):toBeCloseTo({ 0.5, 0.5 })
  end)

  test("a swing is a cosine, however far the mob has walked", function()
    for step = -1000, 1000 do
      local time = step * math.abs(step) * 0.0137
      expect(gait.swing(time, 1)):toBeCloseTo(math.cos(time * 0.6662), 1e-10)
    end
  end)

  test("each of a crawler's legs lags the one before it", function()
    local left, right = { part(), part(), part() }, { part(), part(), part() }
    gait.crawl(left, right, 2, 1, 1, 0.2)
    for i, leg in ipairs(left) do
      local phase = (i - 1) * 0.2
      expect({ leg.yRot, leg.zRot }):toBeCloseTo({ -gait.swing(2, 1, phase), -gait.lift(2, 1, phase) }, 1e-9)
    end
  end)

  test("a wave moves only the field that it names", function()
    for field in pairs(part()) do
      local moved, wanted = part(), part()
      gait.wave({ moved }, field, math.pi / 2, 2)
      wanted[field] = 2
      expect(moved):toBeCloseTo(wanted)
    end
  end)

  test("a foot is lifted only while it moves forward", function()
    for time = 0.25, 10, 0.5 do
      local isAdvancing = gait.swing(time + 1e-4, 1, 0.3) < gait.swing(time, 1, 0.3)
      expect(gait.lift(time, 1, 0.3) > 0):toBe(isAdvancing)
    end
  end)

  test("a crawler's legs rise on the way forward, on both sides", function()
    local function tips(time)
      local left, right = part(), part()
      gait.crawl({ left }, { right }, time, 1)
      return { { turned(left, 1, 0, 0) }, { turned(right, -1, 0, 0) } }
    end
    for time = 0.25, 10, 0.5 do
      for side, tip in ipairs(tips(time)) do
        expect(tip[2] < 0):toBe(tips(time + 1e-4)[side][3] < tip[3])
      end
    end
  end)

  test("a wave reaches each part later", function()
    local chain = { part(), part(), part() }
    gait.wave(chain, "y", math.pi / 2, 2, 0.25)
    expect({ chain[1].y, chain[2].y, chain[3].y }):toBeCloseTo({ 2, 0, -2 })
  end)

  test("sinking keeps a straight leg on the ground", function()
    expect(gait.sink(10, math.pi / 3)):toBeCloseTo(5)
  end)
end)

describe("look", function()
  test("points a part's front at a place", function()
    local eye = part(1)
    look.at(eye, 2, 4, 6)
    expect({ turned(eye, 0, 0, -7) }):toBeCloseTo({ 2, 3, 6 })
  end)

  test("shares a gaze along a neck", function()
    local neck = { part(), part() }
    look.along(neck, 90, 0)
    expect({ neck[1].yRot, neck[2].yRot }):toBeCloseTo({ math.pi / 4, math.pi / 4 })
  end)

  test("turns a head the short way round, as far as it goes", function()
    local entity = { x = 0, y = 0, z = 0, yaw = 350 }
    look.toward(entity, -1, -1, math.sqrt(3))
    expect({ entity.headYaw, entity.headPitch }):toBeCloseTo({ 40, 26.565 })
    look.toward(entity, 5, 0, -5)
    expect(entity.headYaw):toBe(-70)
  end)
end)

describe("ik", function()
  local function tip(x, y, z, bend)
    local hip, knee = part(), part(6)
    ik.reach(hip, knee, 4, x, y, z, bend)
    local _, down, back = turned(knee, 0, 4, 0)
    return { turned(hip, 0, 6 + down, back) }, select(3, turned(hip, 0, 6, 0))
  end

  test("reaches any place within reach, bent either way", function()
    for _ = 1, 100 do
      local x, y, z = math.random(-4, 4), math.random(-5, 5), math.random(3, 6) * (math.random(0, 1) * 2 - 1)
      expect((tip(x, y, z, 1))):toBeCloseTo({ x, y, z })
      expect((tip(x, y, z, -1))):toBeCloseTo({ x, y, z })
    end
  end)

  test("points the knee forward by default", function()
    expect((select(2, tip(0, 8, 0)))):toBeLessThan(0)
  end)

  test("comes as near as it can to the rest", function()
    expect((tip(0, 30, 40))):toBeCloseTo({ 0, 6, 8 })
    expect((tip(0, 1, 0))):toBeCloseTo({ 0, 2, 0 })
    local atHip = tip(0, 0, 0)
    expect(math.sqrt(atHip[2] ^ 2 + atHip[3] ^ 2)):toBeCloseTo(2)
  end)
end)

describe("spring", function()
  local function after(damping, seconds, steps)
    local spring, entity, highest = Spring.new("s", 2, damping), { anim = {} }, 0
    spring:advance(entity, 0, 0)
    for _ = 1, steps do
      spring:advance(entity, 1, seconds / steps)
      highest = math.max(highest, spring:value(entity))
    end
    return spring:value(entity), highest
  end

  test("does not depend on the frame rate", function()
    expect((after(0.3, 0.4, 1))):toBeCloseTo(after(0.3, 0.4, 200), 1e-9)
    expect((after(0.3, 1000, 1))):toBeCloseTo(1)
  end)

  test("steps of different lengths add up", function()
    local spring, entity = Spring.new("s", 2, 0.3), { anim = {} }
    spring:advance(entity, 0, 0)
    for _, dt in ipairs({ 0.1, 0.25, 0, 0.05 }) do
      spring:advance(entity, 1, dt)
    end
    expect(spring:value(entity)):toBeCloseTo((after(0.3, 0.4, 1)), 1e-9)
  end)

  test("overshoots unless it is fully damped", function()
    expect((select(2, after(0, 1, 100)))):toBeCloseTo(2)
    expect((select(2, after(1, 2, 100)))):toBeCloseTo(1, 1e-6)
  end)

  test("starts on its target, and moves when kicked", function()
    local spring, entity = Spring.new("s"), { anim = {} }
    spring:advance(entity, 5, 0.1)
    expect(spring:value(entity)):toBe(5)
    spring:kick(entity, 10)
    spring:advance(entity, 5, 0.001)
    expect(spring:value(entity)):toBeCloseTo(5.01, 1e-4)
  end)

  test("refuses what it cannot do", function()
    expect(function()
      Spring.new(2, 0.3)
    end):toThrow("needs a name")
    expect(function()
      Spring.new("s", 0)
    end):toThrow("above 0")
  end)
end)

test("a fade starts at its goal, and turns back from where it is", function()
  local fade, entity, seen = Fade.new("f", 1), { anim = {} }, {}
  for i, step in ipairs({ { true, 0 }, { false, 0.5 }, { true, 0.25 }, { true, 9 } }) do
    fade:advance(entity, step[1], step[2])
    seen[i] = fade:value(entity)
  end
  expect(seen):toBeCloseTo({ 1, 0.5, 0.844, 1 })
  expect(function()
    Fade.new("f", 0)
  end):toThrow("above 0")
end)

test("each curve runs from 0 to 1, and holds outside", function()
  local halfway = { linear = 0.5, smooth = 0.5, cubicIn = 0.125, cubicOut = 0.875, back = 1.0875, elastic = 1.0156 }
  for name, middle in pairs(halfway) do
    local curve = ease[name]
    expect({ curve(-1), curve(0), curve(0.5), curve(1), curve(2) }):toBeCloseTo({ 0, 0, middle, 1, 1 })
  end
  expect(ease.lerp(2, 4, 0.25)):toBe(2.5)
  expect({ ease.pulse(0, 10, 2), ease.pulse(7, 10, 2), ease.pulse(19, 10, 2) }):toBeCloseTo({ 0, 0, 1 })
end)

test("nothing allocates once it is running", function()
  local spring, fade, entity = Spring.new("s"), Fade.new("f"), { anim = {} }
  local a, b = part(), part(4)
  local chain = { a, b }
  local function frame(time)
    gait.quadruped(a, b, a, b, time, 1)
    gait.arms(a, b, time, 1)
    gait.crawl(chain, chain, time, 1)
    gait.wave(chain, "x", time, 1)
    look.along(chain, time, 0)
    look.at(a, 1, 2, 3)
    ik.reach(a, b, 4, 1, 2, 3)
    spring:advance(entity, time, 0.01)
    fade:advance(entity, true, 0.01)
  end
  frame(0)
  local before = collectgarbage("count")
  for time = 1, 500 do
    frame(time)
  end
  expect(collectgarbage("count") - before):toBeLessThan(1)
end)
