-- What the cottage is made of, and the hotbar starts with.

Blocks.define("planks", { textures = { default = "block/planks" } })
Blocks.define("cobbles", { textures = { default = "block/cobbles" } })
Blocks.define("glass", { render = "translucent", textures = { default = "block/glass" } })
Blocks.define("slab", { model = "slab", facing = "bottom", textures = { all = "block/planks" } })
Blocks.define("stairs", { model = "stairs", textures = { all = "block/planks" } })
Blocks.define("roof", { model = "stairs", textures = { all = "block/roof_tiles" } })
Blocks.define("post", { model = "post", textures = { bark = "block/bark", ["end"] = "block/log_end" } })
Blocks.define("lantern", { model = "lantern", textures = { lantern = "block/lantern" } })
