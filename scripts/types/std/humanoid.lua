---@meta
-- What `require("std:humanoid")` gives. An editor reads the colon as a folder.

---@type HumanoidModel
local humanoid
return humanoid
