-- Mobs whose motion has a known measure. Each has two cubes of 2 pixels that are 6 apart, and its foot is on the ground.

local function walker(id, setupAnim)
  local Walker = Model:extend("Walker")
  function Walker:init()
    self.foot = ModelPart.new(self, 0, 0):addBox(-1, -2, -1, 2, 2, 2):setPos(3, 24, 0)
    self.hand = ModelPart.new(self, 0, 0):addBox(-1, -2, -1, 2, 2, 2):setPos(-3, 22, 0)
    self.elbow = ModelPart.new(self, 0, 0):setPos(0, 10, 0)
    self.elbow:addChild(ModelPart.new(self, "thumb", 0, 0):addBox(0, 0, 0, 4, 1, 1))
  end
  Walker.setupAnim = setupAnim
  EntityRenderDispatcher.register(id, MobRenderer.new(Walker.new(), 0.3))
end

-- At full pace a mob covers 4 pixels a tick.
local function steps(pixels)
  return function(self, time)
    local phase = time % 8
    self.foot.z = (2 - math.abs(phase - 4)) * pixels
    self.foot.y = phase < 4 and 24 or 21
  end
end

walker("statue", function() end)
walker("stepper", steps(4))
walker("shuffler", steps(2))
walker("wader", function(self, time)
  self.foot.y = 24 + math.sin(time * math.pi / 2) * 3
end)
walker("twitcher", function(self, time, r, bob)
  self.hand.yRot = bob % 40 < 20 and 0 or 1.25
  -- A whole turn looks like none.
  self.elbow.yRot = bob * 0.03 % (2 * math.pi) * 2
end)
walker("clapper", function(self, time)
  self.hand.x, self.hand.y = 1 - math.cos(time * math.pi / 2) * 1.5, 24
end)

Clips.define("wave", { bones = { hand = { rotation = { [0] = { 0, 0, 0 }, [2] = { 1, 0, 0 } } } } })
