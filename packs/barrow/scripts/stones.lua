-- What the standing stones are built of.
local RUNE = {
  ".rrrrrr.",
  "r......r",
  "r.rrrr.r",
  "r.r..r.r",
  "r.r.rr.r",
  "r.r....r",
  "r..rrrr.",
  ".r......",
  "..rrr...",
  "...r....",
  "..rrr...",
}

---@param p Brush
---@return Brush
local function paintStone(p)
  return p:fill("#b4b0a8"):noise("#9d9a9c", { size = { 2, 5, 2 } }):spots("#c9cf94", { size = 1, spacing = 7 })
end

Textures.paint("block/stone", paintStone)
Textures.paint("block/runestone", function(p)
  paintStone(p):stamp(RUNE, { r = "#6b6d7d" }, { x = 4, y = 3 }):stamp(RUNE, { r = "#5cf2c8" }, { x = 4, y = 2 })
end)
Textures.paint("block/mossy_stone", function(p)
  paintStone(p):band("top", 6, { ragged = 3 }):fill("#6fa845"):noise("#8fc452")
end)
Textures.paint("block/moss", function(p)
  p:fill("#6fa845"):noise("#8fc452"):spots("#fff2b0", { size = 1, spacing = 7 })
end)

Blocks.define("stone", { textures = { default = "block/stone" } })
Blocks.define("runestone", { textures = { top = "block/stone", bottom = "block/stone", default = "block/runestone" } })
Blocks.define("capstone", {
  model = "capstone",
  textures = { top = "block/moss", bottom = "block/stone", side = "block/mossy_stone" },
})
