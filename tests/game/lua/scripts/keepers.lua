local mob = require("mob")

mob("stone", { data = { n = 0, bag = { n = 0 } }, tick = function() end })

mob("counter", {
  data = { n = 0 },
  tick = function(e)
    e.data.n = e.data.n + 1
  end,
})

-- It keeps its neighbour's tables in locals, and writes to them every `period` ticks.
local kept = {}
mob("keeper", {
  data = { period = 1 },
  tick = function(e)
    if not kept[e.id] then
      local data = world.near(e, 0.5)[1].data
      kept[e.id] = { data = data, bag = data.bag }
    elseif e.age % e.data.period == 0 then
      local own = kept[e.id]
      own.data.n, own.bag.n = own.data.n + 1, own.bag.n + 1
    end
  end,
})

mob("asker", {
  tick = function(e)
    e.data.sent = e.age
    e.data.reply = world.command(e.data.ask)
  end,
})

Commands.register("echo", {
  run = function(word)
    return "echo " .. word
  end,
})

Commands.register("again", {
  run = function()
    return world.command("echo twice")
  end,
})
