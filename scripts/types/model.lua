---@meta

---A mob's shape and animation. Extend it, make parts in `init`, and pose them in `setupAnim`.
---
---Model space is in pixels, 16 to a block: +X is the mob's left, +Y down and -Z forward. The ground is at y = 24.
---@class Model
---@field className string The name given to `extend`.
---@field texWidth number Texels across the sheet. 64 by default.
---@field texHeight number Texels down the sheet. 32 by default.
---@field yHeadOffs? number Pixels that a baby's head moves down. With neither offset, the halved body carries it.
---@field zHeadOffs? number Pixels that a baby's head moves back.
---@field babyHeadScale number 0.75 by default. The rest of a baby is halved.
---@field headParts? (string|ModelPart)[] The top-level parts of a baby's head. By default `head`, `hat` and `hair`.
---@field young boolean Set for each entity before its callbacks.
---@field riding boolean Set for each entity before its callbacks.
---@field attackTime number How far through a swing the entity is, 0 to 1. Set before its callbacks.
---@field parts ModelPart[] Every part, parents first.
Model = {}

---@class ExtendOptions
---@field geometry? string A Bedrock or Blockbench geometry. Each bone is a field of `self` when `init` runs.

---Makes a subclass. Write `---@class Name : Model` above it for the editor to follow its fields.
---@param name string For messages.
---@param options? ExtendOptions
---@return any class
function Model:extend(name, options) end

---Makes a model: runs `init` with these arguments, then fixes its shape and rest pose.
---@param ... any
---@return Model
function Model.new(...) end

---Override it to make the parts. Call up with `Parent.init(self, ...)`.
---@param ... any The arguments of `new`.
function Model:init(...) end

---Override it to move springs and fades on. It is the only place to write `entity.anim`.
---@param entity Entity
---@param dt number Seconds since the last call for this entity.
function Model:advance(entity, dt) end

---Override it to pose parts before `setupAnim` does.
---@param entity Entity
---@param time number Limb swing, which advances with distance.
---@param r number How far the limbs swing, 0 to 1.
---@param partialTick number How far this frame is between two ticks, 0 to 1.
function Model:prepareMobModel(entity, time, r, partialTick) end

---Override it to pose the parts. It runs for each entity in each frame, from the rest pose, and writes only to parts.
---@param time number Limb swing, which advances with distance.
---@param r number How far the limbs swing, 0 to 1.
---@param bob number Age in ticks, 20 a second, fractional between ticks.
---@param yRot number Degrees that the head is turned from the body.
---@param xRot number Degrees that the head looks down.
---@param entity Entity
function Model:setupAnim(time, r, bob, yRot, xRot, entity) end

---From `prepareMobModel` or `setupAnim`: adds a clip to the pose.
---@generic T
---@param self T
---@param id string
---@param seconds number The clip's clock.
---@param weight? number 1 by default.
---@return T
function Model:applyClip(id, seconds, weight) end

---Finds a part by its path, or by a name that only it has. `""` is the root above every part, which pivots at the feet.
---@param nameOrPath string
---@return ModelPart
function Model:part(nameOrPath) end

---Says where named boxes lie on the sheet.
---@generic T
---@param self T
---@param key string `"part.box"`, or `"part"` for all of its named boxes.
---@param u number
---@param v number
---@return T
function Model:setMapTex(key, u, v) end

---A joint that carries boxes and other parts. Its shape is fixed once `init` returns. Each method returns the part.
---@class ModelPart
---@field x number Pixels from its parent's pivot, toward the mob's left.
---@field y number Pixels down.
---@field z number Pixels back.
---@field xRot number Radians. A point turns about X first, then Y, then Z.
---@field yRot number Radians.
---@field zRot number Radians.
---@field xScale number 1 leaves the size alone. Children scale too.
---@field yScale number
---@field zScale number
---@field visible boolean False hides it and its children.
---@field skipDraw boolean True hides its own boxes alone.
---@field neverRender boolean True hides it and its children for good. Set it in `init`.
---@field bMirror boolean True reflects the texture of the boxes that are added next.
---@field name string Read-only.
---@field children ModelPart[] Read-only.
ModelPart = {}

