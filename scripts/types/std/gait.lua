---@meta
-- What `require("std:gait")` gives. An editor reads the colon as a folder.

---@type std.gait
local gait
return gait
