-- The Barrow King, a boss in three phases. His goals choose an attack, which is a state that plays a clip, and the
-- clip's cue lands it. All of that is data, so this file can be saved in mid-swing.
local goals = require("std:goals")

local SLAM_DAMAGE = 5
local SLAM_RADIUS = 2.5
---Blocks from him at which a foe has got away.
local LEASH = 32
local TITLES = { "The Barrow King", "The Barrow King, roused", "The Barrow King, enraged" }

---@param king Entity
---@return Entity? foe Nil once it has fallen or fled.
local function foe(king)
  local player = king.data.foe and world.entity(king.data.foe)
  return player and player.health > 0 and king:distanceTo(player) < LEASH and player or nil
end

---@param state string
---@return fun(king: Entity)
local function goTo(state)
  return function(king)
    king:setState(state)
  end
end

---A state that lasts as long as the clip of its name.
---@param clip string
---@return StateOptions
local function performing(clip)
  return {
    enter = function(king)
      world.sound("growl", king)
      king:play(clip, { speed = king.pace })
    end,
    tick = function(king)
      -- He stops turning before the blow falls, which leaves time to dodge.
      if king.stateTicks < 8 then
        king:face(foe(king) or king, 20)
      end
    end,
    on = { clipEnd = goTo("chase") },
  }
end

---@type table<string, fun(king: Entity)>
local CUES = {
  slam = function(king)
    local x, _, z = king:locate("stone")
    world.sound("slam", { x, king.y, z })
    world.particles("dust", { x, king.y, z })
    for _, victim in ipairs(world.players()) do
      if victim:distanceTo({ x, king.y, z }) < SLAM_RADIUS then
        victim:damage(SLAM_DAMAGE, king)
        victim.vx, victim.vy, victim.vz = (victim.x - king.x) * 0.25, 0.45, (victim.z - king.z) * 0.25
      end
    end
  end,
  throw = function(king)
    world.sound("swing", king)
    world.launch("boulder", { from = { king:locate("palm") }, at = foe(king) or king, speed = 0.8, owner = king })
  end,
  roar = function(king)
    king.data.phase, king.pace = 3, 1.4
    world.sound("roar", king)
    world.particles("rage", king)
  end,
  snore = function(king)
    world.sound("snore", king)
    world.particles("snore", { king:locate("jaw") })
  end,
}

Entities.define("king", {
  width = 1.6,
  height = 2.9,
  health = 180,
  speed = 0.13,
  tags = { "boss" },
  data = { phase = 1 },
  tick = function(king)
    if king.state ~= "asleep" then
      -- It lapses by itself, so that it goes with him however he goes.
      Hud.bar("king", { text = TITLES[king.data.phase], value = king.health / king.maxHealth, ticks = 5 })
    end
  end,
  state = "asleep",
  states = {
    asleep = {
      enter = function(king)
        king.health, king.pace, king.data.phase = king.maxHealth, 1, 1
        king.data.bed = { king.x, king.y, king.z }
        king:face(foe(king) or king)
        king:play("sleep", { fade = 1 })
      end,
      leave = function(king)
        king:stop("sleep", 1)
        world.sound("growl", king, { pitch = 0.7 })
      end,
      on = {
        hurt = function(_, hit)
          hit.cancelled = true
          Hud.text("hint", "Only the gong can wake him", { ticks = 80 })
        end,
        ["barrow:gong"] = function(king, event)
          king.data.foe = event.data.player
          king:setState("waking")
          Hud.text("hint", "Left-click to strike, R to shoot. Keep clear of the maul!", { ticks = 140 })
        end,
      },
    },
    waking = { ticks = 30, next = "chase" },
    chase = {
      tick = function(king)
        local left = king.health / king.maxHealth
        if not foe(king) then
          king:setState("homeward")
        elseif left <= 1 / 3 and king.data.phase < 3 then
          king:setState("roar")
        elseif left <= 2 / 3 then
          king.data.phase = math.max(king.data.phase, 2)
        end
      end,
    },
    slam = performing("slam"),
    throw = performing("throw"),
    roar = performing("roar"),
    homeward = {
      tick = function(king)
        king:pathTo(king.data.bed)
      end,
      on = { arrive = goTo("asleep"), stuck = goTo("asleep") },
    },
  },
  goals = {
    goals.attack({
      name = "slam",
      state = "chase",
      target = foe,
      range = 3.5,
      reach = 3.5,
      cooldown = 40,
      strike = goTo("slam"),
    }),
    goals.attack({
      name = "throw",
      state = "chase",
      target = foe,
      sight = true,
      reach = LEASH,
      cooldown = 90,
      strike = goTo("throw"),
      yields = true,
      when = function(king)
        return king.data.phase >= 2
      end,
    }),
    goals.follow({ name = "chase", state = "chase", target = foe, distance = 0 }),
  },
  on = {
    cue = function(king, cue)
      if CUES[cue.name] then
        CUES[cue.name](king)
      end
    end,
    death = function(king)
      world.sound("roar", king, { pitch = 0.7 })
      world.particles("dust", king)
      world.drop("crown", king.x, king.y + 1, king.z)
      Hud.text("hint", "The king has fallen. Take his crown!", { ticks = 140 })
    end,
  },
})
