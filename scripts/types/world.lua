---@meta

---@alias Side "north"|"south"|"east"|"west"|"top"|"bottom"

---One entity. In ticks, commands and tests it is a live handle. In drawing callbacks it is read-only, and valid only
---until the callback returns.
---@class Entity
---@field id integer Read-only.
---@field type string Such as `"demo:crab"`. Read-only.
---@field x number Its feet, in blocks.
---@field y number +Y is up.
---@field z number
---@field vx number Blocks a tick.
---@field vy number
---@field vz number
---@field pace number Multiplies its type's `speed`. 1 by default.
---@field yaw number Degrees. 0 faces +Z and 90 faces -X.
---@field headYaw number Degrees from `yaw`.
---@field headPitch number Degrees, positive down.
---@field onGround boolean Read-only.
---@field age number Ticks lived. Read-only.
---@field health number It dies at 0.
---@field maxHealth number Its type's `health`. Read-only.
---@field hurtTime number Ticks left of the red flash, from 10. Read-only.
---@field attackTime number How far through a swing it is, 0 to 1.
---@field young boolean True gives it a baby's proportions.
---@field riding boolean True makes a humanoid sit.
---@field name? string Its name tag.
---@field lastHit? string The tag of the region that its latest hit landed in. Read-only.
---@field data table<string, any> Plain values of your own. Saved, and read-only while drawing.
---@field anim table<string, any> Unsaved state for animation. Only `Model:advance` writes it.
local Entity = {}

---Lets it stroll about for this tick.
function Entity:wander() end

---Sends it walking straight toward a point, and ends its path.
---@param x number
---@param y number
---@param z number
function Entity:moveTo(x, y, z) end

---Hits it, outside any region.
---@param amount number
---@param attacker? Entity
function Entity:damage(amount, attacker) end

---Takes it out of the world at once.
function Entity:remove() end

---Gives a value to the Molang of a Bedrock entity.
---@param name string `"query.NAME"` or `"variable.NAME"`.
---@param value number|boolean|string|nil Nil takes it away.
function Entity:setVariable(name, value) end

---Reads a number that follows its scale, such as `"stature:motion"`.
---@param id string
---@return number
function Entity:channel(id) end

---A blow that has landed.
---@class Hit
---@field entity Entity What it landed on.
---@field damage number After regions have multiplied it. `hurt` may change it.
---@field tag? string The region that it landed in.
---@field attacker? Entity
---@field point? number[] Where it landed, for a hit that came along a ray.

---Something that a clip or an animation controller set off.
---@class AnimationEvent
---@field kind "timeline"|"sound"|"particle"
---@field name string A timeline entry's text, or an effect's short name.
---@field effect string The sound or particle that the entity maps `name` to.
---@field source string The clip or controller that holds it.
---@field locator? string Where the effect should come from.

---@class EntityOptions
---@field width? number Blocks. From its model by default.
---@field height? number Blocks. From its model by default.
---@field health? number 20 by default.
---@field speed? number Blocks a tick. 0.08 by default.
---@field gravity? number A multiplier. 0 floats.
---@field hidden? boolean True keeps it out of lists and contact sheets.
---@field tags? string[] For frames to claim it by, and for filters.
---@field data? table<string, any> Fills the keys that an entity's `data` lacks.
---@field properties? table<string, any> Plain data that only the host gives meaning to.
---@field tick? fun(entity: Entity) Runs 20 times a second.
---@field hurt? fun(entity: Entity, hit: HurtEvent) Runs before health drops.
---@field event? fun(entity: Entity, event: AnimationEvent) Runs for each event of its animations.
---@field on? EntityHandlers Handlers of the events that are about it.
---@field state? string The state that it starts in.
---@field states? table<string, StateOptions>
---@field goals? Goal[] The most urgent first. Each tick, the first that holds runs.
---@field pushes? boolean True keeps it out of others that push. By default it does when it has `goals` or is on a path.
---@field seats? string[] Locators or parts that riders sit on.
---@field projectile? ProjectileOptions Makes it something for `world.launch`.
---@field spawning? SpawningOptions When and where it appears by itself.

---@class Entities
Entities = {}

---Gives a type of entity a size, data and behaviour.
---@param id string
---@param options EntityOptions
function Entities.define(id, options) end

---Changes a type of this pack or a dependency. Values replace; `data`, `tags` and callbacks add up; states merge by name.
---@param id string
---@param options EntityOptions
function Entities.extend(id, options) end

---@class BlockOptions
---@field model? string `"std:cube"` by default.
---@field facing? Side The default for placing it.
---@field render? "solid"|"cutout"|"translucent"
---@field textures? table<string, string> A texture for each of the model's slots. `default` serves the rest.
---@field collides? boolean False lets entities through.
---@field fluid? boolean True lets entities swim in it.
---@field properties? table<string, any> Plain data that only the host gives meaning to.
---@field on? BlockHandlers Handlers of the events that are about it.

---@class Blocks
Blocks = {}

---Adds a block.
---@param id string
---@param options BlockOptions
function Blocks.define(id, options) end

---@class Tints
Tints = {}

---Names a colour that block models multiply faces by.
---@param id string In any namespace, such as `"builtin:grass"`.
---@param colour Colour
function Tints.define(id, colour) end

---@class Channels
Channels = {}

---Adds a channel: an entity's scale raised to a power, unless a frame or a command overrides it.
---@param id string
---@param exponent number
function Channels.define(id, exponent) end

---@class CommandOptions
---@field help? string One line, for the console.
---@field run fun(...: string): string? Gets the words that were typed, and returns the reply.

---@class Commands
Commands = {}

---Adds a console command.
---@param name string One word.
---@param options CommandOptions
function Commands.register(name, options) end

---The world, for ticks, hits, events, commands and tests.
---@class world
---@field data table<string, any> Plain values of the running pack's own. Saved with the world.
world = {}

---Adds an entity, at the origin unless `fields` says otherwise.
---@param type string
---@param fields? table<string, any> Any of an entity's writable fields, such as `x`, `yaw`, `young` and `data`.
---@return Entity
function world.spawn(type, fields) end

---The entity with this id, or nil when it is gone.
---@param id integer?
---@return Entity?
function world.entity(id) end

---Every player.
---@return Entity[]
function world.players() end

---Ticks since the world began.
---@return integer
function world.time() end

---@class NearOptions
---@field type? string Only entities of this type.
---@field tag? string Only those whose type has this among its `tags`.
---@field limit? integer The most to give.

---The entities within a distance, nearest first.
---@param centre Entity|number[] An entity, which is left out, or `{x, y, z}`.
---@param radius number Blocks.
---@param options? NearOptions
---@return Entity[]
function world.near(centre, radius, options) end

---@class ShotOptions
---@field from number[] `{x, y, z}`, in blocks.
---@field direction number[]
---@field damage? number 1 by default.
---@field range? number Blocks. 128 by default.
---@field attacker? Entity The ray passes through it.

---Hurts the first entity along a ray. Blocks stop it.
---@param shot ShotOptions
---@return Hit?
function world.shoot(shot) end

---The block at a place, or nil for air.
---@param x number
---@param y number
---@param z number
---@return string? id
---@return Side? facing
function world.getBlock(x, y, z) end

---@class PlaceOptions
---@field facing? Side The block's own default otherwise.

---Places a block.
---@param x number
---@param y number
---@param z number
---@param id string? Nil clears the place.
---@param options? PlaceOptions
function world.setBlock(x, y, z, id, options) end

---Runs a console command. One that fails raises an error.
---@param text string
---@return string reply
function world.command(text) end
