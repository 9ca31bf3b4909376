-- A block that answers when it is used. Any sleeper within earshot hears it as the event `barrow:gong`.
local EARSHOT = 24
local DISC = {
  "...oooooo...",
  "..oyyggggo..",
  ".oyggggggdo.",
  "oyggddddggdo",
  "oygdggggdgdo",
  "oggdgwygdgdo",
  "oggdgyygdgdo",
  "oggdggggdgdo",
  "ogggddddggdo",
  ".ogggggggdo.",
  "..oddddddo..",
  "...oooooo...",
}

Textures.paint("block/gong", function(p)
  p:stamp({ "r....r", "r....r", "r....r" }, { r = "#e8d8b0" }, { y = 1 })
  p:stamp(DISC, { o = "#a8661f", d = "#d9922b", g = "#f5b93a", y = "#ffe27a", w = "#fffbe0" }, { y = 3 })
end)
Textures.paint("block/gong_frame", function(p)
  p:fill("#a8283f"):rect(0, 13, 16, 1):fill("#ffc83d")
end)

-- Overtones that are not whole multiples are what make it sound like metal.
Sounds.define("gong", {
  wave = "sine",
  frequency = { 112, 106 },
  overtones = { 1.52, 2.31, 2.98, 4.17, 5.43 },
  length = 3.5,
  vibrato = { 0.1, 5 },
  volume = 0.9,
})
Particles.define(
  "ring",
  { count = 40, colour = "#ffe27a", fade = "#5cf2c8", size = 0.07, speed = 0.25, emissive = true }
)

Blocks.define("gong", {
  model = "gong",
  render = "cutout",
  textures = { disc = "block/gong", frame = "block/gong_frame" },
  on = {
    blockUse = function(_, event)
      local middle = { event.x + 0.5, event.y + 0.5, event.z + 0.5 }
      world.sound("gong", middle)
      world.particles("ring", middle)
      for _, boss in ipairs(world.near(middle, EARSHOT, { tag = "boss" })) do
        boss:emit("barrow:gong", { player = event.player.id })
      end
    end,
  },
})
