-- How the Barrow King moves and sounds. A cue is the moment at which king.lua acts, so moving one retimes the fight.

local REST = { 0, 0, 0 }

---Keys for a move that gathers itself, lets fly, holds for a moment and recovers, all in a second and a half.
---@param gathered number[]
---@param struck number[]
---@return table<number, number[]>
local function blow(gathered, struck)
  return {
    [0] = REST,
    [0.65] = { gathered[1], gathered[2], gathered[3], ease = "outCubic" },
    [0.8] = { struck[1], struck[2], struck[3], ease = "inQuad" },
    [1.05] = struck,
    [1.5] = { 0, 0, 0, ease = "inOutSine" },
  }
end

Clips.define("slam", {
  length = 1.5,
  cues = { [0.8] = "slam" },
  bones = {
    body = { rotation = blow({ -0.3, 0.3, 0 }, { 0.55, -0.3, 0 }), position = blow({ 0, -1, 0 }, { 0, 1, 0 }) },
    head = { rotation = blow({ 0.2, -0.3, 0 }, { -0.45, 0.3, 0 }) },
    jaw = { rotation = blow({ 0.1, 0, 0 }, { 0.5, 0, 0 }) },
    cape = { rotation = blow({ 0.25, 0, 0 }, { 0.2, 0, 0 }) },
    arms_1 = { rotation = blow({ -0.7, 0, -0.4 }, { 0.3, 0, -0.4 }) },
    arms_2 = { rotation = blow({ -2.6, 0, -0.3 }, { -1.45, 0, -0.15 }) },
    paws_2 = { rotation = blow({ 0.8, 0, 0.4 }, { 1.3, 0, 0.4 }) },
    maul = { rotation = blow({ 0.5, 0, 0 }, { 1.22, 0, 0 }) },
  },
})

Clips.define("throw", {
  length = 1.5,
  cues = { [0.8] = "throw" },
  bones = {
    body = { rotation = blow({ -0.25, -0.5, 0 }, { 0.3, 0.4, 0 }) },
    head = { rotation = blow({ 0.15, 0.5, 0 }, { -0.3, -0.4, 0 }) },
    arms_1 = { rotation = blow({ -3, 0, 0.4 }, { -2.1, 0, 0.1 }) },
    paws_1 = { rotation = blow({ -0.4, 0, 0 }, { 0.3, 0, 0 }) },
    -- The boulder is attached to the palm, so it comes and goes with its scale.
    palm = { scale = { [0] = REST, [0.25] = { 1, 1, 1 }, [0.78] = { 1, 1, 1 }, [0.8] = REST } },
  },
})

Clips.define("roar", {
  length = 1.5,
  cues = { [0.7] = "roar" },
  bones = {
    body = { rotation = blow({ 0.4, 0, 0 }, { -0.25, 0, 0 }) },
    head = { rotation = blow({ 0.4, 0, 0 }, { -0.2, 0, 0 }) },
    jaw = { rotation = blow(REST, { 0.9, 0, 0 }) },
    beard = { rotation = blow({ -0.7, 0, 0 }, { -0.5, 0, 0 }) },
    cape = { rotation = blow(REST, { 0.8, 0, 0 }) },
    arms_1 = { rotation = blow({ -0.6, 0.4, 0 }, { -1, -1.1, -0.2 }) },
    arms_2 = { rotation = blow({ -0.3, 0, 0 }, { -0.9, 1.1, -0.1 }) },
    maul = { rotation = blow(REST, { 0.9, 0, 0 }) },
    paws_1 = { rotation = blow({ -0.8, 0, 0 }, { -0.7, 0, 0 }) },
  },
})

Clips.define("sleep", {
  length = 4,
  loop = true,
  cues = { [1] = "snore" },
  bones = {
    body = {
      position = { 0, 8, 0 },
      rotation = {
        [0] = { 0.05, 0, 0 },
        [2] = { -0.03, 0, 0, ease = "inOutSine" },
        [4] = { 0.05, 0, 0, ease = "inOutSine" },
      },
    },
    head = { rotation = { 0.2, 0, 0.15 } },
    lids = { position = { 0, 0, -1 } },
    beard = { rotation = { -0.5, 0, 0 } },
    cape = { rotation = { 0.15, 0, 0 }, scale = { 1, 0.85, 1 } },
    arms_1 = { rotation = { -0.3, 0, 0 } },
    paws_1 = { rotation = { -1, 0.7, 0 } },
    paws_2 = { rotation = { 0, 0.4, 0 } },
    legs_1 = { position = { 1, 6, -6 }, rotation = { -1.55, -0.3, 0 } },
    legs_2 = { position = { -1, 6, -6 }, rotation = { -1.55, 0.3, 0 } },
  },
})

Sounds.define("snore", {
  wave = "saw",
  frequency = { 48, 66, 52 },
  length = 1.4,
  attack = 0.7,
  decay = 0.7,
  noise = 0.3,
  lowpass = 450,
  volume = 0.3,
})
Sounds.define(
  "growl",
  { wave = "saw", frequency = { 95, 62 }, length = 0.4, noise = 0.25, vibrato = { 2, 28 }, lowpass = 800 }
)
Sounds.define("roar", {
  wave = "saw",
  frequency = { 70, 135, 115, 55 },
  overtones = { 1.5, 2.02 },
  length = 1.8,
  attack = 0.12,
  decay = 0.7,
  noise = 0.35,
  vibrato = { 1.5, 26 },
  lowpass = 1500,
  volume = 1,
})
Sounds.define("swing", { wave = "noise", length = 0.3, attack = 0.18, decay = 1, lowpass = 1400, volume = 0.4 })
Sounds.define(
  "slam",
  { wave = "sine", frequency = { 130, 45, 30 }, length = 0.8, noise = 0.45, lowpass = 500, decay = 3, volume = 1 }
)

Particles.define(
  "snore",
  { count = 3, colour = "#e8f4ff", size = 0.14, lifetime = 50, speed = 0.01, velocity = { 0, 0.03, 0 }, drag = 0.02 }
)
Particles.define("dust", {
  count = 90,
  colour = "#8a6a48",
  fade = "#d9cbb8",
  size = 0.2,
  spread = { 1, 0, 1 },
  speed = 0.35,
  velocity = { 0, 0.15, 0 },
  gravity = 0.6,
})
Particles.define("rage", {
  count = 80,
  colour = "#ffd75e",
  fade = "#e8452c",
  spread = 0.8,
  speed = 0.3,
  velocity = { 0, 0.1, 0 },
  emissive = true,
})
