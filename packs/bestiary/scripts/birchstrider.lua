-- A walking birch that looks after a beehive. IK bends its long legs, and the hive is a block attached to its trunk.
local Fade = require("std:fade")
local gait = require("std:gait")
local ik = require("std:ik")
local look = require("std:look")

local BONE, HIVE = 12, "bestiary:hive"
local carrying = Fade.new("carrying", 0.5)

---@class Birchstrider : Model
local Birchstrider = Model:extend("Birchstrider")

function Birchstrider:init()
  self.trunk = ModelPart.new(self, 0, 0):addBox(-3.5, -19, -2, 7, 20, 4):setPos(0, 1, 0)
  self.crown = ModelPart.new(self, 22, 0):addBox(-5, -5, -4, 10, 6, 8, 1.5):setPos(0, -21, 0)
  self.trunk:addChild(self.crown)
  for i, side in ipairs({ 1, -1 }) do
    self.crown:texOffs(22, 14):addBox(side * 6 - 3, i * 5 - 14.5, side * 2 - 3, 6, 5, 6, 0.8)
  end

  local function bone(g)
    return ModelPart.new(self, 56, 12):addBox(-1, -1, -1, 2, 13, 2, { grow = { g, 0, g } })
  end
  self.thighs, self.shins, self.arms, self.forearms = {}, {}, {}, {}
  for i, side in ipairs({ 1, -1 }) do
    self.shins[i], self.forearms[i] = bone(0):setPos(0, BONE - 0.5, 0), bone(-0.25):setPos(0, BONE - 0.5, 0)
    self.thighs[i] = bone(0.25):setPos(side * 2, 0.5, 0):addChild(self.shins[i])
    self.arms[i] = bone(0):setPos(side * 4, -11, 0):setRot(0, 0, -side * 0.15):addChild(self.forearms[i])
    self.trunk:addChild(self.arms[i])
  end
end

function Birchstrider:advance(entity, dt)
  carrying:advance(entity, entity.data.carried ~= false, dt)
end

function Birchstrider:setupAnim(time, r, bob, yRot, xRot, entity)
  local stride, carry = math.min(1, r * 2.5), carrying:value(entity)
  local crouch = 0.3 + stride * 1.5
  look.turn(self.trunk, yRot * 0.4, 0)
  self.trunk.y, self.trunk.zRot = self.trunk.y + crouch, math.sin(bob * 0.05) * 0.03
  self.crown.zRot = math.sin(bob * 0.05 - 1) * 0.06
  gait.arms(self.arms[1], self.arms[2], time * 0.7, stride * (1 - carry), 0.4)
  for i, thigh in ipairs(self.thighs) do
    local lift, reach = gait.lift(time * 0.7, stride, i / 2) * 5, gait.swing(time * 0.7, stride, i / 2) * 8
    thigh.y = thigh.y + crouch
    ik.reach(thigh, self.shins[i], BONE, thigh.x, 24 - lift, reach)
    self.forearms[i].xRot = -0.15 - carry * 1.45
  end
end

local model = Birchstrider.new()

Textures.paint("entity/birchstrider", model, function(p)
  p:fill("#f2efe4"):noise("#4a4548", { amount = 0.22, size = { 3, 1, 3 } })
  local face = p:part("trunk"):face("front")
  face
    :rect(0, 1, 7, 7)
    :fill("#f2efe4")
    :stamp(".......\n.k...k.\n.k...k.\np.....p\n..k.k..\n...k...", { k = "#3a3438", p = "#f5b8a0" }, { y = 1 })
  p:part("crown"):gradient("#ffd84d", "#e8962e"):noise("#c9d64a", { amount = 0.25 }):spots("#fff0a0", { size = 1 })
end)

Blocks.define("hive", {
  textures = {
    default = Textures.paint("block/hive", function(p)
      p:fill("#e8b04a"):bricks("#b8792e", { width = 16, height = 4 })
      p:stamp(".kk.\nkkkk\nkkkk", { k = "#4a2c1a" }, { y = 9 })
    end),
    top = Textures.paint("block/hive_top", function(p)
      p:fill("#e8b04a"):border(2):fill("#c98a35")
    end),
  },
})

Entities.define("birchstrider", {
  width = 0.6,
  height = 3.2,
  health = 30,
  pushes = true,
  data = { carried = HIVE },
  state = "roaming",
  states = {
    roaming = {
      enter = function(entity)
        local left = entity.data.left
        if left and world.getBlock(left.x, left.y, left.z) == HIVE then
          world.setBlock(left.x, left.y, left.z, nil)
          entity.data.carried = HIVE
        end
        entity.data.left = nil
      end,
      tick = function(entity)
        entity:wander()
      end,
    },
    guarding = { ticks = 100, next = "roaming" },
  },
  hurt = function(entity)
    -- It sets the hive down out of harm's way, and stands guard.
    local x, y, z = entity.x + 1.5, entity.y + 0.5, entity.z
    if entity.data.carried == HIVE and not world.getBlock(x, y, z) then
      world.setBlock(x, y, z, HIVE)
      entity.data.carried, entity.data.left = false, { x = x, y = y, z = z }
      entity:setState("guarding")
    end
  end,
})

local renderer = MobRenderer.new(model, 0.45):attach("trunk", {
  block = function(entity)
    return entity.data.carried or nil
  end,
  offset = { 0, -0.5, -7.5 },
  scale = 0.55,
})
EntityRenderDispatcher.register("birchstrider", renderer)
