---@meta

---@class Textures
Textures = {}

---Makes a texture. With a model it is that model's sheet; with `{width, height}`, or nothing for 16x16, it is a flat
---picture that tiles. A PNG file with the same id replaces it.
---@param id string Such as `"entity/crab"` or `"block/stone"`.
---@param subject Model|number[]
---@param draw fun(brush: Brush) Gets a brush over every face of a clear sheet.
---@return string id With its namespace.
---@overload fun(id: string, draw: fun(brush: Brush)): string
function Textures.paint(id, subject, draw) end

---The mob's own sides, as it stands at rest. Only whole quarter turns of a part count.
---@alias BoxSide "front"|"back"|"left"|"right"|"top"|"bottom"

---Some texels of a texture. Methods that narrow it return a new brush, and methods that paint return the same one.
---@class Brush
local Brush = {}

---Narrows it to parts, without their children.
---@param ... string Names or paths, where `*` stands for anything: `"leg*"`, `"head.*"`.
---@return Brush
function Brush:part(...) end

---Narrows it to some boxes of each part.
---@param ... integer|string Their numbers, from 1, or the names given to `addBox`.
---@return Brush
function Brush:box(...) end

---Narrows it to faces. `"sides"` is left and right, and `"around"` all but the top and bottom.
---@param ... BoxSide|"sides"|"around"
---@return Brush
function Brush:face(...) end

---@class BandOptions
---@field skip? number Pixels between the side and the band.
---@field ragged? number Frays the inner edge by up to this many pixels.

---Narrows it to a slab of each box, such as hooves or a belly.
---@param side BoxSide
---@param depth number Pixels.
---@param options? BandOptions
---@return Brush
function Brush:band(side, depth, options) end

---Narrows it to a rectangle on each face.
---@param x integer Texels from the left, or from the front on a side. -1 touches the far edge.
---@param y integer Texels from the top. -1 touches the bottom.
---@param width integer
---@param height integer
---@return Brush
function Brush:rect(x, y, width, height) end

---Narrows it to the rim of each face.
---@param width? integer 1 by default.
---@return Brush
function Brush:border(width) end

---@class StrokeOptions
---@field grain? number How strongly the paint is mottled and shaded, 0 to 4. 1 by default, and 0 for stamps and eyes.
---@field seed? number Another number gives another random pattern.

---Covers it.
---@param colour Colour
---@param options? StrokeOptions
---@return Brush
function Brush:fill(colour, options) end

---@class NoiseOptions : StrokeOptions
---@field amount? number The share that is covered. 0.3 by default.
---@field size? number|number[] Pixels across a blotch, or three for x, y and z. 2 by default.

---Adds blotches.
---@param colour Colour
---@param options? NoiseOptions
---@return Brush
function Brush:noise(colour, options) end

---@class GradientOptions : StrokeOptions
---@field toward? BoxSide Where the second colour is. `"bottom"` by default.

---Runs from one colour to another across all that it holds.
---@param from Colour
---@param to Colour
---@param options? GradientOptions
---@return Brush
function Brush:gradient(from, to, options) end

---@class StripeOptions : StrokeOptions
---@field axis? "x"|"y"|"z" The way that they follow each other. `"y"`, the default, stacks level stripes.
---@field width? number Pixels. 1 by default.
---@field gap? number Pixels. 2 by default.
---@field offset? number Pixels before the first.
---@field wobble? number Pixels that they wander by.

---Adds stripes that run on round edges and across parts.
---@param colour Colour
---@param options? StripeOptions
---@return Brush
function Brush:stripes(colour, options) end

---@class SpotOptions : StrokeOptions
---@field size? integer Texels across. 2 by default.
---@field spacing? integer Texels from one to the next. 3 more than `size` by default.

---Scatters spots.
---@param colour Colour
---@param options? SpotOptions
---@return Brush
function Brush:spots(colour, options) end

---@class BrickOptions : StrokeOptions
---@field width? integer Texels. 8 by default.
---@field height? integer Texels. 4 by default.

---Cuts the paint that is there into bricks, planks or scales.
---@param mortar Colour
---@param options? BrickOptions
---@return Brush
function Brush:bricks(mortar, options) end

---@class StampOptions : StrokeOptions
---@field x? integer Texels from the left, or from the front on a side. -1 touches the far edge. Centred by default.
---@field y? integer Texels from the top. -1 touches the bottom. Centred by default.
---@field mirror? boolean True also draws its reflection about the middle of the face.

---Draws a small picture on each face.
---@param art string|string[] One letter a texel, and one row a line. `.` leaves a texel as it is.
---@param palette table<string, Colour> A colour for each letter.
---@param options? StampOptions
---@return Brush
function Brush:stamp(art, palette, options) end

---@class EyeOptions : StampOptions
---@field style? "round"|"dot"|"wide"|"sleepy"|"angry" `"round"` by default.
---@field iris? Colour Nearly black by default.

---Stamps a pair of eyes on each face, one texel in from its edges.
---@param options? EyeOptions
---@return Brush
function Brush:eyes(options) end

---Darkens or lightens the paint that is there.
---@param amount number From -1, black, to 1, white.
---@return Brush
function Brush:shade(amount) end

---Makes it clear.
---@return Brush
function Brush:erase() end
