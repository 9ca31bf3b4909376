---@meta
-- What `require("std:citadel")` gives. An editor reads the colon as a folder.

---@type std.citadel
local citadel
return citadel
