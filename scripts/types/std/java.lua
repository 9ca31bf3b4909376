---@meta
-- What `require("std:java")` gives. An editor reads the colon as a folder.

---@type std.java
local java
return java
