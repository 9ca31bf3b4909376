---@meta
-- What `require("std:mth")` gives. An editor reads the colon as a folder.

---@type std.mth
local mth
return mth
