local Box = Model:extend("Box")

function Box:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0)
end

function Box:prepareMobModel(entity, _, _, partialTick)
  self.body.x = entity.data.x or 0
  self.body.z = partialTick
end

function Box:setupAnim(time, r, bob, yRot, xRot)
  self.body.x = self.body.x * 2
  self.body:setRot(time + r, bob + self.attackTime, yRot - xRot)
  self.body.visible = not self.riding
end

for _, id in ipairs({ "box", "mother", "thorn", "mayfly" }) do
  EntityRenderDispatcher.register(id, MobRenderer.new(Box.new(), 0.4))
end

Entities.define("box", { width = 1, height = 1, health = 10, data = { bag = { "rope" }, kept = true } })

Entities.define("mother", {
  tick = function(entity)
    if #world.near(entity, 4) == 0 then
      local child = world.spawn("box", { x = entity.x + 2, young = true, data = { mother = entity.id } })
      child.data.greeted = true
    end
  end,
})

-- Hurts whoever hurt it, so two of them would go on for ever.
Entities.define("thorn", {
  width = 1,
  height = 1,
  health = 1e6,
  hurt = function(entity)
    for _, other in ipairs(world.near(entity, 4)) do
      other:damage(1)
    end
  end,
})

Entities.define("mayfly", {
  tick = function(entity)
    entity:remove()
    entity.data.last = entity.age + entity.x
  end,
})

Channels.define("appetite", 2)

Commands.register("heal", {
  help = "Spawns a box with this much health",
  run = function(health)
    return "healed " .. world.spawn("box", { health = tonumber(health) }).health
  end,
})
