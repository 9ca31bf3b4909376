---@meta
-- What only files in tests/ have.

---Declares a test. Each starts with fresh pack state in a fresh, seeded world: flat ground at y = 0, and no entities.
---@class test
---@overload fun(name: string, body: fun())
test = {}

---Declares a test that is listed and not run.
---@param name string
---@param body fun()
function test.skip(name, body) end

---Groups the tests that `body` declares.
---@class describe
---@overload fun(name: string, body: fun())
describe = {}

---Declares a group that is listed and not run.
---@param name string
---@param body fun()
function describe.skip(name, body) end

---Runs before each test of its group or file.
---@param body fun()
function beforeEach(body) end

---Runs after each test of its group or file.
---@param body fun()
function afterEach(body) end

---@class Expectation
---@field never Expectation Turns the matcher that follows into its opposite.
local Expectation = {}

---Starts an assertion.
---@param value any
---@return Expectation
function expect(value) end

---It is this very value.
---@param expected any
function Expectation:toBe(expected) end

---It has the same contents, at any depth.
---@param expected any
function Expectation:toEqual(expected) end

---It is nearly this number, or this table of numbers.
---@param expected number|table
---@param tolerance? number 0.005 by default.
function Expectation:toBeCloseTo(expected, tolerance) end

---It is above a number.
---@param bound number
function Expectation:toBeGreaterThan(bound) end

---It is below a number.
---@param bound number
function Expectation:toBeLessThan(bound) end

---It is nil.
function Expectation:toBeNil() end

---It is a table with this item, or a string with this text.
---@param item any
function Expectation:toContain(item) end

---It is a function that raises an error.
---@param text? string What the error must say.
function Expectation:toThrow(text) end

---@class SnapshotOptions
---@field from? number[]|"front"|"back"|"left"|"right"|"top"|"bottom"|"iso" The camera's place, or a view.
---@field at? number[] What the camera looks at.
---@field size? integer|integer[] Pixels a side, or `{width, height}`. 256 by default.
---@field tolerance? number The share of the covered pixels that may differ. 0.001 by default.
---@field frames? integer Pictures side by side, between which the world runs on. 1 by default.
---@field every? integer The ticks between them. 1 by default.

---Compares a picture of the world with `tests/snapshots/NAME.png`. `mobsmith test --update` writes it.
---@param name string
---@param options? SnapshotOptions
function snapshot(name, options) end

---@class world
world = world

---In tests: runs the world on.
---@param count? integer Ticks, 20 a second. 1 by default.
function world.tick(count) end

---In tests: runs the world on until a condition holds.
---@param condition fun(): any
---@param most? integer It fails after this many ticks. 1,200 by default.
---@return integer ticks How many it took.
function world.tickUntil(condition, most) end

---In tests: saves the world in memory, and loads that with every script started afresh.
function world.restart() end

---In tests: takes the world from `tests/worlds/NAME.world`, and adds the bundled packs.
---@param name string
---@return Entity player
function world.load(name) end

---In tests: adds a player with empty hands, at the origin unless `fields` says otherwise.
---@param fields? table<string, any> Any of an entity's writable fields, `held` and `input` included.
---@return Entity
function world.addPlayer(fields) end

---A sound or a burst of particles that has started.
---@class Effect
---@field kind "sound"|"particles"
---@field id string
---@field x number
---@field y number
---@field z number
---@field volume? number Of a sound.
---@field pitch? number Of a sound.
---@field count? integer Of particles.

---In tests: the sounds and particles since the last call.
---@return Effect[]
function world.effects() end

---A bar or a line on the screen.
---@class HudItem
---@field key string With its namespace.
---@field text string
---@field value? number Of a bar.

---In tests: what packs show on the screen, in the order of their keys.
---@return HudItem[]
function world.hud() end

---Replaces an entity's own inputs: `time`, `r`, `bob`, `yRot`, `xRot`, `attackTime`, `young`, `riding`, `state`,
---`stateTicks`, `["data.NAME"]`, `["query.NAME"]` or `["variable.NAME"]`. `clip` applies a clip, `at` seconds in.
---@alias PoseInputs table<string, any>

---A part's final pose, with the same fields as the part.
---@alias PartPose { x: number, y: number, z: number, xRot: number, yRot: number, zRot: number, xScale: number, yScale: number, zScale: number, visible: boolean, skipDraw: boolean }

---@alias Point { x: number, y: number, z: number }

---@class Entity
local Entity = {}

---In tests: each part's final pose, by its path or by a name that only it has.
---@param inputs? PoseInputs
---@return table<string, PartPose>
function Entity:pose(inputs) end

---In tests: the box around all that is drawn for it, in world blocks.
---@param inputs? PoseInputs With `part`, the box around that part alone.
---@return { min: Point, max: Point, size: Point }
function Entity:bounds(inputs) end

---The worst moments of a walk. A part is nil where its measure is 0.
---@class Motion
---@field slide number Blocks a tick that a planted foot moves.
---@field slidePart? string
---@field sink number Blocks below the ground.
---@field sinkPart? string
---@field pop number Radians that a part turns between two frames.
---@field popPart? string
---@field overlap number Blocks that two parts pass into each other.
---@field overlapPart? string
---@field overlapOtherPart? string

---In tests: walks a copy of it over flat ground for 10 seconds, at 60 frames a second.
---@param inputs? PoseInputs `r` is 1 by default.
---@return Motion
function Entity:motion(inputs) end

---In tests: the first player turns its view.
---@param yaw number Degrees. 0 faces +Z.
---@param pitch number Degrees, positive down.
function Entity:look(yaw, pitch) end

---In tests: the first player presses a button, which acts on what it looks at.
---@param button "attack"|"use"|"pick"|"shoot"|"fly"|"turn"
function Entity:press(button) end

---In tests: the first player takes a slot of its hotbar in hand.
---@param slot integer From 1 to 9.
function Entity:select(slot) end

---In tests: a player uses an entity, however far off.
---@param entity Entity
---@return boolean answered Whether any handler ran.
function Entity:interact(entity) end

---In tests: a player hits an entity, however far off.
---@param entity Entity
---@return boolean landed
function Entity:attack(entity) end

---In tests: a player uses the item in its hand.
---@return boolean answered Whether any handler ran.
function Entity:useItem() end

---In tests: a player uses a block, however far off.
---@param x number
---@param y number
---@param z number
---@return boolean answered Whether any handler ran.
function Entity:useBlock(x, y, z) end

---In tests: a player breaks a block, however far off.
---@param x number
---@param y number
---@param z number
---@return boolean broken
function Entity:breakBlock(x, y, z) end

---In tests: a player places a block, however far off.
---@param x number
---@param y number
---@param z number
---@param id string
---@return boolean placed
function Entity:placeBlock(x, y, z, id) end

---The files of the pack under test. Changes stay in memory, and last for one test.
---@class pack
pack = {}

---A file's text, or nil when there is none.
---@param path string
---@return string?
function pack.read(path) end

---Adds or replaces a file.
---@param path string
---@param text string
function pack.write(path, text) end

---Replaces the first `old` in a file.
---@param path string
---@param old string
---@param new string
function pack.replace(path, old, new) end

---Takes a file away.
---@param path string
function pack.remove(path) end

---Reloads the pack with its changes. It raises the pack's error when it has one.
function pack.reload() end
