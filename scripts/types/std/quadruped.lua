---@meta
-- What `require("std:quadruped")` gives. An editor reads the colon as a folder.

---@type QuadrupedModel
local quadruped
return quadruped
