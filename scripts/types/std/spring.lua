---@meta
-- What `require("std:spring")` gives. An editor reads the colon as a folder.

---@type Spring
local spring
return spring
