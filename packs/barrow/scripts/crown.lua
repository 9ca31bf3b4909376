-- The king's crown: an item with a model, which does something when it is picked up and when it is used.
local model = require("barrow:crown")

Textures.paint("entity/crown", model, function(p)
  p:part("walls*"):fill("#ffc83d"):band("top", 1):fill("#ffe98c")
  p:part("walls*"):box(1):band("bottom", 1):fill("#d9922b")
  p:part("walls*"):box(4):fill("#2fd6b0"):face("front"):rect(0, 0, 1, 1):fill("#d6fff2")
  p:part("cap"):fill("#a8283f")
end)

Sounds.define(
  "fanfare",
  { frequency = 392, notes = { 0, 4, 7, 12, 7, 12 }, overtones = { 2, 3 }, length = 1.1, decay = 0.8 }
)
Particles.define("glitter", { count = 30, colour = "#fff2b0", fade = "#ffb238", spread = 0.6, emissive = true })

---@param _ string
---@param event { player: Entity }
local function celebrate(_, event)
  world.sound("fanfare", event.player)
  world.particles("glitter", event.player)
  Hud.text(
    "hint",
    "The crown is yours. To see who comes out at night, press T and type: daytime 0",
    { ticks = 200, colour = "#ffd75e" }
  )
end

Items.define("crown", { model = model, texture = "entity/crown", on = { pickup = celebrate, itemUse = celebrate } })
