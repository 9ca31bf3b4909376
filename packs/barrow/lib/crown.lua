-- One model serves as the loot and as what the king wears.

---@class Crown : Model
local Crown = Model:extend("Crown")

function Crown:init()
  self.walls = {}
  for i = 1, 4 do
    local wall = ModelPart.new(self, 21, 0):addBox(-4.5, -3, -4.5, 8, 3, 1)
    wall:texOffs(39, 0):addBox(-4.5, -5, -4.5, 2, 2, 2):texOffs(0, 0):addBox(-1, -6, -4.5, 2, 3, 1)
    wall:texOffs(47, 0):addBox(-1, -2.5, -5.2, 2, 2, 1)
    self.walls[i] = wall:setPos(0, 24, 0):setRot(0, (i - 1) * math.pi / 2, 0)
  end
  self.cap = ModelPart.new(self, 0, 0):addBox(-3.5, -3.5, -3.5, 7, 3, 7):setPos(0, 24, 0)
end

return Crown.new()
