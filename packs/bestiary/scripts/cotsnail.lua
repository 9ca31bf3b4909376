-- A snail with a cottage for a shell. The cottage is a model of its own, attached to a part.
local Fade = require("std:fade")
local gait = require("std:gait")
local look = require("std:look")

local hiding = Fade.new("hiding", 0.3)

---@class Cotsnail : Model
local Cotsnail = Model:extend("Cotsnail")

function Cotsnail:init()
  self.foot = ModelPart.new(self, 0, 0):addBox(-3.5, -3, -8, 7, 3, 17):setPos(0, 24, 0)
  self.head = ModelPart.new(self, 31, 0):addBox(-3, -7, -3, 6, 8, 5):setPos(0, 22, -7)
  self.back = ModelPart.new(self):setPos(0, 21, 2)
  self.stalks = {}
  for i, side in ipairs({ 1, -1 }) do
    self.stalks[i] = ModelPart.new(self, 12, 0)
      :mirror(side > 0)
      :addBox(-0.5, -3, -0.5, 1, 4, 1)
      :texOffs(0, 0)
      :addBox(-1.5, -6, -1.5, 3, 3, 3)
    self.head:addChild(self.stalks[i]:setPos(side * 1.7, -7, -1):setRot(0, 0, side * 0.25))
  end
end

function Cotsnail:advance(entity, dt)
  hiding:advance(entity, entity.state == "indoors", dt)
end

function Cotsnail:setupAnim(time, r, bob, yRot, xRot, entity)
  local hide, slide = hiding:value(entity), gait.swing(time * 4, math.min(1, r * 8))
  look.turn(self.head, yRot * 0.4, 0)
  gait.wave(self.stalks, "xRot", bob * 0.11, 0.2, 0.3)
  self.foot.zScale = 1 + slide * 0.06 - hide * 0.6
  self.foot.z = hide * 2
  self.head.z, self.head.yScale = self.head.z - slide * 0.5 + hide * 8, 1 - hide * 0.5
  self.back.y, self.back.zRot = self.back.y + hide * 2.9, slide * 0.04
end

---@class Cottage : Model
local Cottage = Model:extend("Cottage")

function Cottage:init()
  self.texWidth, self.texHeight = 64, 64
  self.walls = ModelPart.new(self, 0, 0):addBox(-5, -8, -5, 10, 8, 10)
  self.gable =
    ModelPart.new(self, 30, 8):addBox(-3.5, -3.5, -5, 7, 7, 10, -0.05):setPos(0, -8, 0):setRot(0, 0, math.pi / 4)
  self.chimney = ModelPart.new(self, 0, 0):addBox(2, -15, 1, 2, 5, 2)
  self.roof = {}
  for i, side in ipairs({ 1, -1 }) do
    self.roof[i] = ModelPart.new(self, 0, 25):mirror(side < 0):addBox(side * 4 - 5, -1, -6, 10, 1, 12, i * 0.03)
    self.roof[i]:setPos(0, -13, 0):setRot(0, 0, side * math.pi / 4)
  end
end

local model, cottage = Cotsnail.new(), Cottage.new()

Textures.paint("entity/cotsnail", model, function(p)
  p:fill("#d5e68f"):spots("#a8c46b", { size = 1 })
  p:part("foot"):band("bottom", 1):fill("#f0f0c0")
  p:part("head")
    :face("front")
    :fill("#dce6a0")
    :stamp("p....p\n.k..k.\n..kk..", { k = "#4a5230", p = "#ffa896" }, { y = 1 })
  p:part("stalks*"):box(2):fill("#ffffff", { grain = 0 }):face("front"):rect(1, 1, 1, 2):fill("#241a2c")
end)

local plaster = Textures.paint("entity/cotsnail_cottage", cottage, function(p)
  p:part("walls", "gable"):fill("#fbf0d9")
  p:part("walls"):face("around"):border():fill("#8a5a3a")
  local trim = { b = "#5c8fc9", y = "#ffdf70", f = "#f26b8a", g = "#6fa845" }
  p:part("walls"):face("sides"):stamp("byyb\nbyyb\nfgfg", trim, { y = 2 })
  p:part("walls"):face("back"):stamp(".bb.\nbbbb\nbbyb\nbbbb\nbbbb", trim, { y = -2 })
  p:part("roof*"):fill("#e0614a"):stripes("#b8433a", { axis = "x", gap = 1 })
  p:part("chimney"):fill("#a3a6ab"):face("top"):fill("#45465a")
end)

Entities.define("cotsnail", {
  width = 0.8,
  height = 1.1,
  health = 12,
  speed = 0.025,
  pushes = true,
  state = "roaming",
  states = {
    roaming = {
      tick = function(entity)
        entity:wander()
      end,
    },
    indoors = {},
  },
  on = {
    hurt = function(entity, hit)
      hit.damage = entity.state == "indoors" and hit.damage / 4 or hit.damage
      entity:setState("indoors")
      -- Each blow starts the wait again.
      entity:cancel("bestiary:calm")
      entity:after(100, "bestiary:calm")
    end,
    ["bestiary:calm"] = function(entity)
      entity:setState("roaming")
    end,
  },
})

local renderer = MobRenderer.new(model, 0.55):attach("back", { model = cottage, texture = plaster })
EntityRenderDispatcher.register("cotsnail", renderer)
