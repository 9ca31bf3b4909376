-- A wind-up bird. Its shape, paint and clips are a Blockbench project; this script adds the key, blends the clips by
-- how wound up it is, and lights its eyes. Hit it to wind it again.

-- Ticks that a full spring lasts, and the share of it over which the bird runs down.
local SPRING_TICKS, RUN_DOWN = 1200, 0.05

---@class Tickerwren : Model
---@field body ModelPart
---@field head ModelPart
---@field needle ModelPart
local Tickerwren = Model:extend("Tickerwren", { geometry = "tickerwren" })

---1 while it runs, falling to 0 as its spring gives out.
---@param entity Entity
---@return number
local function vigour(entity)
  return math.min(1, entity.data.spring / RUN_DOWN)
end

function Tickerwren:init()
  -- Two parts, so that the key spins about its own slanted shaft.
  self.keyhole = ModelPart.new(self):setPos(0, -7, 3.5):setRot(-0.95, 0, 0)
  self.key = ModelPart.new(self, 0, 56):addBox(-0.5, -4, -0.5, 1, 4, 1)
  self.key:texOffs(14, 56):addBox(-0.5, -6, -0.5, 1, 2, 1)
  for _, x in ipairs({ -4.5, 0.5 }) do
    self.key:texOffs(4, 56):addBox(x, -7.5, -0.5, 1, 4, 1):addBox(x + 3, -7.5, -0.5, 1, 4, 1)
    self.key:texOffs(8, 56):addBox(x + 1, -7.5, -0.5, 2, 1, 1):addBox(x + 1, -4.5, -0.5, 2, 1, 1)
  end
  self.body:addChild(self.keyhole:addChild(self.key))
end

function Tickerwren:advance(entity, dt)
  entity.anim.turn = ((entity.anim.turn or 0) + dt * 2.5 * vigour(entity)) % (2 * math.pi)
end

function Tickerwren:setupAnim(time, r, bob, yRot, xRot, entity)
  local awake, walking = vigour(entity), math.min(1, r * 2.5)
  self:applyClip("tickerwren.idle", bob / 20, awake * (1 - walking))
  self:applyClip("tickerwren.walk", time * 0.3, awake * walking)
  self:applyClip("tickerwren.slump", 1 - awake)
  self.head.yRot = self.head.yRot + math.rad(yRot) * awake
  self.head.xRot = self.head.xRot + math.rad(xRot) * awake
  self.needle.zRot = 0.9 - 1.8 * entity.data.spring
  self.key.yRot = entity.anim.turn or 0
end

Entities.define("tickerwren", {
  width = 0.7,
  height = 1.3,
  health = 12,
  data = { spring = 1 },
  tick = function(entity)
    entity.data.spring = math.max(0, entity.data.spring - 1 / SPRING_TICKS)
    if vigour(entity) == 1 then
      entity:wander()
    end
  end,
  hurt = function(entity, hit)
    -- A knock only winds one that has run down.
    if vigour(entity) < 1 then
      hit.damage = 0
    end
    entity.data.spring = 1
  end,
})

local renderer = MobRenderer.new(Tickerwren.new(), 0.4):addLayer({
  texture = "tickerwren/glow",
  emissive = true,
  when = function(entity)
    return vigour(entity) > 0.5
  end,
})
EntityRenderDispatcher.register("tickerwren", renderer)
