-- What the king throws: a projectile, which the runtime flies, and which ends at its impact.
local model = require("barrow:boulder")

Textures.paint("entity/boulder", model, function(p)
  p:fill("#a9a49c"):noise("#8c8890", { size = 3 })
  p:band("top", 3, { ragged = 2 }):noise("#6fa845", { amount = 0.45, size = 3 })
end)
EntityRenderDispatcher.register("boulder", MobRenderer.new(model, 0.4))

Sounds.define("crash", { wave = "noise", length = 0.5, lowpass = 900, decay = 3 })
Particles.define("rubble", { count = 30, colour = "#a9a49c", size = 0.16, speed = 0.3, gravity = 1 })

Entities.define("boulder", {
  width = 0.7,
  height = 0.7,
  hidden = true,
  projectile = { damage = 3, lifetime = 100 },
  on = {
    impact = function(_, event)
      world.sound("crash", event.point)
      world.particles("rubble", event.point)
    end,
  },
})
