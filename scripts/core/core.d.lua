---@meta
-- Types for the files of this folder. Each is run once in a new VM, with these two tables as its arguments.

---What the files share. Pack scripts cannot reach it.
---@class Core
---@field api table<string, table> Frozen and made global once every file has run.
---@field [string] any

---Functions and constants written in Rust.
---@alias Native table<string, any>

---Luau's own. The compiler only turns its functions into instructions when they are reached through this name.
---@type table<string, function>
buffer = nil
