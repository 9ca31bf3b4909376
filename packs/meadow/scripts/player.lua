-- The player: a rambler in a straw hat. The world puts the block in hand into `entity.data.held`.

local HumanoidModel = require("std:humanoid")

---@class PlayerModel : HumanoidModel
local PlayerModel = HumanoidModel:extend("PlayerModel")

function PlayerModel:init()
  HumanoidModel.init(self, 0)
  local straw, edge = { 56, 16, 64, 24 }, { 56, 16, 64, 17 }
  self.hat:addBox(-6.5, -6.25, -6.5, 13, 0.75, 13, {
    uv = { top = straw, bottom = straw, left = edge, right = edge, front = edge, back = edge },
  })
end

EntityRenderDispatcher.register("player", HumanoidMobRenderer.new(PlayerModel.new(), 0.4))
Entities.define("player", { width = 0.6, height = 1.9, speed = 0.22, pushes = true, hidden = true })
