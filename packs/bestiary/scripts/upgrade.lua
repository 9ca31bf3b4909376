-- A version 1 save has these creatures' moods in `data`, as a flag or as the ticks that are left. Each becomes a state
-- when its creature enters its first.

---Each creature's first state, the key in `data`, and the state that the key stands for.
local MOODS = {
  cairnwarden = { "roaming", "guard", "guarding" },
  cinderpup = { "roaming", "sitting", "sitting" },
  cotsnail = { "roaming", "indoors", "indoors" },
  drizzler = { "mild", "charge", "charged" },
  fluttertome = { "flying", "shut", "shut" },
  pomplama = { "woolly", "regrow", "shorn" },
  snapcoffer = { "dozing", "awake", "hunting" },
}

for name, mood in pairs(MOODS) do
  local first, key, state = unpack(mood)
  ---@param entity Entity
  local function enter(entity)
    local left = entity.data[key]
    entity.data[key] = nil
    if left == true then
      entity:setState(state)
    elseif type(left) == "number" and left >= 1 then
      entity:setState(state)
      entity:after(math.floor(left), "bestiary:moodEnds", first)
    end
  end
  Entities.extend(name, { states = { [first] = { enter = enter } } })
end

Events.on("bestiary:moodEnds", function(event)
  event.entity:setState(event.data)
end)
