//! Random scripts that are hostile to the compiler, and mixed crowds to run them on.

use super::grammar::{Choices, Rule, expand, noise};
use super::{Twins, stir};
use mobsmith::{EntityState, Id, PlayingClip, Value};

#[rustfmt::skip]
const NUMBER: Rule = (
    'n',
    &[
        "1", "0", "2", "0.5", "(-3)", "7919", "1e9", "math.huge", "a", "b", "a", "b", "time", "r", "bob", "yRot",
        "entity.id", "entity.x", "entity.age", "entity.health", "entity.stateTicks", "entity.maxHealth",
        "self.attackTime", "$p.$f", "entity.data.size", "(#entity.data.list)", "entity.data.list[1]",
        "(entity.data.list[3] or 4)", "entity.data.map.x", "wind.x", "level", "(#steps)", "spring:value(entity)",
        "(tonumber(entity.anim.kept) or 0)", "(SIZES[entity.data.kind] or 5)", "(WIDE[entity.id % 3] or 6)",
        "(#('x' .. entity.data.kind))", "(#string.format('%d', entity.id % 12))", "entity:channel('model')",
    ],
    &[
        "($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($n % $n)", "($n // $n)", "($n ^ $n)", "($n ^ 2)",
        "($n ^ 0.5)", "($n ^ 3)", "(- $n)", "math.$1($n)", "math.$1($n)", "math.$2($n, $n)", "math.max($n, $n, $n)",
        "math.clamp($n, -1, 2)", "math.lerp($n, $n, $n)", "math.map($n, 0, $n, $n, 2)", "(math.modf($n))",
        "select(2, math.modf(tame($n)))", "($c and $n or $n)", "(if $c then $n else $n)", "(tonumber($a) or $n)",
        "({ $n, $n })[$c and 1 or 2]", "({ x = $n, y = $n })[$c and 'x' or 'y']", "(steps[math.floor($n)] or $n)",
        "select('#', some($c, $a))", "sum($n, $n, some($c, $n))", "sum(table.unpack({ $n, $n }))",
        "(Pair($n, $n) + Pair($n, 1)):dot()", "($c and sum or math.max)($n, $n)", "rule($n)", "self:twice($n)",
        "(function(b) a = a + b return $n end)($n)", "ease.pulse($n, 20, 5)", "(ik.solve(6, 5, $n, $n))",
    ],
);

#[rustfmt::skip]
const CONDITION: Rule = (
    'c',
    &["(r > 0.5)", "self.young", "entity.onGround", "(entity.id % 2 == 0)", "$p.visible", "wind.on", "true", "(a < b)"],
    &[
        "($n < $n)", "($n <= $n)", "($n >= $n)", "($n == $n)", "($n ~= 0)", "(not ($n > $n))", "($a == $a)",
        "($a ~= $a)", "(not $a)", "($c and $c)", "($c or $c)", "(type($a) == $t)", "(entity.data.kind == 'big')",
        "($p == $p)",
    ],
);

#[rustfmt::skip]
const ANYTHING: Rule = (
    'a',
    &[
        "u", "v", "nil", "false", "'up'", "0", "entity.data.any", "entity.state", "entity.name", "entity.anim.kept",
        "wind.any",
    ],
    &["$n", "(not $c)", "($a and $a)", "($a or $a)", "($c and $a)", "(if $c then $a else $a)", "(some($c, $a))"],
);

#[rustfmt::skip]
const STATEMENT: Rule = (
    's',
    &["do $w end", "do $w end", "do $w end", "a = $n", "b += $n", "u = $a", "a, b = b, a", "u, v = some($c, $a, $a)"],
    &[
        "if $c then\n$s\n$s\nend", "if $a then\n$s\nelse\n$s\nend", "if $c then\n$s\nelseif $c then\n$s\nelse\n$s\nend",
        "if $c then\n$s\nreturn\nend", "do\nlocal a, u = $n, $a\n$s\n$s\nend", "$s\n$s", "$s\n$s",
        "for a = 1, 3 do\nif $c then $l end\n$s\nend", "for b = 2, 0.5, -1 do\n$s\nend",
        "for b, leg in ipairs(self.legs) do\nif $c then $l end\n$s\nend", "for v, a in pairs(SIZES) do\n$s\nend",
        "for _, b in steps do\n$s\nend", "for _, v in ipairs({ $a, $a }) do\n$s\nend",
        "do\nlocal i = 0\nwhile i < 3 and $c do\ni += 1\n$s\nend\nend",
        "do\nlocal i = 0\nrepeat\ni += 1\n$s\nuntil i > 1 or $c\nend",
        "do\nlocal function inner(b)\n$s\n$s\nend\ninner($n)\nif $c then inner($n) end\nend",
        "do\nlocal count = counter($n)\nif $c then count() end\na = count()\nend",
        "do\nlocal t = { x = $n }\nlocal same = $c and t or { x = 1 }\nsame.x = $n\nif $c then t.y = $a end\na, v = t.x, t.y\nend",
        "do\nlocal list = {}\ntable.insert(list, $n)\nlist[#list + 1] = $n\nb = sum(unpack(list))\nend",
        "if entity.id % 50 == 17 and $c then\n$e\nend",
    ],
);

