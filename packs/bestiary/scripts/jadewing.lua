-- A garden dragon on a 256x256 sheet with named offsets. Its neck and tail are chains, and IK plants its feet.
local ease = require("std:ease")
local gait = require("std:gait")
local ik = require("std:ik")
local look = require("std:look")

local SHIN, ANKLE_HEIGHT = 9, 21

---@class Jadewing : Model
local Jadewing = Model:extend("Jadewing")

function Jadewing:init()
  self.texWidth, self.texHeight = 256, 256
  self:setMapTex("body.barrel", 0, 0):setMapTex("body.ridge", 150, 0)
  self:setMapTex("link.ring", 204, 0):setMapTex("link.spike", 235, 0):setMapTex("fan.leaf", 42, 0)
  self:setMapTex("head.skull", 104, 0):setMapTex("head.snout", 186, 21)
  self:setMapTex("jaw.chin", 214, 25):setMapTex("horn.shaft", 104, 0)
  self:setMapTex("wing.spar", 186, 37):setMapTex("wing.sail", 144, 0)
  self:setMapTex("thigh.haunch", 156, 20):setMapTex("shin.shank", 0, 0):setMapTex("foot.paw", 92, 28)

  ---Makes a part on a parent.
  local function joint(parent, name, x, y, z)
    local part = ModelPart.new(self, name):setPos(x, y, z)
    parent:addChild(part)
    return part
  end
  ---Makes a neck (`way` -1) or a tail (`way` 1) whose links each bend and shrink.
  local function chain(way, count, bend, taper)
    local links = {}
    for i = 1, count do
      local link = joint(links[i - 1] or self.body, "link", 0, i == 1 and -2 or 0, way * (i == 1 and 11 or 7))
      link:addBox("ring", -5, -5, way * 3.5 - 5.5, 10, 10, 11):addBox("spike", -1, -8, way * 4 - 2, 2, 3, 4)
      link.xRot, link.xScale, link.yScale, link.zScale = bend, taper, taper, taper
      links[i] = link
    end
    return links
  end

  self.body = ModelPart.new(self, "body"):addBox("barrel", -9, -8, -14, 18, 16, 28):setPos(0, 3, 0)
  for z = -10, 8, 6 do
    self.body:addBox("ridge", -1, -12, z, 2, 4, 4)
  end
  self.neck, self.tail = chain(-1, 3, -0.38, 0.95), chain(1, 6, 0.1, 0.88)
  joint(self.tail[6], "fan", 0, 0, 7):addBox("leaf", -10, 0, 0, 20, 0, 22)

  self.head = joint(self.neck[3], "head", 0, 0, -8):setRot(1.2, 0, 0)
  self.head:addBox("skull", -8, -9, -9, 16, 14, 14):addBox("snout", -5, -2, -18, 10, 5, 9)
  self.head.xScale, self.head.yScale, self.head.zScale = 1.3, 1.3, 1.3
  self.jaw = joint(self.head, "jaw", 0, 3, -8):addBox("chin", -4, 0, -9, 8, 2, 10, -0.05)

  self.wings, self.tips, self.legs = {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    joint(self.head, "horn", side * 5, -8, 0):addBox("shaft", -1.5, -10, -1.5, 3, 11, 3):setRot(-0.6, 0, side * 0.3)
    local function wing(parent, x, y, z, g)
      local part = joint(parent, "wing", side * x, y, z):mirror(side < 0)
      return part
        :addBox("spar", side * 10 - 10, -1.5, -1.5, 20, 3, 3, g)
        :addBox("sail", side * 10 - 10, 0, 1, 20, 0, 20)
    end
    self.wings[i] = wing(self.body, 7, -6, -8, 0):setRot(-1, -side * 0.25, -side * 1.15)
    self.tips[i] = wing(self.wings[i], 19.5, 0, 0, -0.3):setRot(0, -side * 0.7, side * 0.4)
    for _, z in ipairs({ -8, 9 }) do
      local thigh = joint(self.body, "thigh", side * 8.5, 2, z):addBox("haunch", -3.5, -3, -4, 7, 13, 8)
      local shin = joint(thigh, "shin", 0, 9, 0):addBox("shank", -2.5, -1, -2.5, 5, 11, 5)
      local foot = joint(shin, "foot", 0, SHIN, 0):addBox("paw", -3, 0, -6, 6, 3, 9)
      table.insert(self.legs, { thigh = thigh, shin = shin, foot = foot, phase = side * z > 0 and 0.5 or 0 })
    end
  end
  self:plantFeet(0, 0)
end

---@param time number
---@param r number
function Jadewing:plantFeet(time, r)
  for _, leg in ipairs(self.legs) do
    local thigh = leg.thigh
    local y = ANKLE_HEIGHT - self.body.y - gait.lift(time, r, leg.phase) * 3
    ik.reach(thigh, leg.shin, SHIN, thigh.x, y, thigh.z + gait.swing(time, r, leg.phase) * 4.5, thigh.z > 0 and -1 or 1)
    leg.foot.xRot = -thigh.xRot - leg.shin.xRot
  end
end

function Jadewing:setupAnim(time, r, bob, yRot, xRot, entity)
  local breath = math.sin(bob * 0.07)
  self.body.y = self.body.y + breath * 0.5
  self:plantFeet(time, math.min(1, r * 2.5))
  look.along(self.neck, yRot * 0.6, xRot * 0.5)
  look.turn(self.head, yRot * 0.4, xRot * 0.5)
  gait.wave(self.tail, "yRot", bob * 0.08 + time * 0.3, 0.16, 0.1)
  local yawn = ease.pulse(bob, 240, 45)
  self.jaw.xRot, self.head.xRot = 0.08 + yawn * 0.7, self.head.xRot - yawn * 0.5
  local beat = entity.onGround and breath * 0.06 or math.sin(bob * 0.5) * 0.7 + 0.4
  for i = 1, 2 do
    local side = i == 1 and 1 or -1
    self.wings[i].zRot = self.wings[i].zRot + side * beat
    self.tips[i].yRot = self.tips[i].yRot + side * yawn * 0.8
  end
end

local model = Jadewing.new()
local CREAM, GOLD = "#f5e7b2", "#f7b23e"

Textures.paint("entity/jadewing", model, function(p)
  p:fill("#3fb58a")
  p:part("body", "link", "thigh"):bricks("#2f9678", { width = 4, height = 3 })
  p:box("barrel", "ring"):band("bottom", 3):fill(CREAM):stripes("#dcc283", { axis = "z" })
  p:box("ridge", "spike"):gradient("#ffd95e", "#f0873a")
  p:part("horn"):gradient("#fffbe8", "#dcc283")
  p:part("jaw"):fill(CREAM):face("top"):fill("#d9607a")
  p:part("foot"):band("front", 1):stripes(CREAM, { axis = "x", width = 1, gap = 1.5 })
  local ink = { k = "#1d3038", w = "#ffffff", y = GOLD, d = "#25806b" }
  p:box("skull"):face("front"):stamp("dddd.\nywkk.\nykkk.\nykkk.\n.yyy.", ink, { x = 1, y = 1, mirror = true })
  p:box("skull"):face("sides"):stamp("..ddd\n.d...\n..ddd\n.d...", ink, { x = -2, y = 5 })
  p:box("skull"):face("top", "back"):spots("#2f9678")
  p:box("skull"):band("bottom", 2, { ragged = 1 }):fill(CREAM)
  p:box("snout"):face("front"):stamp("kk\n..\n..\nw.", ink, { x = 1, y = 1, mirror = true })
  local sail = p:box("sail"):gradient("#f0873a", "#ffdf80", { toward = "back" })
  sail:stripes("#2f9678", { axis = "x", gap = 5.5 })
  for x = 1, 14, 6.5 do
    sail:rect(math.floor(x), 0, 5, 2):erase()
    sail:rect(math.floor(x) + 1, 2, 3, 1):erase()
  end
  local fan = p:part("fan"):erase()
  for step = 0, 4 do
    fan:rect(step * 2, 12 - step * 3, 20 - step * 4, 4 + step * 4):gradient("#f0873a", "#ffdf80", { toward = "back" })
  end
end)

Entities.define("jadewing", {
  width = 1.8,
  height = 2.4,
  health = 100,
  gravity = 0.25,
  pushes = true,
  hurt = function(entity)
    -- It would sooner flap away than fight.
    entity.vy = 0.45
  end,
})

EntityRenderDispatcher.register("jadewing", MobRenderer.new(model, 1.3))
