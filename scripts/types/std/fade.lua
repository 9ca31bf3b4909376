---@meta
-- What `require("std:fade")` gives. An editor reads the colon as a folder.

---@type Fade
local fade
return fade
