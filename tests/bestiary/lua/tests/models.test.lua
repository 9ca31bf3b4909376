test("the quadruped trots, diagonal pairs together", function()
  local pose = world.spawn("beast"):pose({ time = 1, r = 0.5, yRot = 90, xRot = -45 })
  local swing = 1.4 * 0.5 * math.cos(0.6662)
  expect({ pose.leg0.xRot, pose.leg1.xRot, pose.leg2.xRot, pose.leg3.xRot }):toBeCloseTo({
    swing,
    -swing,
    -swing,
    swing,
  })
  expect({ pose.head.yRot, pose.head.xRot, pose.body.xRot }):toBeCloseTo({ math.pi / 2, -math.pi / 4, math.pi / 2 })
end)

test("the humanoid's arms swing against the leg on their side", function()
  local pose = world.spawn("biped"):pose({ time = 0, r = 1, yRot = 30 })
  expect({ pose.right_leg.xRot, pose.right_arm.xRot }):toBeCloseTo({ 1.4, -1 })
  expect({ pose.left_leg.xRot, pose.left_arm.xRot }):toBeCloseTo({ -1.4, 1 })
  expect(pose.hat):toEqual(pose.head)
end)

test("the humanoid is two blocks tall, under its hat", function()
  local bounds = world.spawn("biped"):bounds()
  expect(bounds.min):toBeCloseTo({ x = -0.5, y = 0, z = -4.5 / 16 })
  expect(bounds.max.y):toBeCloseTo(32.5 / 16)
end)

test("a rider sits with its legs out and apart", function()
  local pose = world.spawn("biped"):pose({ riding = true, r = 1 })
  expect({ pose.left_leg.xRot, pose.right_leg.xRot }):toBeCloseTo({ -1.4, -1.4 })
  expect(pose.left_leg.yRot):toBeLessThan(0)
end)

test("a swing raises the right arm, and ends where it began", function()
  local biped = world.spawn("biped")
  expect(biped:pose({ attackTime = 0.25 }).right_arm.xRot):toBeLessThan(-1.5)
  expect(biped:pose({ attackTime = 1 })):toBeCloseTo(biped:pose({ attackTime = 0 }))
end)
