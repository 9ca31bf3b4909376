local PostModel = Model:extend("PostModel")

function PostModel:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-2, -16, -4, 4, 16, 8):setPos(0, 24, 0)
  self.cap = ModelPart.new(self, 0, 0):setPos(0, -16, 0)
  self.body:addChild(self.cap)
end

function PostModel:advance(entity, dt)
  entity.anim.seconds = (entity.anim.seconds or 0) + dt
end

function PostModel:setupAnim(time, r, bob, yRot, xRot, entity)
  self.cap.x, self.cap.z = entity.data.count + time, entity.anim.seconds or 0
end

EntityRenderDispatcher.register("post", MobRenderer.new(PostModel.new()))

Entities.define("post", {
  health = 10,
  data = { count = 0 },
  tick = function(post)
    post.data.count = post.data.count + 1
  end,
  hurt = function(post, hit)
    hit.damage, post.data.hurt = hit.damage / 2, true
  end,
})
