-- Every creature's voice. They are kept together so that they can be tuned against each other.

---@type table<string, SoundOptions>
local VOICES = {
  birchstrider = { wave = "saw", length = 0.9, frequency = { 70, 95, 60 }, vibrato = { 2, 23 }, lowpass = 900 },
  cairnwarden = { wave = "square", length = 1, frequency = { 62, 44 }, noise = 0.5, attack = 0.1, lowpass = 350 },
  chimewisp = { wave = "sine", length = 1.2, frequency = 1047, notes = { 0, 7, 4 }, overtones = { 2.76, 5.4 } },
  cinderpup = { wave = "saw", length = 0.32, frequency = { 520, 380, 560, 360 }, notes = { 0, 1 }, lowpass = 1800 },
  coralquid = { wave = "sine", length = 0.4, frequency = { 220, 520 }, notes = { 0, 3, -2, 5 }, decay = 3 },
  cotsnail = { wave = "sine", length = 0.5, frequency = { 190, 150, 230 }, attack = 0.15, volume = 0.4 },
  drizzler = { wave = "noise", length = 1.4, attack = 0.3, lowpass = 260 },
  duskskitter = { wave = "square", length = 0.3, frequency = 1900, notes = { 0, 2, 0, 3, 1 }, noise = 0.6, decay = 6 },
  fluttertome = { wave = "noise", length = 0.45, notes = { 0, 0, 0, 0, 0, 0 }, lowpass = 4500, volume = 0.35 },
  inchling = { wave = "sine", length = 0.18, frequency = { 1300, 1750 }, volume = 0.3 },
  jadewing = { wave = "saw", length = 1.3, frequency = { 110, 190, 85 }, noise = 0.3, attack = 0.2, lowpass = 1100 },
  marmalump = { wave = "sine", length = 0.3, frequency = { 120, 340, 160 }, vibrato = { 3, 28 } },
  pipwick = { wave = "sine", length = 0.25, frequency = { 1900, 2700 }, notes = { 0, 2 }, volume = 0.4 },
  pomplama = {
    wave = "saw",
    length = 0.7,
    frequency = { 290, 250 },
    vibrato = { 1, 11 },
    attack = 0.08,
    lowpass = 1300,
  },
  scoopling = { length = 0.6, frequency = 784, notes = { 0, 4, 7, 4 }, overtones = 4, volume = 0.4 },
  snapcoffer = { wave = "square", length = 0.24, frequency = 140, notes = { 0, -3 }, noise = 0.5, decay = 8 },
  sporemonger = { length = 0.5, frequency = { 170, 150, 215 }, notes = { 0, 0 }, overtones = { 2, 3 }, attack = 0.05 },
  tatterjack = { wave = "noise", length = 0.5, notes = { 0, 0 }, attack = 0.1, lowpass = 2400, volume = 0.4 },
  trufflet = { wave = "saw", length = 0.35, frequency = { 105, 135, 90 }, notes = { 0, 2 }, noise = 0.3, lowpass = 750 },
  waypost = { length = 0.12, frequency = { 330, 210 }, noise = 0.2, decay = 5 },
}

---@param entity Entity
---@param pitch number
local function cry(entity, pitch)
  world.sound(entity.type, entity, { pitch = pitch * (entity.young and 1.4 or 1) })
end

local HAS_VOICE = {}

for name, voice in pairs(VOICES) do
  HAS_VOICE["bestiary:" .. name] = true
  Sounds.define(name, voice)
  Events.on("hurt", { type = name }, function(event)
    cry(event.entity, 1.2)
  end)
end

-- One neighbour of each player speaks up every four seconds, so a crowd is no louder than a few, and costs no more.
Events.on("tick", function()
  if world.time() % 80 ~= 0 then
    return
  end
  for _, player in ipairs(world.players()) do
    local near = world.near(player, 12, { limit = 8 })
    local speaker = near[math.random(8)]
    if speaker and HAS_VOICE[speaker.type] and speaker.type ~= "bestiary:waypost" then
      cry(speaker, 0.95 + 0.1 * math.random())
    end
  end
end)
