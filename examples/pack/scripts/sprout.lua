-- A turnip on legs, whose leaf sways in the host's wind. It calls for rain, and cannot be harvested until it is ripe.
local weather = require("host:weather")

local Sprout = Model:extend("Sprout")

function Sprout:init()
  self.texWidth, self.texHeight = 32, 32
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -7, -4, 8, 7, 8):setPos(0, 22, 0)
  self.leaf = ModelPart.new(self, 0, 16):addBox(-2, -6, -0.5, 4, 6, 1):setPos(0, -7, 0)
  self.leaf:addLocator("tip", 0, -6, 0)
  self.body:addChild(self.leaf)
  self.left = ModelPart.new(self, 16, 16):addBox(-1, 0, -1, 2, 2, 2):setPos(2, 22, 0)
  self.right = ModelPart.new(self, 16, 16):addBox(-1, 0, -1, 2, 2, 2):setPos(-2, 22, 0)
end

function Sprout:advance(entity)
  entity.anim.wind = weather.wind()
end

function Sprout:setupAnim(time, r, bob, yRot, xRot, entity)
  local step = math.cos(time * 0.6662) * r
  self.left.xRot, self.right.xRot = step, -step
  self.body.zRot = step * 0.15
  self.leaf.zRot = math.sin(bob * 0.3) * 0.6 * (entity.anim.wind or 0)
end

EntityRenderDispatcher.register("sprout", MobRenderer.new(Sprout.new(), 0.4))

Entities.define("sprout", {
  width = 0.5,
  height = 0.9,
  hurt = function(entity, hit)
    hit.damage = hit.damage - 1 -- a thick skin
  end,
  state = "growing",
  states = {
    growing = {
      enter = function(entity)
        weather.rain(3)
        entity:after(10, "example:ripen")
      end,
    },
    ripe = {},
  },
  on = {
    ["example:ripen"] = function(entity)
      entity:setState("ripe")
      Events.emit("example:ready")
    end,
    ["host:harvest"] = function(entity, event)
      event.cancelled = entity.state ~= "ripe"
    end,
  },
})

Blocks.define("hedge", { textures = { default = "example:block/hedge" } })