/// What ends in an error for some entities, or is more than the compiler follows.
#[rustfmt::skip]
const TROUBLE: Rule = (
    'e',
    &[
        "a = $a + 1", "u = ($a).x", "error('boom')", "assert($a, 'no')", "u = $a < $a", "u = $a .. 'x'", "u = #$a",
        "a = '2' * $n", "a = math.clamp(1, $n, $n)", "u = entity.helth", "u = self.body.xrot", "u = self:part('nose')",
        "a = 0 while a < tame(bob) do a += 1 end", "u = pcall(error)", "wind.last = $n",
        "for i = 1, tame($n) do b += i end",
    ],
    &[],
);

/// Only `tame` keeps a pose finite. It also makes every digit count, so some writes go without it.
#[rustfmt::skip]
const POSING: Rule = (
    'w',
    &[
        "$p.$f = tame($n)", "$p.$f += tame($n)", "$p.$f += math.sin(bob * 0.3) * r - math.cos(time) / 3",
        "$p.$f = math.cos(time * 0.6662 + yRot)", "$p.visible = $a", "$p.skipDraw = $c",
        "$p[$c and 'x' or 'zRot'] = tame($n)", "$p:setPos(tame($n), 1, r)", "gait.wave(self.legs, 'yRot', bob, r)",
        "self:applyClip('animation.nod', tame($n), $c and 0.5 or 0)",
        "self:applyClip('animation.' .. entity.data.move, r)",
    ],
    &[],
);

#[rustfmt::skip]
const ADVANCING: Rule = (
    'w',
    &[
        "entity.anim.kept = $a", "entity.anim.kept = (tonumber(entity.anim.kept) or 0) + dt",
        "spring:advance(entity, tame($n), dt)", "entity.anim[entity.data.kind] = $n", "u = entity.anim.big",
    ],
    &[],
);

#[rustfmt::skip]
const WORDS: [Rule; 6] = [
    (
        'p',
        &[
            "self.body", "self.head", "self.legs[2]", "self:part('jaw')", "self:part('')",
            "self.legs[entity.id % 2 + 1]",
        ],
        &["($c and $p or $p)"],
    ),
    ('f', &["x", "y", "z", "xRot", "yRot", "zRot", "xScale", "yScale"], &[]),
    ('l', &["break", "continue", "return"], &[]),
    ('t', &["'number'", "'string'", "'nil'", "'boolean'", "'table'"], &[]),
    (
        '1',
        &[
            "sin", "cos", "tan", "abs", "floor", "ceil", "round", "sqrt", "asin", "acos", "atan", "exp", "log",
            "log10", "sinh", "cosh", "tanh", "rad", "deg", "sign",
        ],
        &[],
    ),
    ('2', &["min", "max", "atan2", "atan", "pow", "fmod", "log"], &[]),
];

const TOP: &str =
    "local Spring, ease, gait, ik = require('std:spring'), require('std:ease'), require('std:gait'), require('std:ik')
local spring, SIZES, WIDE = Spring.new('spring', 2, 0.4), { big = 3, small = 0.25 }, table.create(40, 2)
local wind, level, steps, rule = { x = 1 }, 2, { 3, 5 }, math.abs
local function tame(x) return if x ~= x then 1.5 elseif math.abs(x) > 1e15 then math.sign(x) else x % 4 - 2 end
local function some(gives, ...) if gives then return ... end end
local function sum(first, ...) local total = first for _, x in ipairs({ ... }) do total += x end return total end
local function counter(n) return function() n += 1 return n end end
local Pair = setmetatable({}, { __call = function(class, x, y) return setmetatable({ x = x, y = y }, class) end })
Pair.__index = Pair
function Pair.__add(one, other) return Pair(one.x + other.x, one.y + other.y) end
function Pair:dot() return self.x * self.y end
local Base = Model:extend('Base')
function Base:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 18, 0):setRot(0.1, 0, 0)
  self.head = ModelPart.new(self, 0, 0):addBox(-2, -4, -2, 4, 4, 4):setPos(0, 9, -3)
  self.head:addChild(ModelPart.new(self, 'jaw', 0, 0):addBox(-1, 0, -5, 2, 1, 2))
  self.legs = {}
  for i = 1, 2 do self.legs[i] = ModelPart.new(self, 0, 0):addBox(0, 0, 0, 1, 6, 1):setPos(i * 2, 18, 0) end
end
function Base:twice(x) return x * 2 end
local Mob = Base:extend('Mob')
";

const ADVANCE: &str = "function Mob:advance(entity, dt)
local time, r, bob, yRot, a, b, u, v = entity.x, dt, entity.age, entity.headYaw, 1, entity.y, nil, entity.data.any
$s\n$s\ndo $w end
end
";

