---@meta
-- Events, timers, states and settings.

---An event of a pack's or a host's. A host may give it more fields.
---@class CustomEvent
---@field entity Entity What it is about. Nil for one from `Events.emit` or `world.after`.
---@field data any A copy of what was sent with it.
---@field cancelled? boolean Set it to ask the host to undo its event.
---@field [string] any

---@class TickEvent

---@class EntityEvent
---@field entity Entity What it is about.

---@class HurtEvent : Hit
---@field cancelled? boolean Set it to undo the hit.

---@class DeathEvent : EntityEvent
---@field attacker? Entity

---@class InteractEvent : EntityEvent
---@field player Entity
---@field item? string The id of what the player holds.

---@class BlockEvent
---@field block string The block's id.
---@field x integer
---@field y integer
---@field z integer
---@field player Entity

---@class BlockUseEvent : BlockEvent
---@field item? string The id of what the player holds.

---@class BlockChangeEvent : BlockEvent
---@field cancelled? boolean Set it to leave the place as it is.

---@class ItemEvent
---@field item string The item's id.
---@field player Entity

---@class PickupEvent : ItemEvent
---@field entity Entity The item, as it lies in the world.
---@field count integer
---@field cancelled? boolean Set it to leave the item where it lies.

---@class ImpactEvent : EntityEvent
---@field point number[] Where it struck.
---@field owner? Entity Who launched it.
---@field target? Entity The entity that it struck.
---@field block? string The id of the block that it struck.

---@class ClipEvent : EntityEvent
---@field clip string The clip's id.

---@class CueEvent : ClipEvent
---@field name string The cue's name.

---The `on` of an entity type or a state. A pack's or a host's event has a namespace: `["demo:calm"]`.
---@class EntityHandlers
---@field spawn? fun(entity: Entity, event: EntityEvent) It has been added. Not when a save loads.
---@field hurt? fun(entity: Entity, event: HurtEvent) Its health is about to drop.
---@field death? fun(entity: Entity, event: DeathEvent) It has died, whatever the cause.
---@field interact? fun(entity: Entity, event: InteractEvent) A player has used it.
---@field arrive? fun(entity: Entity, event: EntityEvent) It has reached the end of its path.
---@field stuck? fun(entity: Entity, event: EntityEvent) It cannot follow its path.
---@field impact? fun(entity: Entity, event: ImpactEvent) It has struck something in flight.
---@field cue? fun(entity: Entity, event: CueEvent) Its clip has reached a cue.
---@field clipEnd? fun(entity: Entity, event: ClipEvent) Its clip has ended.
---@field [string] fun(entity: Entity, event: CustomEvent)

---The `on` of a block. Each handler gets the block's id first.
---@class BlockHandlers
---@field blockUse? fun(block: string, event: BlockUseEvent) A player has used it.
---@field blockPlace? fun(block: string, event: BlockChangeEvent) A player is about to place it.
---@field blockBreak? fun(block: string, event: BlockChangeEvent) A player is about to break it.
---@field impact? fun(block: string, event: ImpactEvent) Something in flight has struck it.
---@field [string] fun(block: string, event: CustomEvent)

---The `on` of an item. Each handler gets the item's id first.
---@class ItemHandlers
---@field interact? fun(item: string, event: InteractEvent) A player has used it on an entity.
---@field itemUse? fun(item: string, event: ItemEvent) A player has used it on nothing that answers.
---@field pickup? fun(item: string, event: PickupEvent) A player is about to pick it up.
---@field [string] fun(item: string, event: CustomEvent)

---@class StateOptions
---@field enter? fun(entity: Entity) Runs as it enters this state. A reload or a loaded save does not enter it again.
---@field tick? fun(entity: Entity) Runs each tick in this state, after the type's `tick`.
---@field leave? fun(entity: Entity) Runs as it leaves for another.
---@field ticks? number How long it lasts, when nothing ends it sooner.
---@field next? string The state that follows then.
---@field on? EntityHandlers Handlers for this state alone. They run before the type's.

---An event must match every key that is given.
---@class EventFilter
---@field type? string The type of its entity.
---@field tag? string One of the `tags` of that type.
---@field block? string
---@field item? string

---@class Events
Events = {}

