-- A setting. It scales the hit and not the attack, so it also covers the attacks that other packs give the king.
local FACTORS = { gentle = 0.4, fair = 1, grim = 2 }

Settings.define("difficulty", {
  default = "fair",
  choices = { "gentle", "fair", "grim" },
  help = "How hard the Barrow King hits",
})

Events.on("hurt", function(hit)
  if hit.attacker and hit.attacker.type == "barrow:king" then
    hit.damage = hit.damage * FACTORS[Settings.get("difficulty")]
  end
end)
