-- What only a test can do to its world and its pack. Each call is served in runtime/harness/scope.rs.

---@type table<string, any>, table<string, any>
local core, native = ...

---Scripts run while a request is served, so entities' data goes to the host before it and is read back after it.
---@param name string
---@param ... any
---@return any
local function request(name, ...)
  return core.outside(native.request, name, ...)
end

function core.api.world.tick(count)
  request("tick", count or 1)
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
  return setmetatable(request("pose", core.idOf(entity, "entity:pose()"), inputs), { __index = findPart })
end

function core.entityMethods.bounds(entity, inputs)
  return request("bounds", core.idOf(entity, "entity:bounds()"), inputs)
end

function core.api.snapshot(name, options)
  request("snapshot", name, options)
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
  request("reload")
end

core.api.pack = pack
