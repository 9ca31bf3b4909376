-- The methods of models and parts that callbacks call for each entity. Unlike the others, they get native code.

---@type Core
local core = ...

---One model's `part`, which looks each path up once.
---@param find fun(model: table, path: string): table
---@param root table
---@return fun(model: table, path: string): table
function core.remembering(find, root)
  local found = {}
  return function(model, path)
    if path == "" then
      return root
    end
    local part = found[path]
    if not part then
      part = find(model, path)
      found[path] = part
    end
    return part
  end
end

---@param part table
---@param x number
---@param y number
---@param z number
function core.setPos(part, x, y, z)
  part.x, part.y, part.z = x, y, z
  return part
end

---@param part table
---@param x number
---@param y number
---@param z number
function core.setRot(part, x, y, z)
  part.xRot, part.yRot, part.zRot = x, y, z
  return part
end
