---@meta
-- Sounds, particles and the HUD.

---@class SoundOptions
---@field wave? "sine"|"triangle"|"square"|"saw"|"noise" `"triangle"` by default.
---@field length? number Seconds. 0.3 by default.
---@field frequency? number|number[] Hertz, or a list to glide through. 440 by default.
---@field notes? number|number[] Semitones from the frequency. They share the length, and each is struck anew.
---@field overtones? number|number[] Multiples of the frequency that sound with it, each fainter than the last.
---@field attack? number Seconds that a note takes to get loud. 0.005 by default.
---@field decay? number How steeply a note dies away: 1 is evenly, and more is sooner. 2 by default.
---@field noise? number The share of it that is hiss, 0 to 1.
---@field vibrato? number[] `{semitones, swings a second}`.
---@field lowpass? number Hertz above which it is muffled.
---@field volume? number Its loudest moment, 0 to 1. 0.7 by default.

---@class Sounds
Sounds = {}

---Makes a sound from a few numbers. A file in `sounds/` with the same id replaces it.
---@param id string
---@param options? SoundOptions
function Sounds.define(id, options) end

---@class ParticleOptions
---@field count? integer In one burst. 12 by default.
---@field colour? Colour Light grey by default.
---@field fade? Colour What that turns into over a life.
---@field size? number Blocks. 0.1 by default.
---@field lifetime? number The most ticks that one lives. 20 by default.
---@field spread? number|number[] Blocks from the burst's place that one may start, or that for each axis. 0.2 by default.
---@field speed? number The most blocks a tick that one is thrown with, in any direction. 0.08 by default.
---@field velocity? number[] Blocks a tick that all of them start with as well.
---@field gravity? number 1 falls, and below 0 rises. 0 by default.
---@field drag? number The share of its speed that one loses in a tick. 0.1 by default.
---@field emissive? boolean True ignores lighting.

---@class Particles
Particles = {}

---Adds a kind of burst of particles.
---@param id string
---@param options? ParticleOptions
function Particles.define(id, options) end

---@class world
world = world

---@class SoundingOptions
---@field volume? number Multiplies its loudness.
---@field pitch? number Multiplies its speed.

---Plays a sound.
---@param id string
---@param place Place
---@param options? SoundingOptions
function world.sound(id, place, options) end

---@class BurstOptions
---@field count? integer Its definition's by default.

---Starts a burst of particles.
---@param id string
---@param place Place
---@param options? BurstOptions
function world.particles(id, place, options) end

---@class HudTextOptions
---@field colour? Colour
---@field ticks? number It goes by itself after this many.

---@class HudBarOptions : HudTextOptions
---@field text? string|number Its label.
---@field value? number How full it is, 0 to 1. 1 by default.

---What packs show on the screen. It works wherever `world` does, and is saved with the world.
---@class Hud
Hud = {}

---Shows a bar, in place of whatever had that key.
---@param key string
---@param options? HudBarOptions
function Hud.bar(key, options) end

---Shows a line of text, in place of whatever had that key.
---@param key string
---@param text string|number
---@param options? HudTextOptions
function Hud.text(key, text, options) end

---Takes a bar or a line away.
---@param key string
function Hud.remove(key) end
