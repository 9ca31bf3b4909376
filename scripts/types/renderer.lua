---@meta

---sRGB: `{r, g, b [, a]}` in 0..1, or `"#rrggbb"` or `"#rrggbbaa"`.
---@alias Colour number[]|string

---How a model is shaded. A function runs for each entity in each frame.
---@class Material
---@field texture? string|fun(entity: Entity, bob: number): string? A texture id, such as `"entity/crab"`.
---@field tint? Colour|fun(entity: Entity, bob: number): Colour? Multiplies the texture.
---@field overlay? Colour|fun(entity: Entity, bob: number): Colour? Mixed over the texture, by its alpha.
---@field uvOffset? number[]|fun(entity: Entity, bob: number): number[]? Scrolls the texture. 1 is its whole size.
---@field blend? "cutout"|"translucent"|"additive" `"cutout"` by default.
---@field emissive? boolean True ignores lighting.
---@field cull? boolean True leaves out the backs of faces.

---@class LayerOptions : Material
---@field model? Model Takes the base model's pose, path by path. The base model by default.
---@field when? fun(entity: Entity): any Shows the layer while it returns a true value.

---@class AttachOptions : Material
---@field model? Model Its (0, 0, 0) sits on the part.
---@field block? string|fun(entity: Entity): string? A block's id. Its bottom centre sits on the part.
---@field offset? number[] Pixels from the part's pivot.
---@field rotation? number[] Radians about x, y and z.
---@field scale? number 1 by default.
---@field when? fun(entity: Entity): any Shows the attachment while it returns a true value.

---Draws a model with its textures, armour, layers and attachments. Each method that adds to it returns it.
---@class MobRenderer
---@field className string The name given to `extend`.
---@field model Model The base model.
MobRenderer = {}

---Makes a renderer.
---@param model Model
---@param armorModel? Model What `prepareArmor`'s textures are drawn on.
---@param shadowRadius? number Blocks.
---@return MobRenderer
---@overload fun(model: Model, shadowRadius: number): MobRenderer
function MobRenderer.new(model, armorModel, shadowRadius) end

---Makes a subclass, to override `getTexture` or `prepareArmor`.
---@param name string For messages.
---@return any class
function MobRenderer:extend(name) end

---Gets the arguments of `new`. An override must call up with a model.
---@param ... any
function MobRenderer:init(...) end

---Override it to choose each entity's texture.
---@param entity Entity
---@return string? id Nil keeps the usual one.
function MobRenderer:getTexture(entity) end

---Override it to dress the armour model.
---@param entity Entity
---@param layer integer 0 to 3.
---@param partialTick number
---@return string? id A texture, or nil to leave that layer out.
function MobRenderer:prepareArmor(entity, layer, partialTick) end

---Sets the base model's look.
---@param material Material
---@return MobRenderer
function MobRenderer:setMaterial(material) end

---Sets the base model's texture, which is `entity/NAME` by default.
---@param id string
---@return MobRenderer
function MobRenderer:setTexture(id) end

---Draws a model over the base, in the same pose. With no `texture` it wears the base's.
---@param layer LayerOptions
---@return MobRenderer
function MobRenderer:addLayer(layer) end

---Makes a model or a block ride on a part.
---@param path string The part's path, or a name that only it has.
---@param attachment AttachOptions
---@return MobRenderer
function MobRenderer:attach(path, attachment) end

---Wears `entity.data.armor = { head =, chest =, legs =, feet = }`, each a texture on the classic 64x32 layout, and
---holds the block `entity.data.held` in `right_arm`.
---@class HumanoidMobRenderer : MobRenderer
HumanoidMobRenderer = {}

---Makes a renderer for a model with the parts of `std:humanoid`.
---@param model Model
---@param shadowRadius? number Blocks.
---@return HumanoidMobRenderer
function HumanoidMobRenderer.new(model, shadowRadius) end

---Says which renderer draws which type of entity.
---@class EntityRenderDispatcher
EntityRenderDispatcher = {}

---Gives a type its renderer. A higher pack may replace a lower pack's by its full id.
---@param id string
---@param renderer MobRenderer
---@return MobRenderer
function EntityRenderDispatcher.register(id, renderer) end

---A dependency's renderer, for `setMaterial`, `addLayer` and `attach`. Several packs' additions stack.
---@param id string
---@return MobRenderer
function EntityRenderDispatcher.get(id) end
