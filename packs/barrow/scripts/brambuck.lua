-- A pet. Three berries tame it; then it follows whoever fed it, and can be ridden.
local goals = require("std:goals")

local MEALS_TO_TAME = 3

---@param buck Entity
---@param event { player: Entity, item: string? }
---@return boolean ate
local function feed(buck, event)
  if event.item ~= "barrow:berries" or not event.player:take("berries", 1) then
    return false
  end
  buck.health = buck.maxHealth
  buck:play("munch")
  world.sound("munch", buck)
  world.particles("petals", buck, { count = 6 })
  return true
end

Entities.define("brambuck", {
  width = 0.9,
  height = 1.6,
  health = 30,
  speed = 0.16,
  seats = { "seat" },
  data = { meals = 0 },
  state = "wild",
  states = {
    wild = {
      on = {
        interact = function(buck, event)
          if not feed(buck, event) then
            return Hud.text("hint", "It wants berries. Right-click a bush to pick some", { ticks = 100 })
          end
          buck.data.meals = buck.data.meals + 1
          if buck.data.meals < MEALS_TO_TAME then
            return Hud.text("hint", "It would like another", { ticks = 60 })
          end
          buck.data.owner = event.player.id
          buck:setState("tame")
          world.sound("bleat", buck)
          world.particles("petals", buck)
          Hud.text("hint", "The brambuck is yours. Right-click it to ride", { ticks = 160 })
        end,
      },
    },
    tame = {
      tick = function(buck)
        if #buck:riders() > 0 then
          buck:play("carry", { fade = 0.4 })
        else
          buck:stop("carry", 0.4)
        end
      end,
      on = {
        interact = function(buck, event)
          local ate = buck.health < buck.maxHealth and feed(buck, event)
          if not ate and event.player:mount(buck) then
            world.sound("bleat", buck, { pitch = 1.2 })
            Hud.text("hint", "W A S D to steer, Space to leap, Shift to get off", { ticks = 120 })
          end
        end,
      },
    },
  },
  goals = {
    goals.steer({ speed = 0.36, jump = 0.62 }),
    goals.tempt({ item = "berries" }),
    goals.follow({
      distance = 3,
      target = function(buck)
        return buck.data.owner and world.entity(buck.data.owner)
      end,
    }),
    goals.lookAt({ range = 10 }),
    goals.wander({ state = "wild" }),
  },
})
