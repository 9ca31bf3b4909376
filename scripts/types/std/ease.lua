---@meta
-- What `require("std:ease")` gives. An editor reads the colon as a folder.

---@type std.ease
local ease
return ease
