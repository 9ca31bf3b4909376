-- A book that believes it is a moth. Its covers are wings, and its loose pages are planes: boxes with no depth.
local Fade = require("std:fade")
local gait = require("std:gait")

local shut = Fade.new("shut", 0.15)

---@class Fluttertome : Model
local Fluttertome = Model:extend("Fluttertome")

function Fluttertome:init()
  self.spine = ModelPart.new(self, 22, 0):addBox(-2.5, -6.5, -1.5, 5, 13, 3):setPos(0, 10, 0):setRot(0.1, 0, 0)
  self.ribbon = ModelPart.new(self, 58, 6):addBox(-1, 0, 0, 2, 6, 0):setPos(0, 6.5, 0.5)
  self.spine:addChild(self.ribbon)
  self.covers, self.pages, self.quills = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.covers[i] = ModelPart.new(self, 0, 0):mirror(side < 0):addBox(side * 5 - 5, -6, -0.5, 10, 12, 1)
    self.covers[i]
      :texOffs(38, 0)
      :addBox(side * 4.5 - 4.5, -5, 0.5, 9, 10, 1)
      :setPos(side * 1.9, 0, 0)
      :setRot(0, -side * 0.5, 0)
    self.pages[i] = ModelPart.new(self, 38, 11)
      :mirror(side < 0)
      :addBox(side * 4.5 - 4.5, -5, 0, 9, 10, 0)
      :setPos(side * 0.3, 0, 1.5)
      :setRot(0, -side, 0)
    self.quills[i] = ModelPart.new(self, 58, 0):mirror(side < 0):addBox(side - 1.5, -6, 0, 3, 6, 0)
    self.quills[i]:setPos(side, -6.3, -0.5):setRot(0, 0, side * 0.3)
    self.spine:addChild(self.covers[i]):addChild(self.pages[i]):addChild(self.quills[i])
  end
end

function Fluttertome:advance(entity, dt)
  shut:advance(entity, entity.state == "shut", dt)
end

function Fluttertome:setupAnim(time, r, bob, yRot, xRot, entity)
  local open, beat = 1 - shut:value(entity), bob * 0.45
  local cover = math.pi / 2 - open * (1.05 + math.sin(beat) * 0.45)
  local page = math.pi / 2 - open * (0.5 + math.sin(beat - 1) * 0.3)
  self.covers[1].yRot, self.covers[2].yRot = -cover, cover
  self.pages[1].yRot, self.pages[2].yRot = -page, page
  self.spine.y = 17.5 - open * (7.5 + math.cos(beat) * 0.7)
  self.spine.xRot = open * (0.1 + r * 0.6)
  self.ribbon.xRot = 1.55 - open * (1.3 + math.sin(beat - 2) * 0.3)
  gait.wave(self.quills, "xRot", beat, 0.15, 0.1)
end

local model = Fluttertome.new()
local GOLD = "#f7cb5a"

Textures.paint("entity/fluttertome", model, function(p)
  p:part("spine"):fill("#a8365c"):stripes(GOLD, { gap = 9, offset = 1 })
  p:part("spine")
    :face("front")
    :stamp("ww.ww\nwk.kw\nwk.kw\n.....\n.k.k.\n..k..", { w = "#fffdf5", k = "#2b1630" }, { y = 3 })
  p:part("covers*"):box(1):fill("#c4456b"):face("front"):stamp(
    [[
    .......ggg
    .........g
    ...ggg...g
    ..gtttg...
    ..gtwtg...
    ..gtttg...
    ...ggg....
    ..........
    ....g.....
    ...gtg...g
    ....g....g
    .......ggg
  ]],
    { g = GOLD, t = "#3fc4c9", w = "#ffffff" }
  )
  p:part("covers*"):box(2):fill("#fbf0d4")
  p:part("pages*"):fill("#fff8e3")
  p:part("pages*", "covers*"):box(1, 2):face("back"):rect(1, 1, 7, 8):stripes("#8a7a8f99", { gap = 1 })
  p:part("ribbon"):fill("#3fc4c9"):rect(0, -1, 1, 1):erase()
  p:part("quills*"):stamp(".ww\nwww\nwww\nww.\ng..\ng..", { w = "#fff8e3", g = GOLD }, { grain = 1 })
end)

Entities.define("fluttertome", {
  width = 0.8,
  height = 1.3,
  health = 6,
  pushes = true,
  state = "flying",
  states = {
    flying = {
      tick = function(entity)
        entity:wander()
      end,
    },
    shut = {},
  },
  on = {
    hurt = function(entity)
      -- It plays dead, which for a book is easy.
      entity:setState("shut")
      entity:cancel("bestiary:calm")
      entity:after(80, "bestiary:calm")
    end,
    ["bestiary:calm"] = function(entity)
      entity:setState("flying")
    end,
  },
})

EntityRenderDispatcher.register("fluttertome", MobRenderer.new(model, 0.35))
