-- Plain mobs that note in `data` what happens to them.

local Box = Model:extend("Box")

function Box:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -16, -4, 8, 16, 8):setPos(0, 24, 0):addLocator("saddle", 0, -8, 0)
  self.arm = ModelPart.new(self, 0, 0):addBox(-1, 0, -1, 2, 8, 2):setPos(0, 8, 0):addLocator("hand", 0, 16, 0)
end

function Box:setupAnim()
  self.arm.xRot = 0.25
end

local function define(name, options)
  local model = Box.new()
  Textures.paint("entity/" .. name, model, function(p)
    p:fill("#888888")
  end)
  EntityRenderDispatcher.register(name, MobRenderer.new(model, 0.3))
  options.width, options.height, options.speed = options.width or 0.6, options.height or 1, options.speed or 0.2
  Entities.define(name, options)
end

local function count(key)
  return function(entity)
    entity.data[key] = (entity.data[key] or 0) + 1
  end
end

local on = { arrive = count("arrived"), stuck = count("stuck"), cue = count("cues"), clipEnd = count("ends") }

define("walker", { on = on, seats = { "saddle", "hand" } })
define("floater", { on = on, gravity = 0 })
define("pusher", { pushes = true, width = 1 })
define("post", { pushes = true, width = 1, speed = 0 })
define("chaser", {
  on = on,
  tick = function(entity)
    entity:pathTo(world.players()[1])
  end,
})
define("guard", {
  goals = {
    {
      name = "chase",
      when = function(entity)
        return entity.data.angry
      end,
      tick = function(entity)
        entity:pathTo(30, 0, 0)
      end,
    },
    { name = "rest" },
  },
})
define("pet", {
  on = {
    interact = function(pet, event)
      pet.data.fed = event.player:holds("bone") and event.player:take("bone")
    end,
  },
})
define("phoenix", {
  on = {
    death = function(phoenix)
      phoenix.health = 7
    end,
  },
})
define("bolt", {
  gravity = 0,
  projectile = { damage = 3, lifetime = 10 },
  on = {
    impact = function(_, event)
      world.data.impact = event.block or event.target and event.target.type or "floor"
    end,
  },
})
define("stone", { projectile = { damage = 5, lifetime = 200 } })
define("moth", { spawning = { daytime = { 0.8, 0.2 }, group = { 2, 2 }, limit = 5 } })
define("mole", { spawning = { on = { "wall" } } })

Textures.paint("block/wall", function(p)
  p:fill("#888888")
end)
Blocks.define("wall", { textures = { default = "block/wall" } })
Blocks.define("bell", {
  textures = { default = "block/wall" },
  on = {
    blockUse = function(_, event)
      world.sound("ring", { event.x, event.y, event.z })
      Hud.text("rung", "Ding", { ticks = 5 })
    end,
  },
})
Items.define("bone", {
  block = "wall",
  on = {
    itemUse = function()
      world.data.gnawed = true
    end,
    pickup = function(_, event)
      event.cancelled = world.data.cursed
    end,
  },
})
Sounds.define("ring", {})
Particles.define("dust", { count = 7 })
Clips.define("swing", {
  length = 1,
  bones = { arm = { rotation = { [0] = { 0, 0, 0 }, [1] = { 2, 0, 0 } } } },
  cues = { [0.5] = "hit" },
})
Clips.define("rise", { bones = { body = { position = { 0, -16, 0 } } } })
Clips.define("crouch", { length = 0.1, loop = "hold", bones = { body = { position = { 0, 4, 0 } } } })
