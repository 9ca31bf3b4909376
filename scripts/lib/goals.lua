local atan2, cos, huge, rad, sin = math.atan2, math.cos, math.huge, math.rad, math.sin

---Ticks between two searches by `type` or `tag`, which cost the most in a crowd.
local SEARCH_TICKS = 5
---A goal that is running holds this much further out, so that a target on the edge does not make it flicker.
local HOLD = 1.5
---How many of the nearest a goal with `sight` tries, since each costs a ray.
local SEEN = 8
---Degrees a tick.
local TURN = 20
---Degrees from straight away, in the order that one who flees tries them.
local ESCAPES = { 0, 45, -45, 90, -90 }

---@class GoalOptions
---@field name? string For `entity.goal` and `Entities.extend`. The function's own name by default.
---@field state? string It holds only in this state.
---@field when? fun(entity: Entity): any It holds only while this gives a true value.
---@field package properties? table

---With none of `target`, `type` and `tag`, the target is the nearest player.
---@class TargetOptions : GoalOptions
---@field target? fun(entity: Entity): Entity? Chooses the target.
---@field type? string The target is the nearest of this type.
---@field tag? string The target is the nearest with this tag.
---@field range? number Blocks within which it notices a target. It lets go at half as far again.
---@field sight? boolean True notices only a target that it can see.

---@class FollowOptions : TargetOptions
---@field distance? number Blocks at which it stops. 2 by default.

---@class TemptOptions : GoalOptions
---@field item string|string[] What the player must hold.
---@field range? number Blocks within which it notices. 8 by default.
---@field sight? boolean True notices only a player that it can see.
---@field distance? number Blocks at which it stops. 2 by default.

---@class AttackOptions : TargetOptions
---@field reach? number Blocks, from its feet to the target's, within which it strikes. 2 by default.
---@field cooldown? number Ticks between two strikes. 20 by default.
---@field damage? number 2 by default.
---@field yields? boolean True gives way to later goals between two strikes.
---@field clip? string Played as it strikes.
---@field strike? fun(entity: Entity, target: Entity) Runs in place of the damage: to wind up, or to throw.

---@class SteerOptions : GoalOptions
---@field speed? number Blocks a tick, times its `pace`. 0.25 by default.
---@field jump? number Its upward speed as it jumps. The default of 0.51 clears one block.

---@alias OptionKind "string"|"function"|"boolean"|"number"|"names"

---@type table<OptionKind, string>
local KINDS = {
  string = "a string",
  ["function"] = "a function",
  boolean = "true or false",
  number = "a number of 0 or more",
  names = "an id or a list of ids",
}
local COMMON = { name = "string", state = "string", when = "function" }
local TARGETED = { target = "function", type = "string", tag = "string", range = "number", sight = "boolean" }

---@param value any
---@param kind OptionKind
---@return boolean
local function isOfKind(value, kind)
  if kind == "number" then
    return type(value) == "number" and value >= 0
  elseif kind ~= "names" then
    return type(value) == kind
  elseif type(value) ~= "table" then
    return type(value) == "string"
  end
  for _, name in pairs(value) do
    if type(name) ~= "string" then
      return false
    end
  end
  return #value > 0
end

