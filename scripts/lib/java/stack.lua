local AXES = { "x", "y", "z" }

---Stands in for the matrix stack of a class's `render`, by moving and scaling each part that is drawn.
---@class std.java.Stack
---@field package root ModelPart
---@field package top table<string, number> A part's place and scale.
---@field package saved table<string, number>[]
---@field package drawn table<ModelPart, boolean>
local Stack = {}
Stack.__index = Stack

function Stack:push()
  local top = self.top
  self.saved[#self.saved + 1] = top
  self.top = { x = top.x, y = top.y, z = top.z, xScale = top.xScale, yScale = top.yScale, zScale = top.zScale }
end

function Stack:pop()
  local depth = #self.saved
  if depth > 0 then
    self.top, self.saved[depth] = self.saved[depth], nil
  end
end

---In blocks.
---@param x number
---@param y number
---@param z number
function Stack:translate(x, y, z)
  local top = self.top
  top.x, top.y, top.z = top.x + 16 * x * top.xScale, top.y + 16 * y * top.yScale, top.z + 16 * z * top.zScale
end

---@param x number
---@param y number
---@param z number
function Stack:scale(x, y, z)
  local top = self.top
  top.xScale, top.yScale, top.zScale = top.xScale * x, top.yScale * y, top.zScale * z
end

---A part that is drawn twice stays where it was first.
---@param part ModelPart
function Stack:draw(part)
  if part == self.root then
    self:drawAll(part.children)
  elseif not self.drawn[part] then
    self.drawn[part] = true
    for _, axis in ipairs(AXES) do
      local field = axis .. "Scale"
      part[axis], part[field] = self.top[axis] + self.top[field] * part[axis], self.top[field] * part[field]
    end
  end
end

---@param part ModelPart
---@param scale number
function Stack:drawScaled(part, scale)
  self:push()
  self:scale(scale, scale, scale)
  self:draw(part)
  self:pop()
end

---@param parts ModelPart[]
function Stack:drawAll(parts)
  for _, part in ipairs(parts) do
    self:draw(part)
  end
end

---@package
---@param part ModelPart
---@return boolean
function Stack:shows(part)
  local isShown = self.drawn[part] or false
  for _, child in ipairs(part.children) do
    isShown = isShown or self:shows(child)
  end
  return isShown
end

---Hides what was not drawn.
function Stack:hideTheRest()
  for _, part in ipairs(self.root.children) do
    part.visible = part.visible and self:shows(part)
  end
end

---@param model Model
---@return std.java.Stack
return function(model)
  local top = { x = 0, y = 0, z = 0, xScale = 1, yScale = 1, zScale = 1 }
  return setmetatable({ root = model:part(""), top = top, saved = {}, drawn = {} }, Stack)
end
