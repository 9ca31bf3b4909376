---@meta
-- What `require("std:ik")` gives. An editor reads the colon as a folder.

---@type std.ik
local ik
return ik
