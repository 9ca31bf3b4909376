-- An item, and the bush that it is picked from. A timer grows the berries back.
local REGROW_TICKS = 200
local INKS = { r = "#d6336c", d = "#96204f", w = "#ffb3cf", g = "#5da040", l = "#8fc452", s = "#6b4a3a" }

Textures.paint("item/berries", function(p)
  p:stamp({
    "......s..lll..",
    "..lll.s.llggg.",
    ".lgggsssgggg..",
    "..gg.s.s.gg...",
    "....s...s.....",
    "..rrr...rrr...",
    ".rwrrr.rwrrr..",
    ".rrrrd.rrrrd..",
    ".rrrdrrrdrdd..",
    "..ddrwrrrdd...",
    "....rrrrd.....",
    "....rrrdd.....",
    ".....ddd......",
  }, INKS)
end)
Items.define("berries", { texture = "item/berries" })

---@param p Brush
local function paintLeaves(p)
  p:fill("#3f8440"):noise("#2f6b3c"):spots("#6fb04a", { size = 2, spacing = 4 })
end

Textures.paint("block/bare_bush", paintLeaves)
Textures.paint("block/bush", function(p)
  paintLeaves(p)
  for _, at in ipairs({ { 2, 7 }, { 6, 2 }, { 7, 9 }, { 11, 6 }, { 3, 12 }, { 12, 11 }, { 10, 2 } }) do
    p:stamp("wrr\nrrd\nrdd", INKS, { x = at[1], y = at[2] })
  end
end)

Sounds.define("pluck", { wave = "sine", frequency = { 420, 900 }, length = 0.12, noise = 0.1, volume = 0.5 })

Blocks.define("bare_bush", { model = "bush", textures = { leaves = "block/bare_bush" } })
Blocks.define("bush", {
  model = "bush",
  textures = { leaves = "block/bush" },
  on = {
    blockUse = function(_, event)
      local x, y, z = event.x, event.y, event.z
      if not event.player:give("berries", 3) then
        world.drop("berries", x + 0.5, y + 1, z + 0.5, 3)
      end
      world.setBlock(x, y, z, "bare_bush")
      world.after(REGROW_TICKS, "barrow:ripen", { x, y, z })
      world.sound("pluck", event.player)
      Hud.text("hint", "Hold the berries, and right-click the brambuck to feed it", { ticks = 160 })
    end,
  },
})

Events.on("barrow:ripen", function(event)
  local x, y, z = unpack(event.data)
  -- Someone may have built there meanwhile.
  if world.getBlock(x, y, z) == "barrow:bare_bush" then
    world.setBlock(x, y, z, "bush")
  end
end)