---Its errors point at the line that made the goal.
---@param goal string
---@param options any
---@param ... table<string, OptionKind> What it takes, besides what every goal does.
---@return table copy With a `name`.
local function read(goal, options, ...)
  if options ~= nil and type(options) ~= "table" then
    error(("`goals.%s` takes a table of options, and got a %s"):format(goal, type(options)), 3)
  end
  local kinds, names, copy = {}, {}, { name = goal }
  for _, group in ipairs({ COMMON, ... }) do
    for key, kind in pairs(group) do
      kinds[key], names[#names + 1] = kind, key
    end
  end
  table.sort(names)
  for key, value in pairs(options or {}) do
    if not kinds[key] then
      error(("`goals.%s` has no option `%s`; it has %s"):format(goal, tostring(key), table.concat(names, ", ")), 3)
    elseif not isOfKind(value, kinds[key]) then
      error(("the `%s` of `goals.%s` must be %s"):format(key, goal, KINDS[kinds[key]]), 3)
    end
    copy[key] = value
  end
  -- Another game has a like goal, but cannot run the functions that would narrow or change this one.
  if not (copy.when or copy.state or copy.target or copy.strike) then
    copy.properties = { goal = goal, name = copy.name }
    for key, value in pairs(options or {}) do
      copy.properties[key] = value
    end
  end
  if copy.target and (copy.type or copy.tag) then
    error(("`goals.%s` takes a `target`, or a `type` and a `tag`, but not both"):format(goal), 3)
  end
  return copy
end

---@param options GoalOptions
---@param entity Entity
---@return any
local function isAllowed(options, entity)
  return (not options.state or entity.state == options.state) and (not options.when or options.when(entity))
end

---It turns the body, since a head that a script has turned would stay turned once the goal is over.
---@param entity Entity
---@param other Entity
local function standFacing(entity, other)
  if entity.onPath then
    entity:halt()
  end
  entity:face(other, TURN)
end

---@param entity Entity
---@param range number
---@param admits? Admits
---@param mustSee? boolean
---@return Entity?
local function nearestPlayer(entity, range, admits, mustSee)
  local nearest
  for _, player in ipairs(world.players()) do
    local away = entity:distanceTo(player)
    local fits = away <= range and player.health > 0 and (not admits or admits(player))
    if fits and (not mustSee or entity:canSee(player)) then
      nearest, range = player, away
    end
  end
  return nearest
end

---@alias Admits fun(player: Entity): boolean
---@alias Wants fun(entity: Entity, target: Entity, isRunning: boolean): boolean
---@alias Pursuit { range: number, act: fun(entity: Entity, target: Entity), admits: Admits?, wants: Wants? }

---Makes a goal that has a target.
---@param options TargetOptions
---@param pursuit Pursuit Its `range` is the default.
---@return Goal
local function pursue(options, pursuit)
  local name, choose, wants = options.name, options.target, pursuit.wants
  local range = options.range or choose and huge or pursuit.range
  local limit = options.sight and SEEN or 1
  local filter = (options.type or options.tag) and { type = options.type, tag = options.tag, limit = limit }
  -- It only carries a target from `when` to `tick`, within one tick, so a restart loses nothing.
  ---@type table<Entity, Entity>
  local targets = setmetatable({}, { __mode = "k" })

  ---@param entity Entity
  ---@param isRunning boolean
  ---@return Entity?
  local function find(entity, isRunning)
    local within, mustSee = isRunning and range * HOLD or range, options.sight and not isRunning
    if choose then
      local target = choose(entity)
      if target and (target.health or 0) > 0 and entity:distanceTo(target) <= within then
        return (not mustSee or entity:canSee(target)) and target or nil
      end
    elseif not filter then
      return nearestPlayer(entity, within, pursuit.admits, mustSee)
    elseif isRunning or (world.time() + entity.id) % SEARCH_TICKS == 0 then
      for _, target in ipairs(world.near(entity, within, filter)) do
        if not mustSee or entity:canSee(target) then
          return target
        end
      end
    end
  end

  return {
    name = name,
    properties = options.properties,
    when = function(entity)
      if not isAllowed(options, entity) then
        return false
      end
      local isRunning = entity.goal == name
      local target = find(entity, isRunning)
      if not target or wants and not wants(entity, target, isRunning) then
        return false
      end
      targets[entity] = target
      return true
    end,
    tick = function(entity)
      local target = targets[entity]
      targets[entity] = nil
      -- The tick of another in the crowd may have done away with it.
      if target and (target.health or 0) > 0 then
        pursuit.act(entity, target)
      end
    end,
  }
end

---Ready-made goals. Each function makes one, for the `goals` of `Entities.define`.
---@class std.goals
local goals = {}

---Strolls about. It always holds, so it goes last.
---@param options? GoalOptions
---@return Goal
function goals.wander(options)
  local own = read("wander", options)
  return {
    name = own.name,
    properties = own.properties,
    when = (own.when or own.state) and function(entity)
      return isAllowed(own, entity)
    end,
    tick = function(entity)
      entity:wander()
    end,
  }
end

---Catches up with a target within 16 blocks, and gives way to later goals while it is close.
---@param options? FollowOptions
---@return Goal
function goals.follow(options)
  local own = read("follow", options, TARGETED, { distance = "number" })
  local close = own.distance or 2
  return pursue(own, {
    range = 16,
    wants = function(entity, target, isRunning)
      return entity:distanceTo(target) > (isRunning and close or close + 1.5)
    end,
    act = function(entity, target)
      entity:pathTo(target)
    end,
  })
end

---Whether there is ground or water within the drop that `moveTo` will take.
---@param x number
---@param y number
---@param z number
---@return boolean
local function hasFloor(x, y, z)
  for drop = 0, 3 do
    if world.isSolid(x, y - 0.5 - drop, z) or world.getBlock(x, y - 0.5 - drop, z) then
      return true
    end
  end
  return false
end

---Runs from a target within 6 blocks, veering along walls and cliffs.
---@param options? TargetOptions
---@return Goal
function goals.flee(options)
  return pursue(read("flee", options, TARGETED), {
    range = 6,
    -- No path is asked for: a point that is merely away may lie inside a hill, which is the dearest search of all.
    act = function(entity, target)
      local x, y, z = entity.x, entity.y, entity.z
      local away = atan2(x - target.x, z - target.z)
      for _, veer in ipairs(ESCAPES) do
        local dx, dz = sin(away + rad(veer)), cos(away + rad(veer))
        if not world.isSolid(x + dx, y + 1.5, z + dz) and (not entity.onGround or hasFloor(x + dx, y, z + dz)) then
          return entity:moveTo(x + dx, y, z + dz)
        end
      end
    end,
  })
end

---Chases a target within 16 blocks, and strikes when it is in reach and in sight. The tick of its next strike is kept in
---`entity.data`, as `attackReady` or, for a goal of another name, that name and `Ready`.
---@param options? AttackOptions
---@return Goal
function goals.attack(options)
  local timing = { reach = "number", cooldown = "number", yields = "boolean" }
  local own = read("attack", options, TARGETED, timing, { damage = "number", clip = "string", strike = "function" })
  if own.strike and own.damage then
    error("`goals.attack` takes a `damage` or a `strike`, but not both", 2)
  end
  local reach, ready = own.reach or 2, own.name .. "Ready"
  ---@param entity Entity
  ---@return boolean
  local function isReady(entity)
    return world.time() >= (entity.data[ready] or 0)
  end
  return pursue(own, {
    range = 16,
    wants = own.yields and isReady or nil,
    act = function(entity, target)
      if entity:distanceTo(target) > reach or not entity:canSee(target) then
        return entity:pathTo(target)
      end
      standFacing(entity, target)
      if not isReady(entity) then
        return
      end
      entity.data[ready] = world.time() + (own.cooldown or 20)
      if own.clip then
        entity:play(own.clip)
      end
      if own.strike then
        own.strike(entity, target)
      else
        target:damage(own.damage or 2, entity)
      end
    end,
  })
end

---Comes to a player within 8 blocks who holds an item, and waits there.
---@param options TemptOptions
---@return Goal
function goals.tempt(options)
  local own = read("tempt", options, { item = "names", range = "number", sight = "boolean", distance = "number" })
  if not own.item then
    error('`goals.tempt` needs an `item`, as in goals.tempt({ item = "carrot" })', 2)
  end
  local close, item = own.distance or 2, own.item
  local items = type(item) == "table" and item or { item }
  return pursue(own, {
    range = 8,
    admits = function(player)
      for _, id in ipairs(items) do
        -- `holds` refuses an unknown id, and a full one may be of a pack that is just absent.
        if player.held == id or not id:find(":", 1, true) and player:holds(id) then
          return true
        end
      end
      return false
    end,
    act = function(entity, player)
      if entity:distanceTo(player) > close then
        entity:pathTo(player)
      else
        standFacing(entity, player)
      end
    end,
  })
end

---Stands, and turns to face a target within 6 blocks.
---@param options? TargetOptions
---@return Goal
function goals.lookAt(options)
  return pursue(read("lookAt", options, TARGETED), { range = 6, act = standFacing })
end

---Goes where a player in its first taken seat looks and steers, and hops up steps by itself.
---@param options? SteerOptions
---@return Goal
function goals.steer(options)
  local own = read("steer", options, { speed = "number", jump = "number" })
  local speed = own.speed or 0.25
  return {
    name = own.name,
    properties = own.properties,
    when = function(entity)
      local rider = isAllowed(own, entity) and entity:riders()[1]
      return rider and rider.input
    end,
    tick = function(entity)
      local rider = entity:riders()[1]
      local input = rider and rider.input
      if not input then
        return
      end
      local look = rad(rider.yaw)
      entity:face({ entity.x - sin(look), entity.y, entity.z + cos(look) }, TURN)
      local s, c = sin(rad(entity.yaw)), cos(rad(entity.yaw))
      local dx, dz = -s * input.forward - c * input.strafe, c * input.forward - s * input.strafe
      local pace = speed * entity.pace / math.max(1, (dx * dx + dz * dz) ^ 0.5)
      entity.vx, entity.vz = dx * pace, dz * pace
      local x, y, z = entity.x + dx * 1.3, entity.y, entity.z + dz * 1.3
      -- One that swims has no ground to push off, and floats lower than the bank's foot.
      local swims = world.getBlock(entity.x, y, entity.z) and not world.isSolid(entity.x, y, entity.z)
      local isAtStep = world.isSolid(x, y + 0.7, z) and not world.isSolid(x, y + (swims and 2.2 or 1.7), z)
      if isAtStep and swims or entity.onGround and (input.jump or isAtStep) then
        entity.vy = own.jump or 0.51
      end
    end,
  }
end

return goals
