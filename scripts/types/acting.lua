---@meta
-- Paths, goals, clips, projectiles, riding, items and the time of day.

---`{x, y, z}` in blocks, or an entity, which stands for the middle of its box.
---@alias Place Entity|number[]

---@class Goal
---@field name string For `entity.goal`, and for `Entities.extend` to replace it by.
---@field when? fun(entity: Entity): any Whether it holds. Without this it always does.
---@field tick? fun(entity: Entity) Runs each tick in which it is the first that holds.
---@field properties? table Plain data by which an export finds the nearest goal of another game.

---@class ProjectileOptions
---@field damage? number To the entity that it strikes. 1 by default.
---@field lifetime? number Ticks after which it is removed. 200 by default.

---@class SpawningOptions
---@field daytime? number[] From and to, where 0 is midnight and 0.5 noon. `{0.8, 0.2}` is the night. All day by default.
---@field on? string|string[] The blocks that it may stand on. Any by default.
---@field group? integer|integer[] How many appear together, or the fewest and the most. 1 by default.
---@field limit? integer No more appear while there are this many. 8 by default.

---What a player's keys ask for.
---@class Input
---@field forward number -1 to 1.
---@field strafe number -1 to 1, positive to the right.
---@field jump boolean
---@field sneak boolean
---@field sprint boolean

---Three numbers. `ease` shapes the way to this key: `"linear"`, `"smooth"`, `"spline"`, `"step"`, or one like `"outBack"`.
---@alias ClipKey { [integer]: number, ease: string? }

---Keys by their time in seconds, or one `{x, y, z}` for the whole clip.
---@alias ClipChannel table<number, ClipKey>|number[]

---@class BoneOptions
---@field position? ClipChannel Pixels, added to the part's `x`, `y` and `z`.
---@field rotation? ClipChannel Radians, added to its `xRot`, `yRot` and `zRot`.
---@field scale? ClipChannel Multiplies its scale.

---@class ClipOptions
---@field length? number Seconds. The time of its last key by default.
---@field loop? boolean|"hold" `"hold"` keeps its last pose until it is stopped.
---@field bones? table<string, BoneOptions> By a part's name or path.
---@field cues? table<number, string> Names by their time in seconds. Each raises a `cue` event.

---@class Clips
Clips = {}

---Adds a clip, which plays on any model that has its parts.
---@param id string
---@param options ClipOptions
function Clips.define(id, options) end

---@class PlayOptions
---@field fade? number Seconds that it takes to fade in, and out at its end. None by default.
---@field speed? number 1 by default.
---@field weight? number How much of it is added. 1 by default.
---@field loop? boolean The clip's own by default.
---@field override? boolean True takes the place of what its channels held, where it would add to them.

---@class ItemOptions
---@field texture? string A flat picture, or what its `model` wears.
---@field block? string It looks like this block.
---@field model? Model
---@field properties? table<string, any> Plain data that only the host gives meaning to.
---@field on? ItemHandlers Handlers of the events that are about it.

---@class Items
Items = {}

---Adds something that a player can hold, and that can lie in the world.
---@param id string
---@param options ItemOptions
function Items.define(id, options) end

---@class Entity
---@field onPath boolean Whether it is on its way, after a `pathTo`. Read-only.
---@field goal? string The name of the goal that it is pursuing. Read-only.
---@field vehicle? Entity What it rides. Read-only.
---@field held? string The id of the item or block in a player's hand. Only a test may write it.
---@field input Input A player's keys, and nil for any other entity. Only a test may write them.
local Entity = {}

---Sends it along a way that fits its body. That ends in `arrive` or `stuck`. It may be called every tick.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, target: Entity|number[])
function Entity:pathTo(x, y, z) end

---Stops it where it is, and ends its path with no event.
function Entity:halt() end

---Blocks from its feet to another's, or to a point. It is `math.huge` when either is gone.
---@param other Entity|number[]
---@return number
function Entity:distanceTo(other) end

---Turns its body toward another, or toward a point.
---@param other Entity|number[]
---@param most? number The most degrees to turn by. Without it, it turns all the way.
function Entity:face(other, most) end

---Whether no block hides another's eyes, or else its middle. Distance and facing do not count.
---@param other Entity
---@return boolean
function Entity:canSee(other) end

---Starts a clip, on top of what its model's callbacks pose. A loop that is playing runs on; any other starts over.
---@param clip string
---@param options? PlayOptions
function Entity:play(clip, options) end

---Stops a clip. It fires no more cues, and no `clipEnd`.
---@param clip string
---@param fade? number Seconds that it takes to fade out. None by default.
function Entity:stop(clip, fade) end

---Whether a clip has been started, and has neither ended nor been stopped.
---@param clip string
---@return boolean
function Entity:isPlaying(clip) end

---Where a locator or a part's pivot is in the world, as posed.
---@param name string
---@return number x
---@return number y
---@return number z
function Entity:locate(name) end

---Seats it on another.
---@param vehicle Entity Its type must have `seats`.
---@param seat? string The first that is free by default.
---@return boolean mounted False when no seat is free.
function Entity:mount(vehicle, seat) end

---Gets it off what it rides.
function Entity:dismount() end

---Those that ride it, in the order of their seats.
---@return Entity[]
function Entity:riders() end

---Gives a player some of an item.
---@param item string
---@param count? integer 1 by default.
---@return boolean given False, with nothing changed, when there is no room.
function Entity:give(item, count) end

---Takes some of an item from a player.
---@param item string
---@param count? integer 1 by default.
---@return boolean taken False, with nothing changed, when there are too few.
function Entity:take(item, count) end

---Whether a player has this item or block in hand.
---@param id string
---@return boolean
function Entity:holds(id) end

---How many of an item a player has.
---@param item string
---@return integer
function Entity:count(item) end

---@class world
world = world

---Whether the block at a place stops bodies.
---@param x number
---@param y number
---@param z number
---@return boolean
function world.isSolid(x, y, z) end

---@class RayOptions
---@field from number[] `{x, y, z}`, in blocks.
---@field direction number[]
---@field range? number Blocks. 128 by default.
---@field ignore? Entity The ray passes through it.

---What a ray met: an `entity`, or else a cell of the world.
---@class RayHit
---@field point number[]
---@field distance number Blocks.
---@field entity? Entity
---@field tag? string The region of the entity.
---@field block? string The block's id. A test's floor has none.
---@field x? integer The block's cell.
---@field y? integer
---@field z? integer

---The first entity or block along a ray. It hurts nothing.
---@param ray RayOptions
---@return RayHit?
function world.raycast(ray) end

---It needs either `velocity` or `at`.
---@class LaunchOptions
---@field from Place
---@field velocity? number[] Blocks a tick.
---@field at? Place What to aim at. The arc allows for gravity.
---@field speed? number Blocks a tick, with `at`. 1 by default.
---@field owner? Entity It passes through its owner, who is the attacker of what it hurts.

---Sets a projectile flying.
---@param type string Its definition must have `projectile`.
---@param options LaunchOptions
---@return Entity
function world.launch(type, options) end

---Leaves some of an item in the world, for a player to pick up.
---@param item string
---@param x number
---@param y number
---@param z number
---@param count? integer 1 by default.
---@return Entity? dropped Nil for a count of 0.
function world.drop(item, x, y, z, count) end

---The time of day, from 0 to 1. 0 is midnight and 0.5 noon.
---@return number
function world.daytime() end
