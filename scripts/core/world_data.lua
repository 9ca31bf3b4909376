-- `world.data`: the pack's own table, which is kept in step with Rust's copy just as an entity's is.

---@type Core, Native
local core, _ = ...

local fetch = core.fetched.fetch

---@type FetchedRecord
local record

function core.forgetWorldData()
  record = { id = -1, holder = {}, count = 0, mayBeLarge = true }
end
core.forgetWorldData()

---@return table
local function open()
  if record.isOpen then
    return record.holder.data
  end
  return fetch(record)
end

setmetatable(core.api.world, {
  __metatable = "world",
  __index = function(_, key)
    return key == "data" and open() or nil
  end,
  __newindex = function(world, key, value)
    if key ~= "data" then
      rawset(world, key, value)
    else
      open()
      record.holder.data = value or false
    end
  end,
})
