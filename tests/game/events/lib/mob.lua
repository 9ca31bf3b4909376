local Box = Model:extend("Box")

function Box:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0)
end

-- Defines a type that is drawn as one cube.
return function(id, options)
  EntityRenderDispatcher.register(id, MobRenderer.new(Box.new()))
  Entities.define(id, options)
end
