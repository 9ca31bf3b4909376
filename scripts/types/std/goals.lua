---@meta
-- What `require("std:goals")` gives. An editor reads the colon as a folder.

---@type std.goals
local goals
return goals
