-- The hills and the pond.

Blocks.define("grass", {
  model = "grass",
  textures = { top = "block/grass_top", side = "block/grass_side", default = "block/dirt" },
})
Blocks.define("dirt", { textures = { default = "block/dirt" } })
Blocks.define("stone", { textures = { default = "block/stone" } })
Blocks.define("sand", { textures = { default = "block/sand" } })

Tints.define("water", { 0.26, 0.62, 0.88 })
Blocks.define("water", {
  model = "water",
  render = "translucent",
  fluid = true,
  textures = { water = "block/water", clear = "block/clear" },
})
