-- The benchmark's bird: seven parts, six animated fields. `native.rs` and the Bedrock files here are its twins.

---@class BenchBird: Model
local Bird = Model:extend("Bird")

function Bird:init()
  self.head = ModelPart.new(self, 0, 0):addBox(-3, -6, -3, 6, 6, 6):setPos(0, 8, -4)
  self.head:addChild(ModelPart.new(self, "beak", 24, 0):addBox(-1, -2, -5, 2, 2, 3))
  self.body = ModelPart.new(self, 0, 12):addBox(-4, 0, -3, 8, 10, 6):setPos(0, 8, 0)
  self.rightWing = ModelPart.new(self, 28, 12):addBox(-1, 0, -3, 1, 8, 6):setPos(-4, 0, 0)
  self.leftWing = ModelPart.new(self, 28, 12):addBox(0, 0, -3, 1, 8, 6):setPos(4, 0, 0)
  self.body:addChild(self.rightWing):addChild(self.leftWing)
  self.rightLeg = ModelPart.new(self, 42, 12):addBox(-1, 0, -1, 2, 6, 2):setPos(-2, 18, 0)
  self.leftLeg = ModelPart.new(self, 42, 12):addBox(-1, 0, -1, 2, 6, 2):setPos(2, 18, 0)
end

---@param time number
---@param r number
---@param bob number
---@param yRot number
---@param xRot number
function Bird:setupAnim(time, r, bob, yRot, xRot)
  self.head.yRot = math.rad(yRot)
  self.head.xRot = math.rad(xRot)
  self.rightLeg.xRot = math.cos(time * 0.6662) * 1.4 * r
  self.leftLeg.xRot = math.cos(time * 0.6662 + math.pi) * 1.4 * r
  self.rightWing.zRot = math.cos(bob * 0.15) * 0.3
  self.leftWing.zRot = -math.cos(bob * 0.15) * 0.3
end

EntityRenderDispatcher.register("lua", MobRenderer.new(Bird.new(), 0.4))

-- The same bird, reading its data and wearing a tinted layer.
---@class BenchDyedBird: BenchBird
local Dyed = Bird:extend("DyedBird")

---@param entity Entity
function Dyed:prepareMobModel(entity)
  self.body.xRot = entity.data.lean
end

---@param entity Entity
local function dye(entity)
  return entity.data.dye
end

Entities.define("dyed", { data = { lean = 0.1, dye = { 1, 1, 1 } } })
EntityRenderDispatcher.register("dyed", MobRenderer.new(Dyed.new(), 0.4):addLayer({ tint = dye }))

-- The same bird, with a tick that reads its fields, keeps state and steers.
---@param entity Entity
local function stroll(entity)
  if entity.onGround then
    entity.data.steps = entity.data.steps + 1
  end
  entity:wander()
end

Entities.define("ticking", { data = { steps = 0 }, tick = stroll })
EntityRenderDispatcher.register("ticking", MobRenderer.new(Bird.new(), 0.4))

-- The same again, with two states that a timer moves it between.
---@param entity Entity
local function wind(entity)
  entity:after(math.random(20, 60) * (entity.data.patience or 1), "birds:change")
end

---@param following string
---@param tick fun(entity: Entity)
---@return StateOptions
local function state(following, tick)
  local function change(entity)
    entity:setState(following)
  end
  return { enter = wind, tick = tick, on = { ["birds:change"] = change } }
end

Entities.define("stateful", {
  data = { steps = 0 },
  state = "strolling",
  states = { strolling = state("marching", stroll), marching = state("strolling", stroll) },
})
EntityRenderDispatcher.register("stateful", MobRenderer.new(Bird.new(), 0.4))

Commands.register("wait", {
  help = "Sets timers that run out in a year",
  run = function(count)
    for _ = 1, tonumber(count) do
      world.after(20 * 86400 * 365, "birds:change")
    end
  end,
})

Entities.define("chaser", {
  width = 0.6,
  height = 1,
  speed = 0.18,
  tick = function(bird)
    bird:pathTo(world.players()[1])
  end,
})
EntityRenderDispatcher.register("chaser", MobRenderer.new(Bird.new(), 0.4))

Particles.define("down", {})
Commands.register("moult", {
  help = "Starts a burst of particles",
  run = function(count)
    world.particles("down", { 0, 1, 0 }, { count = tonumber(count) })
  end,
})
