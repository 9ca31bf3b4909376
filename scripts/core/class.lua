-- Single inheritance, for models and renderers.

---@type Core, Native
local core, _ = ...

local freeze = rawget(table, "freeze")

---Makes `root` a class whose `new` and whose subclasses' `new` call `construct`.
---@param root table
---@param rootName string
---@param construct fun(instance: table, ...: any)
---@param configure? fun(class: table, options: any)
function core.rootClass(root, rootName, construct, configure)
  ---@param class table
  ---@param name string
  local function complete(class, name)
    local metatable = freeze({ __index = class })
    class.className = name
    class.new = function(...)
      local instance = setmetatable({}, metatable)
      -- `Class:new(...)` is a common slip, and can only mean `Class.new(...)`.
      if ... == class then
        construct(instance, select(2, ...))
      else
        construct(instance, ...)
      end
      return instance
    end
  end

  ---@param parent table
  ---@param name string
  ---@param options? table
  ---@return table
  function root.extend(parent, name, options)
    if type(parent) ~= "table" or type(name) ~= "string" then
      error("`extend` needs a class and a name, as in `" .. rootName .. ':extend("Name")`', 2)
    end
    local class = setmetatable({}, freeze({ __index = parent }))
    complete(class, name)
    if configure then
      configure(class, options)
    end
    return class
  end

  complete(root, rootName)
end
