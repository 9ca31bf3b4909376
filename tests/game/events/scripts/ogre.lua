local mob = require("mob")

local function log(text)
  world.data.log = (world.data.log and world.data.log .. " " or "") .. text
end

local function logs(text)
  return function()
    log(text)
  end
end

mob("ogre", {
  health = 60,
  tags = { "big" },
  state = "idle",
  tick = function(ogre)
    if ogre.data.loud then
      log("tick")
    end
  end,
  hurt = logs("callback"),
  states = {
    idle = { enter = logs("+idle"), leave = logs("-idle"), on = { hurt = logs("state") } },
    angry = {
      enter = logs("+angry"),
      tick = function(ogre)
        log("angry" .. ogre.stateTicks)
        if ogre.stateTicks == 2 then
          ogre:setState("tired")
        end
      end,
    },
    tired = { tick = logs("tired") },
    dazed = { ticks = 2, next = "idle", tick = logs("dazed") },
    stubborn = {
      leave = function(ogre)
        ogre:setState("tired")
      end,
    },
  },
  on = {
    hurt = logs("type"),
    spawn = logs("spawn"),
    death = function(ogre, event)
      log("death" .. (event.attacker and event.attacker.id or ""))
      if ogre.data.lives then
        ogre.health, ogre.data.lives = 5, nil
      end
    end,
    ["demo:note"] = function(_, event)
      event.data.text = event.data.text .. "!"
    end,
  },
})

Events.on("hurt", { tag = "big" }, function(event)
  log("pack")
  event.cancelled = event.damage == 7
end)

Events.on("demo:note", function(event)
  log(event.data.text .. "@" .. world.time())
end)

Events.on("demo:note", { type = "imp" }, logs("imp"))

Events.on("demo:chain", function()
  world.data.links = (world.data.links or 0) + 1
  Events.emit("demo:chain")
end)

Events.on("demo:hush", function()
  world.cancel("demo:note")
end)

Events.on("host:rain", logs("rain"))

mob("imp", {
  tick = function(imp)
    imp.data.rolls = { math.random(1000000), math.random(-3, -3) }
    if imp.data.parting then
      imp:emit("demo:note", { text = "bye" })
      imp:remove()
    end
  end,
  hurt = function(imp)
    imp.data.later = math.random(1000000)
  end,
})

mob("bully", {
  tick = function(bully)
    for _, other in ipairs(world.near(bully, 2, { type = "ogre" })) do
      other:setState("angry")
    end
  end,
})

Settings.define("rage", { default = 2, min = 1, max = 5 })
Settings.define("mood", { default = "calm", choices = { "calm", "very wild" } })
Settings.define("loud", { default = false })