---Makes a part, in `init`. One with no name takes the name of its field: `self.legs[2]` is `legs_2`.
---@param model Model
---@param u? number Where its boxes lie on the sheet.
---@param v? number
---@return ModelPart
---@overload fun(model: Model, name: string, u?: number, v?: number): ModelPart
function ModelPart.new(model, u, v) end

---A face's rectangle on the sheet: `{u1, v1, u2, v2}` in texels.
---@class FaceRectangle
---@field [integer] number
---@field rotation? 0|90|180|270 Degrees clockwise.

---A face that is left out is not drawn.
---@class FaceRectangles
---@field left? FaceRectangle
---@field right? FaceRectangle
---@field top? FaceRectangle
---@field bottom? FaceRectangle
---@field front? FaceRectangle
---@field back? FaceRectangle

---@class BoxOptions
---@field grow? number|number[] Pixels that each side moves out, or three for x, y and z. The UVs stay.
---@field mask? integer The faces to draw: left 1, right 2, top 4, bottom 8, front 16, back 32.
---@field mirror? boolean Reflects the texture.
---@field rotation? number[] Radians about x, y and z.
---@field pivot? number[] What `rotation` turns about. The box's centre by default.
---@field uv? FaceRectangles Replaces the box unwrap.

---Adds a box. On the sheet it takes `2 * (w + d)` by `d + h` texels. A size of 0 makes a plane.
---@param x number Its least corner, in pixels from the part's pivot.
---@param y number
---@param z number
---@param w number
---@param h number
---@param d number
---@param g? number|BoxOptions A number grows it.
---@return ModelPart
---@overload fun(self: ModelPart, name: string, x: number, y: number, z: number, w: number, h: number, d: number, g?: number|BoxOptions): ModelPart
function ModelPart:addBox(x, y, z, w, h, d, g) end

---Adds a box with some faces left out.
---@param x number
---@param y number
---@param z number
---@param w number
---@param h number
---@param d number
---@param g number Grows it.
---@param mask integer The faces to draw: left 1, right 2, top 4, bottom 8, front 16, back 32.
---@return ModelPart
function ModelPart:addBoxWithMask(x, y, z, w, h, d, g, mask) end

---Adds a box whose bottom face is flipped, as player skins have it.
---@param x number
---@param y number
---@param z number
---@param w number
---@param h number
---@param d number
---@param g? number|BoxOptions
---@return ModelPart
function ModelPart:addHumanoidBox(x, y, z, w, h, d, g) end

---Adds a free face. Each corner is `{x, y, z, u, v}`, counter-clockwise seen from outside.
---@param a number[]
---@param b number[]
---@param c number[]
---@param d? number[] Left out for a triangle.
---@return ModelPart
function ModelPart:addQuad(a, b, c, d) end

---Adds a named point that follows the part, for a host to read.
---@param name string
---@param x number Pixels from the part's pivot.
---@param y number
---@param z number
---@return ModelPart
function ModelPart:addLocator(name, x, y, z) end

---Makes another part move with this one. It returns this part, not the child.
---@param child ModelPart
---@return ModelPart
function ModelPart:addChild(child) end

---Says where the boxes that are added next lie on the sheet.
---@param u number
---@param v number
---@return ModelPart
function ModelPart:texOffs(u, v) end

---Gives this part a sheet size of its own.
---@param w number
---@param h number
---@return ModelPart
function ModelPart:setTexSize(w, h) end

---Reflects the texture of the boxes that are added next.
---@param on? boolean True by default.
---@return ModelPart
function ModelPart:mirror(on) end

---Sets `x`, `y` and `z`.
---@param x number
---@param y number
---@param z number
---@return ModelPart
function ModelPart:setPos(x, y, z) end

---Sets `xRot`, `yRot` and `zRot`.
---@param x number Radians.
---@param y number
---@param z number
---@return ModelPart
function ModelPart:setRot(x, y, z) end

---Turns the part's own boxes beneath its animation. Children do not inherit it.
---@param x number Radians.
---@param y number
---@param z number
---@return ModelPart
function ModelPart:setBindRot(x, y, z) end

---Takes away the part's boxes and quads, such as those that a parent class gave it.
---@return ModelPart
function ModelPart:clearBoxes() end

---Does nothing. It is accepted so that ported code runs.
---@param ... any
---@return ModelPart
function ModelPart:compile(...) end
