-- What only a test can do to its world and its pack. Each call is served in runtime/harness/scope.rs.

---@type table<string, any>, table<string, any>
local core, native = ...

-- Scripts run while a request is served. A tick or a picture takes in the whole world, and the rest much less.
local request, requestOfAll = core.bind(native.request, "Anything"), core.bind(native.request, "Everything")

---A method of entities that is served by the request of its name.
---@param name string
---@return function
local function method(name)
  return core.bind(function(...)
    return native.request(name, ...)
  end, "Anything", name)
end

local pose = method("pose")

function core.api.world.tick(count)
  requestOfAll("tick", count or 1)
end

function core.api.world.tickUntil(condition, most)
  most = most or 1200
  if type(condition) ~= "function" or type(most) ~= "number" then
    error("`world.tickUntil` takes a function, and then the most ticks to wait", 0)
  end
  for ticks = 0, most do
    if condition() then
      return ticks
    elseif ticks < most then
      requestOfAll("tick", 1)
    end
  end
  error("the condition of `world.tickUntil` still did not hold after " .. most .. " ticks", 0)
end

function core.api.world.restart()
  requestOfAll("restart")
end

function core.api.world.load(name)
  local player = requestOfAll("load", name)
  return player and core.handleOf(player)
end

---@param parts table<string, table>
---@param name any
---@return table?
local function findPart(parts, name)
  if type(name) ~= "string" then
    return nil
  end
  local wanted, found = name:lower(), {}
  for path, pose in pairs(parts) do
    if path:lower() == wanted then
      return pose
    elseif path:lower():sub(-#wanted - 1) == "." .. wanted then
      found[#found + 1] = pose
    end
  end
  return #found == 1 and found[1] or nil
end

function core.entityMethods.pose(entity, inputs)
  return setmetatable(pose(entity, inputs), { __index = findPart })
end

core.entityMethods.bounds, core.entityMethods.motion = method("bounds"), method("motion")

function core.api.world.effects()
  return request("effects")
end

function core.api.world.hud()
  return request("hud")
end

function core.api.world.addPlayer(fields)
  fields = fields or {}
  if type(fields) ~= "table" then
    error("the fields of `world.addPlayer` must be a table", 0)
  end
  local player = core.handleOf(request("addPlayer", fields.x or 0, fields.y or 0, fields.z or 0))
  for key, value in pairs(fields) do
    player[key] = value
  end
  -- Its `spawn` event is waiting.
  requestOfAll("settle")
  return player
end

for _, name in ipairs({ "useBlock", "useItem", "breakBlock", "placeBlock", "look", "press", "select" }) do
  core.entityMethods[name] = method(name)
end

for _, name in ipairs({ "interact", "attack" }) do
  local serve = method(name)
  core.entityMethods[name] = function(player, entity)
    return serve(player, core.entityIds[entity] or error("`player:" .. name .. "()` needs an entity", 0))
  end
end

local getInput, setInput = core.entityGetters.input, method("input")
core.entitySetters.held, core.entitySetters.input = method("held"), setInput

-- So that `player.input.forward = 1` reaches the player.
function core.entityGetters.input(player)
  return getInput(player)
    and setmetatable({}, {
      __index = function(_, key)
        return getInput(player)[key]
      end,
      __newindex = function(_, key, value)
        local input = getInput(player)
        input[key] = value
        setInput(player, input)
      end,
    })
end

function core.api.snapshot(name, options)
  requestOfAll("snapshot", name, options)
end

local pack = {}

function pack.read(path)
  return request("read", path)
end

function pack.write(path, text)
  request("write", path, text)
end

function pack.remove(path)
  request("remove", path)
end

function pack.replace(path, old, new)
  if type(old) ~= "string" or type(new) ~= "string" then
    error("`pack.replace` takes a path, the text to find, and the text to put in its place", 0)
  end
  local text = pack.read(path) or error("this pack has no " .. path, 0)
  local first, last = text:find(old, 1, true)
  if not first then
    error(path .. " does not contain " .. core.compare.show(old), 0)
  end
  pack.write(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

function pack.reload()
  requestOfAll("reload")
end

core.api.pack = pack
