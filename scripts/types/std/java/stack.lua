---@meta
-- What `require("std:java/stack")` gives.

---@type fun(model: Model): std.java.Stack
local stack
return stack
