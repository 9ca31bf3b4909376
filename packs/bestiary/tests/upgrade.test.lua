test("a mood from a version 1 save runs its course", function()
  local pomplama = world.spawn("pomplama", { data = { regrow = 30 } })
  local snapcoffer = world.spawn("snapcoffer", { x = 20, data = { awake = true } })
  local cotsnail = world.spawn("cotsnail", { x = 40, data = { indoors = 0 } })
  expect({ pomplama.state, snapcoffer.state, cotsnail.state }):toEqual({ "shorn", "hunting", "roaming" })
  expect(world.tickUntil(function()
    return pomplama.state == "woolly"
  end)):toBe(30)
end)
