-- Lays out the adventure behind the player's start. Only the window raises `host:newWorld`, and only for a world that
-- it has just made, so saves and tests are left alone.

-- Each column's x and z, and its blocks from the ground up. The gaps are wide enough for the king.
local TALL, SHORT = { "stone", "runestone", "stone", "capstone" }, { "stone", "runestone", "capstone" }
local COLUMNS = {
  { -2, -15, TALL },
  { 2, -15, TALL },
  { -5, -12, SHORT },
  { 5, -12, SHORT },
  { -5, -8, SHORT },
  { 5, -8, SHORT },
  { 2, -5, { "stone", "gong" } },
  { -3, -4, { "bush" } },
  { -5, -5, { "bush" } },
}

local function layOut()
  for _, column in ipairs(COLUMNS) do
    for height, block in ipairs(column[3]) do
      world.setBlock(column[1], height - 1, column[2], block)
    end
  end
  world.spawn("king", { x = 0.5, z = -11.5 })
  world.spawn("brambuck", { x = -2, z = -5.5, yaw = -20 })
  world.after(100, "barrow:invite")
end

Events.on("host:newWorld", function(event)
  -- When someone plays their own packs this one is only a dependency, which is not listed, and keeps out of their way.
  for _, id in ipairs(event.data.packs) do
    if id == "barrow" then
      layOut()
    end
  end
end)

Events.on("barrow:invite", function()
  Hud.text(
    "hint",
    "Something snores behind you. Right-click the gong, or pick berries for the brambuck",
    { ticks = 400 }
  )
end)
