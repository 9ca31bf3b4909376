-- What the tests of the king share.
local fight = {}

---Wakes a king at the origin with a gong, and runs on until he is up.
---@param z number Where the player stands.
---@return Entity king
---@return Entity player
function fight.start(z)
  local king, player = world.spawn("barrow:king"), world.addPlayer({ z = z })
  world.setBlock(8, 0, 0, "barrow:gong")
  player:useBlock(8, 0, 0)
  world.tickUntil(function()
    return king.state ~= "waking"
  end)
  return king, player
end

---@param king Entity
---@param state string
---@return integer ticks
function fight.await(king, state)
  return world.tickUntil(function()
    return king.state == state
  end)
end

---The ids of the sounds and particles since the last call, such as `"sound barrow:roar"`.
---@return string[]
function fight.effects()
  local names = {}
  for i, effect in ipairs(world.effects()) do
    names[i] = effect.kind .. " " .. effect.id
  end
  return names
end

return fight
