-- It comes out at night to light a traveller's way, and flies off at dawn.
local goals = require("std:goals")

local DUSK, DAWN = 0.78, 0.22

Sounds.define(
  "twinkle",
  { wave = "sine", frequency = 1046, notes = { 0, 7, 4, 12 }, overtones = { 2.76 }, length = 0.7, volume = 0.2 }
)
Particles.define("motes", {
  count = 2,
  colour = "#fff2b0",
  fade = "#8b8ad6",
  size = 0.05,
  lifetime = 40,
  speed = 0.02,
  gravity = 0.05,
  emissive = true,
})

Entities.define("gloamling", {
  width = 0.6,
  height = 1.3,
  health = 4,
  speed = 0.1,
  gravity = 0,
  spawning = { daytime = { DUSK, DAWN }, group = { 1, 3 }, limit = 6 },
  tick = function(moth)
    if moth.age % 10 == 0 then
      world.particles("motes", moth)
    end
    if math.random(300) == 1 then
      world.sound("twinkle", moth, { pitch = 0.8 + math.random() * 0.4 })
    end
  end,
  state = "abroad",
  states = {
    abroad = {
      tick = function(moth)
        local now = world.daytime()
        if now > DAWN and now < DUSK then
          moth:setState("leaving")
        end
      end,
    },
    leaving = {
      tick = function(moth)
        moth.vy = moth.stateTicks * 0.001
        if moth.stateTicks >= 100 then
          world.particles("motes", moth, { count = 30 })
          moth:remove()
        end
      end,
    },
  },
  goals = { goals.follow({ state = "abroad", range = 32, distance = 4 }), goals.wander({ state = "abroad" }) },
})
