-- A blob of marmalade with an orange inside. Its shell is a translucent layer, and a spring on the root squashes it.
local Spring = require("std:spring")
local look = require("std:look")

local squash = Spring.new("squash", 3, 0.18)

---@class Marmalump : Model
local Marmalump = Model:extend("Marmalump")

function Marmalump:init()
  self.core = ModelPart.new(self, 0, 0):addBox(-4, -3.5, -4, 8, 7, 8):setPos(0, 18.5, -0.5)
  self.leaf = ModelPart.new(self, 0, 0):addBox(-0.5, -2, -0.5, 1, 3, 1):setPos(0, 13, 0)
  self.leaf:texOffs(24, 0):addBox(0.3, -3, -1.5, 5, 1, 3, { rotation = { 0, 0, -0.4 } })
end

function Marmalump:advance(entity, dt)
  squash:advance(entity, math.min(0.3, math.abs(entity.vy)), dt)
end

function Marmalump:setupAnim(time, r, bob, yRot, xRot, entity)
  look.turn(self.core, yRot * 0.25, xRot * 0.25)
  local root, bounce = self:part(""), squash:value(entity)
  local stretch = 1 + bounce + math.sin(bob * 0.15) * 0.03
  -- What it gains in height it loses in girth.
  local girth = 1 / math.sqrt(stretch)
  root.xScale, root.yScale, root.zScale = girth, stretch, girth
  self.leaf.zRot = bounce * 2
end

---@class MarmalumpShell : Model
local MarmalumpShell = Model:extend("MarmalumpShell")

function MarmalumpShell:init()
  -- The mask leaves out the bottom face, which would flicker against the ground.
  self.shell = ModelPart.new(self, 0, 0):addBoxWithMask(-6, 13, -6, 12, 11, 12, 0, 63 - 8)
end

local model, shell = Marmalump.new(), MarmalumpShell.new()

Textures.paint("entity/marmalump", model, function(p)
  p:part("core"):fill("#ff9420"):spots("#ffb84a", { size = 1, spacing = 3 })
  p:part("core"):face("front"):fill("#ffe08a"):eyes({ y = 1 }):stamp("k..k\n.kk.", { k = "#2b0f0a" }, { y = 4 })
  p:part("leaf"):fill("#6b4a2b"):box(2):fill("#5cb043")
end)

local jelly = Textures.paint("entity/marmalump_shell", shell, function(p)
  p:fill("#ff9a1f77"):border():fill("#f5701088")
  p:face("sides", "back", "top"):noise("#d9560f88", { amount = 0.1, size = { 2, 1, 2 } })
  p:face("around", "top"):stamp("ww\nw.", { w = "#ffffffcc" }, { x = 1, y = 1 })
end)

Entities.define("marmalump", {
  width = 0.75,
  height = 0.7,
  health = 6,
  pushes = true,
  tick = function(entity)
    entity:wander()
    if entity.onGround and entity.age % 30 == 29 then
      entity.vy = 0.35
    end
  end,
  hurt = function(entity, hit)
    if hit.damage >= entity.health and not entity.young then
      for side = -1, 1, 2 do
        world.spawn("marmalump", { x = entity.x + side * 0.3, y = entity.y, z = entity.z, young = true, health = 2 })
      end
    end
  end,
})

local renderer = MobRenderer.new(model, 0.45)
renderer:addLayer({ model = shell, texture = jelly, blend = "translucent", cull = true })
EntityRenderDispatcher.register("marmalump", renderer)