const REST: &str = "function Base:setupAnim(time, r, bob, yRot, xRot, entity)
local a, b, u, v = xRot, 2, entity.data.any, true
$s\ndo $w end
end
function Mob:prepareMobModel(entity, time, r, partial)
local bob, yRot, a, b, u, v = partial, 3, 0, r, 'up', nil
$s
end
function Mob:setupAnim(time, r, bob, yRot, xRot, entity)
if $c then Base.setupAnim(self, time, r, bob, yRot, xRot, entity) end
local a, b, u, v = r, time, nil, entity.state
$s\n$s\n$s
self.body.z, self.head.z, self.legs[1].visible = tame(a), tame(b), u
end
local self = Mob.new()
local function tint(entity, bob)
local time, r, yRot, a, b, u, v = 1, entity.x, 2, 3, bob, nil, 0
if $c then return { tame($n), 0.5, 1 } elseif $c then return '#ff8000' end
return $c and entity.data.list or nil
end
local function shows(entity, bob)
local time, r, yRot, a, b, u, v = 1, entity.x, 2, 3, bob, nil, 0
return $a
end
Entities.define('a', { tick = function(entity)
wind.x, wind.on, wind.any, level = wind.x + 0.5, not wind.on, ({ 'up', 0, false })[level - 1], level + 1
if level % 2 == 0 then table.insert(steps, level) rule = function(x) return x - level end end
end })
EntityRenderDispatcher.register('a', MobRenderer.new(self):addLayer({ when = shows, tint = tint }))
EntityRenderDispatcher.register('b', MobRenderer.new(Base.new()))
";

const CLIPS: &str = r#"{"format_version": "1.8.0", "animations": {
  "animation.nod": {"loop": true, "bones": {"head": {"rotation": {"0": [0, 0, 0], "0.5": [30, 0, 10], "1": [0, 0, 0]}}}},
  "animation.hop": {"bones": {"body": {"position": [0, "math.sin(q.anim_time * 90) + q.is_baby", 0], "scale": 1.5}}}}}"#;

fn stir_data(entity: &mut EntityState, choices: &mut Choices) {
    let list = |numbers: &[f64]| Value::List(numbers.iter().map(|&number| number.into()).collect());
    let any = [Value::Nil, true.into(), false.into(), 0.into(), 2.5.into(), "up".into(), "7".into(), list(&[1.0])];
    entity.data.set("any", choices.pick(&any));
    entity.data.set("size", choices.fraction());
    entity.data.set("kind", choices.pick(&["big", "small", "odd"]));
    entity.data.set("move", choices.pick(&["nod", "hop"]));
    entity.data.set("list", choices.pick(&[list(&[0.5, 1.0, 0.0]), list(&[0.2, 0.4, 0.6, 0.8])]));
    entity.data.set("map", Value::Map([("x".into(), choices.fraction().into())].into()));
    entity
        .set_state(choices.pick(&[None, Some(Id::new("up")), Some(Id::new("down"))]).as_ref(), choices.below(9) as u32);
    entity.set_name(choices.pick(&[None, None, Some("up")]));
    *entity.clips_mut() = Vec::from_iter((choices.below(30) == 1).then(|| PlayingClip::new("animation.nod", 0.3)));
}

/// Makes a script and a crowd of these bytes, and compares a few frames. An error has the script in it.
pub fn try_bytes(bytes: &[u8]) -> Result<Twins, String> {
    let choices = &mut Choices(bytes.iter());
    let (count, noise) = (choices.pick(&[60, 1, 9, 70, 400]), noise(choices, 80_000));
    let mut write = |form: &str, writing: &Rule| {
        let rules: Vec<_> =
            [writing, &NUMBER, &CONDITION, &ANYTHING, &STATEMENT, &TROUBLE].into_iter().chain(&WORDS).collect();
        expand(form, &rules, 3, choices)
    };
    let script = [TOP, &write(ADVANCE, &ADVANCING), &write(REST, &POSING)].concat();
    let mut twins = Twins::new(&[("scripts/a.lua", &script), ("animations/a.json", CLIPS)]);
    assert_eq!(super::report(&twins.compiled), "", "the grammar wrote a script that does not load:\n{script}");

    let choices = &mut Choices(noise.iter());
    let kind = |id| if id > 0 && id % 5 == 0 { "demo:b" } else { "demo:a" };
    let mut crowd: Vec<_> = (0..count).map(|id| EntityState::new(id, kind(id))).collect();
    for frame in 0..4 {
        for entity in &mut crowd {
            stir(entity, choices);
            if frame == 0 || choices.below(4) == 0 {
                stir_data(entity, choices);
            }
        }
        // Those that are left out lose their state, and are then drawn without any.
        let advanced = if frame == 2 { crowd.len() / 2 } else { crowd.len() };
        twins.advance([0.05, 0.0, 0.3, 0.016][frame], &crowd[..advanced]);
        twins.compare(&crowd).map_err(|difference| format!("{script}\nin frame {frame}: {difference}"))?;
        twins.tick(&crowd);
        crowd[1..].reverse();
    }
    Ok(twins)
}
