test("the first blow shears it, and the fleece grows back", function()
  local llama = world.spawn("pomplama")
  local function width()
    llama.yaw = 0
    return llama:bounds({ bob = 0, yRot = 0 }).size.z
  end
  local woolly = width()
  llama:damage(3)
  expect(llama.health):toBe(10)
  expect(width()):toBeLessThan(woolly - 0.2)
  llama:damage(3)
  expect(llama.health):toBe(7)
  world.tick(600)
  expect(width()):toBeGreaterThan(woolly - 0.1)
end)