---Handles an event, whoever raises it. Call it as the script loads.
---@param name string A built-in event, or one with a namespace.
---@param filter EventFilter
---@param handler fun(event: CustomEvent)
---@overload fun(name: string, handler: fun(event: CustomEvent))
---@overload fun(name: "tick", handler: fun(event: TickEvent))
---@overload fun(name: "spawn", handler: fun(event: EntityEvent))
---@overload fun(name: "spawn", filter: EventFilter, handler: fun(event: EntityEvent))
---@overload fun(name: "hurt", handler: fun(event: HurtEvent))
---@overload fun(name: "hurt", filter: EventFilter, handler: fun(event: HurtEvent))
---@overload fun(name: "death", handler: fun(event: DeathEvent))
---@overload fun(name: "death", filter: EventFilter, handler: fun(event: DeathEvent))
---@overload fun(name: "interact", handler: fun(event: InteractEvent))
---@overload fun(name: "interact", filter: EventFilter, handler: fun(event: InteractEvent))
---@overload fun(name: "blockUse", handler: fun(event: BlockUseEvent))
---@overload fun(name: "blockUse", filter: EventFilter, handler: fun(event: BlockUseEvent))
---@overload fun(name: "blockPlace", handler: fun(event: BlockChangeEvent))
---@overload fun(name: "blockPlace", filter: EventFilter, handler: fun(event: BlockChangeEvent))
---@overload fun(name: "blockBreak", handler: fun(event: BlockChangeEvent))
---@overload fun(name: "blockBreak", filter: EventFilter, handler: fun(event: BlockChangeEvent))
---@overload fun(name: "itemUse", handler: fun(event: ItemEvent))
---@overload fun(name: "itemUse", filter: EventFilter, handler: fun(event: ItemEvent))
---@overload fun(name: "pickup", handler: fun(event: PickupEvent))
---@overload fun(name: "pickup", filter: EventFilter, handler: fun(event: PickupEvent))
---@overload fun(name: "arrive", handler: fun(event: EntityEvent))
---@overload fun(name: "arrive", filter: EventFilter, handler: fun(event: EntityEvent))
---@overload fun(name: "stuck", handler: fun(event: EntityEvent))
---@overload fun(name: "stuck", filter: EventFilter, handler: fun(event: EntityEvent))
---@overload fun(name: "impact", handler: fun(event: ImpactEvent))
---@overload fun(name: "impact", filter: EventFilter, handler: fun(event: ImpactEvent))
---@overload fun(name: "cue", handler: fun(event: CueEvent))
---@overload fun(name: "cue", filter: EventFilter, handler: fun(event: CueEvent))
---@overload fun(name: "clipEnd", handler: fun(event: ClipEvent))
---@overload fun(name: "clipEnd", filter: EventFilter, handler: fun(event: ClipEvent))
function Events.on(name, filter, handler) end

---Sends an event to every pack and to the host. Its handlers run after the running callback.
---@param name string With a namespace, such as `"demo:slain"`.
---@param data? any Plain data. Handlers get a copy as `event.data`.
function Events.emit(name, data) end

---@class Entity
---@field state? string The name of its state. Read-only: `setState` changes it.
---@field stateTicks integer Ticks since it entered that state. Read-only.
local Entity = {}

---Runs its state's `leave`, then this one's `enter`. The name of the state that it is in does nothing.
---@param name string
function Entity:setState(name) end

---Sends an event about it, which also reaches the `on` of its state and its type.
---@param name string With a namespace.
---@param data? any Plain data.
function Entity:emit(name, data) end

---Sends an event about it later. The timer lives through reloads and saves, and dies with the entity.
---@param ticks number 20 a second.
---@param name string With a namespace.
---@param data? any Plain data.
function Entity:after(ticks, name, data) end

---Drops its timers of this name.
---@param name string
function Entity:cancel(name) end

---@class world
world = world

---Sends an event later. The timer lives through reloads and saves.
---@param ticks number 20 a second.
---@param name string With a namespace.
---@param data? any Plain data.
function world.after(ticks, name, data) end

---Drops the timers of this name that `world.after` set.
---@param name string
function world.cancel(name) end

---@alias SettingValue boolean|number|string

---@class SettingOptions
---@field default SettingValue Every value is of the same kind as this.
---@field min? number
---@field max? number
---@field choices? SettingValue[] The only values that it may have.
---@field help? string One line, for players.

---@class Settings
Settings = {}

---Adds a value that players choose, and that is saved with the world.
---@param id string
---@param options SettingOptions
function Settings.define(id, options) end

---A setting's value in this world. It works wherever `world` does.
---@param id string
---@return any
function Settings.get(id) end
