-- One model serves as the projectile and as what the king holds before he throws.

---@class Boulder : Model
local Boulder = Model:extend("Boulder")

function Boulder:init()
  self.texWidth, self.texHeight = 64, 64
  self.rock = ModelPart.new(self, 0, 0):addBox(-4.5, -4.5, -4.5, 9, 9, 9):setPos(0, 17, 0)
  self.rock:texOffs(0, 18):addBox(-5.5, -3.5, -4, 11, 7, 8, { rotation = { 0.5, 0.4, 0 } })
  self.rock:texOffs(0, 33):addBox(-3.5, -5.5, -4, 7, 11, 8, { rotation = { 0, -0.6, 0.3 } })
end

function Boulder:setupAnim(_, _, bob)
  self.rock:setRot(bob * 0.4, 0, bob * 0.13)
end

return Boulder.new()
