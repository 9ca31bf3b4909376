---@meta
-- What `require("std:look")` gives. An editor reads the colon as a folder.

---@type std.look
local look
return look
