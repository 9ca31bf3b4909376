local Humanoid = require("std:humanoid")
local Quadruped = require("std:quadruped")

---What imported model classes lean on: the game's builders, its way of drawing, and a little of Java's library.
---@class std.java
local java = {}

java.random = require("std:java/random")
java.stack = require("std:java/stack")

---For each part that a builder made: its model, and its children by the names that the builder gave them.
---@type table<ModelPart, { model: Model, children: table<string, ModelPart> }>
local built = {}

---@param model Model
---@param part ModelPart
---@return ModelPart
local function note(model, part)
  built[part] = built[part] or { model = model, children = {} }
  return part
end

---The root that `addChild` starts from.
---@param model Model
---@return ModelPart
function java.mesh(model)
  return note(model, model:part(""))
end

---Sets the sheet's size, and gives the root back.
---@param root ModelPart
---@param width number
---@param height number
---@return ModelPart
function java.layer(root, width, height)
  built[root].model.texWidth, built[root].model.texHeight = width, height
  return root
end

local Recipe = {}
Recipe.__index = Recipe
for _, method in ipairs({ "texOffs", "mirror", "addBox", "setPos", "setRot" }) do
  Recipe[method] = function(recipe, ...)
    recipe[#recipe + 1] = { method = method, ... }
    return recipe
  end
end

---Keeps calls of `texOffs`, `mirror`, `addBox`, `setPos` and `setRot`, for `addChild` to make on a part.
---@return ModelPart
function java.recipe()
  return setmetatable({}, Recipe)
end

---Makes a child. One of that name is emptied instead, and keeps its own children.
---@param parent ModelPart
---@param name string
---@param ... ModelPart Recipes.
---@return ModelPart
function java.addChild(parent, name, ...)
  local model, children = built[parent].model, built[parent].children
  local part = children[name]
  if part then
    part:clearBoxes():texOffs(0, 0):mirror(false):setPos(0, 0, 0):setRot(0, 0, 0)
  else
    part = note(model, ModelPart.new(model, name))
    children[name] = part
    if parent ~= model:part("") then
      parent:addChild(part)
    end
  end
  for _, recipe in ipairs({ ... }) do
    for _, call in ipairs(recipe) do
      part[call.method](part, unpack(call))
    end
  end
  return part
end

---@param parent ModelPart
---@param name string
---@return boolean
function java.hasChild(parent, name)
  return built[parent] ~= nil and built[parent].children[name] ~= nil
end

---In `init`, one that is missing is made empty.
---@param parent ModelPart
---@param name string
---@return ModelPart
function java.getChild(parent, name)
  return built[parent].children[name] or java.addChild(parent, name)
end

---A deformation, which is one number or three, made larger.
---@param grow number|number[]
---@param x number
---@param y? number
---@param z? number
---@return number[]
function java.grow(grow, x, y, z)
  local from = type(grow) == "table" and grow or { grow, grow, grow }
  return { from[1] + x, from[2] + (y or x), from[3] + (z or x) }
end

-- Each is one of our fields, and the game's name for that part.
local HUMANOID = { "head", "hat", "body", "right_arm", "left_arm", "right_leg", "left_leg" }
local QUADRUPED = { "head", "body", "leg0", "leg1", "leg2", "leg3" }
local GAME_NAMES =
  { leg0 = "right_hind_leg", leg1 = "left_hind_leg", leg2 = "right_front_leg", leg3 = "left_front_leg" }

---@param model Model
---@param fields string[]
---@return ModelPart
local function adopt(model, fields)
  local root = java.mesh(model)
  for _, field in ipairs(fields) do
    built[root].children[GAME_NAMES[field] or field] = note(model, model[field])
  end
  return root
end

---@param grow? number|number[]
---@return number?
local function even(grow)
  return type(grow) == "table" and (grow[1] + grow[2] + grow[3]) / 3 or grow --[[@as number?]]
end

---Makes the parts of `std:humanoid`, and gives their root.
---@param model HumanoidModel
---@param grow? number|number[]
---@param drop? number Pixels to move them all down.
---@return ModelPart
function java.humanoid(model, grow, drop)
  Humanoid.init(model, even(grow))
  for _, field in ipairs(HUMANOID) do
    model[field].y = model[field].y + (drop or 0)
  end
  return adopt(model, HUMANOID)
end

---Makes the parts of `std:quadruped`, and gives their root.
---@param model QuadrupedModel
---@param legSize? number
---@param grow? number|number[]
---@return ModelPart
function java.quadruped(model, legSize, grow)
  Quadruped.init(model, legSize, even(grow))
  return adopt(model, QUADRUPED)
end

---@param fields string[]
---@return fun(model: Model, root: ModelPart)
local function binder(fields)
  return function(model, root)
    for _, field in ipairs(fields) do
      model[field] = java.getChild(root, GAME_NAMES[field] or field)
    end
  end
end
java.bindHumanoid, java.bindQuadruped = binder(HUMANOID), binder(QUADRUPED)

---Fixes the sheet's present size on the parts so far, before it changes.
---@param model Model
function java.keepSheet(model)
  for _, part in ipairs(model.parts) do
    part:setTexSize(model.texWidth, model.texHeight)
  end
end

---Scales the whole model about its feet.
---@param model Model
---@param x number
---@param y number
---@param z number
function java.setScale(model, x, y, z)
  local root = model:part("")
  root.xScale, root.yScale, root.zScale = x, y, z
end

---A part and all that lie under it.
---@param part ModelPart
---@return ModelPart[]
function java.allParts(part)
  local all = { part }
  for _, child in ipairs(part.children) do
    java.append(all, java.allParts(child))
  end
  return all
end

---Hides for good each part without a parent that `drawn` does not hold, however deep in its tables.
---@param model Model
---@param drawn table
function java.drawOnly(model, drawn)
  local kept, waiting = { [model.parts] = true }, { drawn }
  for _, holder in ipairs(waiting) do
    if not kept[holder] and getmetatable(holder) ~= "ModelPart" then
      for _, value in pairs(holder) do
        waiting[#waiting + 1] = type(value) == "table" and value or nil
      end
    end
    kept[holder] = true
  end
  local isChild = {}
  for _, part in ipairs(model.parts) do
    for _, child in ipairs(part.children) do
      isChild[child] = true
    end
  end
  for _, top in ipairs(kept[model:part("")] and {} or model.parts) do
    local isDrawn = isChild[top]
    for _, part in ipairs(isDrawn and {} or java.allParts(top)) do
      isDrawn = isDrawn or kept[part]
    end
    top.neverRender = top.neverRender or not isDrawn
  end
end

---@param to ModelPart
---@param from ModelPart
function java.copyPose(to, from)
  to:setPos(from.x, from.y, from.z):setRot(from.xRot, from.yRot, from.zRot)
end

---The sway of an arm at rest.
---@param arm ModelPart
---@param age number
---@param side number 1 for the right, -1 for the left.
function java.bobArm(arm, age, side)
  arm.zRot = arm.zRot + side * (math.cos(age * 0.09) + 1) * 0.05
  arm.xRot = arm.xRot + side * math.sin(age * 0.067) * 0.05
end

---@param right ModelPart
---@param left ModelPart
---@param age number
function java.bobArms(right, left, age)
  java.bobArm(right, age, 1)
  java.bobArm(left, age, -1)
end

---Plays a clip from the start of an animation state.
---@param model Model
---@param start? number|boolean The age at which it started; true for 0; nothing while it is stopped.
---@param clip string
---@param age number
---@param speed? number
function java.animate(model, start, clip, age, speed)
  if start then
    model:applyClip(clip, (age - (start == true and 0 or start)) / 20 * (speed or 1), 1)
  end
end

---Plays a clip by the distance walked.
---@param model Model
---@param clip string
---@param time number
---@param amount number
---@param speed number
---@param scale number
function java.animateWalk(model, clip, time, amount, speed, scale)
  model:applyClip(clip, math.floor(time * 50 * speed) / 1000, math.min(amount * scale, 1))
end

---An array with a dimension for each size.
---@param filling any
---@param size integer
---@param ... integer
---@return any[]
function java.array(filling, size, ...)
  local array = {}
  for i = 1, size do
    array[i] = ... and java.array(filling, ...) or filling
  end
  return array
end

---Adds to a list, and gives it back.
---@param list any[]
---@param more any[]
---@return any[]
function java.append(list, more)
  for i = 1, #more do
    list[#list + 1] = more[i]
  end
  return list
end

---@param ... any[]
---@return any[]
function java.concat(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    java.append(all, list)
  end
  return all
end

return java
