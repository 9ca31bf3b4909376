local atan2, deg, sqrt = math.atan2, math.deg, math.sqrt

local RADIANS = math.pi / 180

---Turns heads, necks and eyes.
---@class std.look
local look = {}

---Adds the entity's gaze to a part.
---@param part ModelPart
---@param yRot number Degrees, as `setupAnim` gets them.
---@param xRot number
function look.turn(part, yRot, xRot)
  part.yRot = part.yRot + yRot * RADIANS
  part.xRot = part.xRot + xRot * RADIANS
end

---Shares the gaze evenly along a neck, so that its last part ends up facing that way.
---@param parts ModelPart[] Each a child of the one before.
---@param yRot number Degrees, as `setupAnim` gets them.
---@param xRot number
function look.along(parts, yRot, xRot)
  local count = #parts
  local yaw, pitch = yRot * RADIANS / count, xRot * RADIANS / count
  for i = 1, count do
    local part = parts[i]
    part.yRot, part.xRot = part.yRot + yaw, part.xRot + pitch
  end
end

---Points a part's front at a place, replacing its `xRot` and `yRot`.
---@param part ModelPart
---@param x number Pixels, in the same space as the part's own position.
---@param y number
---@param z number
function look.at(part, x, y, z)
  local left, down, ahead = x - part.x, y - part.y, part.z - z
  part.yRot = atan2(-left, ahead)
  part.xRot = atan2(down, sqrt(left * left + ahead * ahead))
end

---From a `tick`: turns an entity's head toward a place in the world, as far as a neck goes.
---@param entity Entity
---@param x number Blocks.
---@param y number The height that the entity's feet would have if it looked level.
---@param z number
---@param limit? number Degrees each way. 70 by default.
function look.toward(entity, x, y, z, limit)
  limit = limit or 70
  local dx, dy, dz = x - entity.x, y - entity.y, z - entity.z
  local yaw = (deg(atan2(-dx, dz)) - entity.yaw + 180) % 360 - 180
  local pitch = deg(atan2(-dy, sqrt(dx * dx + dz * dz)))
  entity.headYaw = math.max(-limit, math.min(limit, yaw))
  entity.headPitch = math.max(-limit, math.min(limit, pitch))
end

return look
