-- A small cloud that trails its own rain. A hit charges it: an additive layer of sparks scrolls over a larger copy.
local gait = require("std:gait")
local look = require("std:look")

---@class Drizzler : Model
local Drizzler = Model:extend("Drizzler")

---@param g number
function Drizzler:init(g)
  self.body = ModelPart.new(self, 0, 0):addBox(-7, -4, -5, 14, 8, 10, g):setPos(0, 4, 0)
  self.body:texOffs(0, 18):addBox(-5, -8, -4, 7, 4, 7, g):texOffs(43, 13):addBox(2, -6, -3, 4, 2, 5, g)
  for _, side in ipairs({ 1, -1 }) do
    self.body:texOffs(38, 0):addBox(side * 8.5 - 1.5, -1.5 - side / 2, -3, 3, 4, 6, g)
  end
  self.strands, self.drops = {}, {}
  -- The sparks keep to the cloud.
  for i = 1, g == 0 and 7 or 0 do
    local strand = ModelPart.new(self, 0, 0):addBox(-0.5, 0, -0.5, 1, 7, 1)
    local drop = ModelPart.new(self, 4, 0):addBox(-0.5, 0, -0.5, 1, 3, 1):texOffs(50, 0):addBox(-1, 3, -1, 2, 2, 2)
    self.body:addChild(strand:setPos(i * 1.7 - 6.8, 3.5 - i * 5 % 4, i * 3 % 7 - 3):addChild(drop:setPos(0, 7, 0)))
    self.strands[i], self.drops[i] = strand, drop
  end
end

function Drizzler:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.body, yRot * 0.3, xRot * 0.3)
  self.body.y = self.body.y + math.sin(bob * 0.08) * 1.2
  gait.wave(self.strands, "xRot", bob * 0.15, 0.15, 0.3)
  gait.wave(self.drops, "zRot", bob * 0.2, 0.25, 0.3)
  for _, strand in ipairs(self.strands) do
    strand.xRot = strand.xRot + r * 0.6
  end
end

local model = Drizzler.new(0)

Textures.paint("entity/drizzler", model, function(p)
  p:part("body"):gradient("#ffffff", "#cfdffa"):noise("#ffffff88", { size = 3 })
  p:part("body"):box(1):face("front"):stamp(
    [[
    .wk......wk.
    .kk......kk.
    pp..k..k..pp
    .....kk.....
  ]],
    { k = "#33406b", w = "#8fb4ff", p = "#ffb3c1" },
    { y = 2 }
  )
  p:part("strands*"):gradient("#bfe3ff", "#6db8f2")
  p:part("drops*"):gradient("#6db8f2", "#3d8be0")
end)

local sparks = Textures.paint("entity/drizzler_sparks", { 64, 32 }, function(p)
  p:stripes("#ffd83d", { width = 1.2, gap = 6.8, wobble = 1.6, grain = 0 })
end)

local function isCharged(entity)
  return entity.state == "charged"
end

Entities.define("drizzler", {
  width = 1.1,
  height = 1.7,
  health = 12,
  speed = 0.05,
  pushes = true,
  tick = function(entity)
    entity:wander()
  end,
  state = "mild",
  states = { mild = {}, charged = {} },
  on = {
    hurt = function(entity, hit)
      if isCharged(entity) and hit.attacker and hit.attacker.type ~= entity.type then
        hit.attacker:damage(2)
      end
      entity:setState("charged")
      entity:cancel("bestiary:calm")
      entity:after(200, "bestiary:calm")
    end,
    ["bestiary:calm"] = function(entity)
      entity:setState("mild")
    end,
  },
})

local renderer = MobRenderer.new(model, 0.5):setMaterial({
  tint = function(entity)
    return isCharged(entity) and "#7d84a8" or "#ffffff"
  end,
})
renderer:addLayer({
  model = Drizzler.new(0.8),
  texture = sparks,
  blend = "additive",
  emissive = true,
  when = isCharged,
  uvOffset = function(_, bob)
    return { bob * 0.01, bob * 0.02 }
  end,
})
EntityRenderDispatcher.register("drizzler", renderer)
