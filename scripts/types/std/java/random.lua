---@meta
-- What `require("std:java/random")` gives.

---@type fun(seed: number): std.java.Random
local random
return random
