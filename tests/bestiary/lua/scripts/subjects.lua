EntityRenderDispatcher.register("biped", MobRenderer.new(require("std:humanoid").new()))
EntityRenderDispatcher.register("beast", MobRenderer.new(require("std:quadruped").new(6)))
