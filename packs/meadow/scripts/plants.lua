-- Trees, and what grows between them.

Blocks.define("log", { model = "log", facing = "top", textures = { bark = "block/bark", ["end"] = "block/log_end" } })

-- Each wears the texture of its own name. A flat cuboid does not collide, so one walks through the small ones.
local MODELS = {
  leaves = "leaves",
  blossom = "blossom",
  tall_grass = "tuft",
  lily_pad = "lily_pad",
  reeds = "flower",
  poppy = "flower",
  buttercup = "flower",
  cornflower = "flower",
  daisy = "flower",
}
for name, model in pairs(MODELS) do
  Blocks.define(name, { model = model, render = "cutout", textures = { default = "block/" .. name } })
end

Blocks.define("toadstool", {
  model = "toadstool",
  collides = false,
  textures = { cap = "block/toadstool_cap", stalk = "block/toadstool_stalk" },
})
