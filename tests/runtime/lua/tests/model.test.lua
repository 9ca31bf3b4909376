local function model(init, ...)
  local Class = Model:extend("Class")
  Class.init = init
  return Class.new(...)
end

local function names(parts)
  local all = {}
  for index, part in ipairs(parts) do
    all[index] = part.name
  end
  return all
end

describe("classes", function()
  test("a subclass inherits and calls up", function()
    local Parent = Model:extend("Parent")
    function Parent:init(size)
      self.body = ModelPart.new(self):setPos(0, size, 0)
    end
    local Child = Parent:extend("Child")
    function Child:init(size)
      Parent.init(self, size * 2)
      self.tail = ModelPart.new(self)
    end
    expect(Child.new(3).body.y):toBe(6)
    expect(Child:new(4).body.y):toBe(8)
    expect(names(Parent.new(1).parts)):toEqual({ "body" })
  end)

  test("the sheet is 64x32 unless init says otherwise", function()
    local plain = model(function() end)
    expect({ plain.texWidth, plain.texHeight, plain.young, plain.attackTime }):toEqual({ 64, 32, false, 0 })
    expect(function()
      model(function(self)
        self.texWidth = 0
      end)
    end):toThrow("texWidth")
  end)
end)

describe("parts", function()
  local function beast(self)
    self.legs = { ModelPart.new(self), ModelPart.new(self) }
    self.body = ModelPart.new(self)
    self.snout = ModelPart.new(self, "Nose")
    self.body:addChild(self.legs[2]):addChild(ModelPart.new(self, "fin")):addChild(ModelPart.new(self, "fin"))
    self.early = self:part("body.legs_2")
  end

  test("take the names of their fields, and are listed parents first", function()
    expect(names(model(beast).parts)):toEqual({ "legs_1", "body", "legs_2", "fin", "fin", "Nose" })
  end)

  test("are found by path or by a name that only one has, in any case", function()
    local m = model(beast)
    expect(m:part("LEGS_2")):toBe(m.legs[2])
    expect(m.early):toBe(m.legs[2])
    expect(m:part("nose")):toBe(m.snout)
    expect(m:part("body.fin_2")):toBe(m.body.children[3])
    expect(names(m:part("").children)):toEqual({ "legs_1", "body", "Nose" })
    expect(function()
      m:part("fin")
    end):toThrow("no part")
  end)

  test("return themselves from every method", function()
    model(function(self)
      local part = ModelPart.new(self, "p", 1, 2)
      local chained = part:texOffs(0, 0):setTexSize(32, 32):setPos(1, 2, 3):setRot(0, 0, 0):setBindRot(0, 1, 0)
      chained = chained:mirror():addBox(0, 0, 0, 1, 1, 1):addHumanoidBox(0, 0, 0, 1, 1, 1, 0.5):compile()
      chained = chained:addBoxWithMask(0, 0, 0, 1, 1, 1, 0, 7):addLocator("tip", 0, 0, 0)
      expect(chained:addQuad({ 0, 0, 0, 0, 0 }, { 1, 0, 0, 1, 0 }, { 0, 1, 0, 0, 1 })):toBe(part)
      expect({ part.bMirror, part:mirror(false).bMirror, part.z, part.xScale }):toEqual({ true, false, 3, 1 })
    end)
  end)

  test("have one parent, in their own model", function()
    local other = model(beast)
    model(function(self)
      beast(self)
      expect(function()
        self.snout:addChild(self.legs[2])
      end):toThrow("already a child of the part `body`")
      expect(function()
        self.legs[2]:addChild(self.body)
      end):toThrow("own ancestor")
      expect(function()
        self.body:addChild(other.snout)
      end):toThrow("same model")
    end)
  end)
end)

describe("callbacks", function()
  test("get their inputs, and run in order", function()
    local box = world.spawn("box", { data = { x = 3 } })
    local body = box:pose({ time = 1, r = 0.5, bob = 2.25, yRot = 30, xRot = 10, attackTime = 0.5 }).body
    expect({ body.x, body.z, body.xRot, body.yRot, body.zRot }):toEqual({ 6, 0.25, 1.5, 2.75, 20 })
    expect(box:pose({ riding = true }).body.visible):toBe(false)
    expect(box:pose().body.visible):toBe(true)
  end)
end)

describe("the language", function()
  test("has the habits of newer Luas that Luau would ignore", function()
    expect(math.atan(1, -1)):toBeCloseTo(3 * math.pi / 4)
    expect(math.atan(1)):toBeCloseTo(math.pi / 4)
    expect(("ab"):rep(3, ", ")):toBe("ab, ab, ab")
    expect(string.rep("ab", 0, ", ") .. string.rep("c", 2)):toBe("cc")
    expect({ ("a.b"):find(".", 1, true) }):toEqual({ 2, 2 })
  end)
end)
