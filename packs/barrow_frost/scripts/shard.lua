-- The ice that the king scatters, and the piece of it that he leaves behind.

---@class Shard : Model
local Shard = Model:extend("Shard")

function Shard:init()
  self.spikes = {}
  for i, lean in ipairs({ 0, 0.7, -0.6 }) do
    local spike, size = ModelPart.new(self, 0, 0):addBox(-1.5, -7, -1.5, 3, 7, 3), 1 - math.abs(lean) / 2
    spike:texOffs(12, 0):addBox(-1, -10, -1, 2, 3, 2):texOffs(20, 0):addBox(-0.5, -12, -0.5, 1, 2, 1)
    spike.xScale, spike.yScale, spike.zScale = size, size, size
    self.spikes[i] = spike:setPos(0, 23.5, 0):setRot(0, i * 0.3, lean)
  end
end

local model = Shard.new()

local ice = Textures.paint("entity/shard", model, function(p)
  p:gradient("#f2fcff", "#58b4f0"):box(1):stripes("#ffffff60", { axis = "x", gap = 2 })
end)
EntityRenderDispatcher.register("shard", MobRenderer.new(model, 0.2):setMaterial({ emissive = true }))

Sounds.define(
  "shatter",
  { frequency = 2100, notes = { 0, 5, -2, 7 }, overtones = { 2.7 }, length = 0.3, noise = 0.3, volume = 0.3 }
)
Particles.define(
  "snow",
  { count = 14, colour = "#ffffff", fade = "#8fd4ff", speed = 0.15, gravity = 0.2, emissive = true }
)

Entities.define("shard", {
  width = 0.4,
  height = 0.7,
  hidden = true,
  projectile = { damage = 2, lifetime = 60 },
  on = {
    impact = function(_, event)
      world.sound("shatter", event.point)
      world.particles("snow", event.point)
    end,
  },
})

Items.define("rime", { model = model, texture = ice })
