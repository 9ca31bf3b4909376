-- Extends another pack's boss. Once he has roared he ices over, and each slam scatters a ring of shards.
local SHARDS = 8

---@param king Entity
local function scatter(king)
  local x, _, z = king:locate("stone")
  for i = 1, SHARDS do
    local dx, dz = math.sin(i / SHARDS * 2 * math.pi), math.cos(i / SHARDS * 2 * math.pi)
    local from = { x + dx, king.y + 0.5, z + dz }
    world.launch("shard", { from = from, velocity = { dx * 0.35, 0.3, dz * 0.35 }, owner = king })
  end
end

-- These run as well as the king's own handlers, and after them.
Entities.extend("barrow:king", {
  data = { frozen = false },
  states = {
    asleep = {
      enter = function(king)
        king.data.frozen = false
      end,
    },
  },
  on = {
    cue = function(king, cue)
      if cue.name == "roar" then
        king.data.frozen = true
        world.particles("snow", king, { count = 120 })
      elseif cue.name == "slam" and king.data.frozen then
        scatter(king)
      end
    end,
    death = function(king)
      if king.data.frozen then
        world.drop("rime", king.x, king.y + 1, king.z)
      end
    end,
  },
})
