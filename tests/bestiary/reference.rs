//! Keeps three things the same: the API that scripts get, the definitions in scripts/types, and docs/lua.md.
//! For events, the page is docs/events.md.

use super::{in_repository, read};
use crate::support::Scratch;
use std::collections::{BTreeMap, BTreeSet};

tests![
    definitions_have_the_real_members,
    definitions_have_the_real_options,
    definitions_have_the_real_events,
    the_table_of_events_is_what_is_defined,
    the_page_has_what_is_defined
];

type Names = BTreeSet<String>;

const LUAU_GLOBALS: &str = "_G _VERSION assert bit32 buffer collectgarbage coroutine debug error gcinfo getmetatable \
    integer ipairs math newproxy next os pairs pcall print rawequal rawget rawlen rawset require select setmetatable \
    string table tonumber tostring type typeof unpack utf8 vector xpcall";

/// Each class of options, and a statement that gives `o` to the call that reads it.
const OPTIONS: &[(&str, &str)] = &[
    ("ExtendOptions", "Model:extend('M', o)"),
    ("BoxOptions", "build(o)"),
    ("FaceRectangles", "build({ uv = o })"),
    ("Material", "renderer():setMaterial(o)"),
    ("LayerOptions", "renderer():addLayer(o)"),
    ("AttachOptions", "renderer():attach('body', o)"),
    ("EntityOptions", "Entities.define('a', o)"),
    ("StateOptions", "Entities.define('a', { state = 'a', states = { a = o } })"),
    ("EventFilter", "Events.on('hurt', o, print)"),
    ("SettingOptions", "Settings.define('a', o)"),
    ("BlockOptions", "Blocks.define('a', o)"),
    ("CommandOptions", "Commands.register('a', o)"),
    ("ShotOptions", "world.shoot(o)"),
    ("PlaceOptions", "world.setBlock(0, 0, 0, nil, o)"),
    ("BandOptions", "paint('band', 'top', 1, o)"),
    ("StrokeOptions", "paint('fill', ink, o)"),
    ("NoiseOptions", "paint('noise', ink, o)"),
    ("GradientOptions", "paint('gradient', ink, ink, o)"),
    ("StripeOptions", "paint('stripes', ink, o)"),
    ("SpotOptions", "paint('spots', ink, o)"),
    ("BrickOptions", "paint('bricks', ink, o)"),
    ("StampOptions", "paint('stamp', 'k', { k = ink }, o)"),
    ("EyeOptions", "paint('eyes', o)"),
    ("Goal", "Entities.define('a', { goals = { o } })"),
    ("ProjectileOptions", "Entities.define('a', { projectile = o })"),
    ("SpawningOptions", "Entities.define('a', { spawning = o })"),
    ("ItemOptions", "Items.define('a', o)"),
    ("ClipOptions", "Clips.define('a', o)"),
    ("BoneOptions", "Clips.define('a', { bones = { body = o } })"),
    ("SoundOptions", "Sounds.define('a', o)"),
    ("ParticleOptions", "Particles.define('a', o)"),
    ("GoalOptions", "require('std:goals').wander(o)"),
    ("TargetOptions", "require('std:goals').flee(o)"),
    ("FollowOptions", "require('std:goals').follow(o)"),
    ("AttackOptions", "require('std:goals').attack(o)"),
    ("TemptOptions", "require('std:goals').tempt(o)"),
    ("SteerOptions", "require('std:goals').steer(o)"),
];

/// The same, for calls that need a world. The pack has a type and a clip, both named `a`.
const OPTIONS_IN_TESTS: &[(&str, &str)] = &[
    ("NearOptions", "world.near({ 0, 0, 0 }, 1, o)"),
    ("RayOptions", "world.raycast(o)"),
    ("LaunchOptions", "world.launch('a', o)"),
    ("PlayOptions", "world.spawn('a'):play('a', o)"),
    ("SoundingOptions", "world.sound('a', { 0, 0, 0 }, o)"),
    ("BurstOptions", "world.particles('a', { 0, 0, 0 }, o)"),
    ("HudBarOptions", "Hud.bar('a', o)"),
    ("HudTextOptions", "Hud.text('a', 'a', o)"),
    ("SnapshotOptions", "snapshot('a', o)"),
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    pieces.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// The text of each file directly in these folders.
fn sources(folders: &[&str]) -> Vec<String> {
    let paths = folders.iter().flat_map(|folder| in_repository(folder).read_dir().unwrap());
    paths.filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok()).collect()
}

#[derive(Default)]
struct Definitions {
    /// By class. Globals are members of `_G`.
    members: BTreeMap<String, Names>,
    parents: BTreeMap<String, String>,
    functions: Names,
    /// The class of each built-in event, as the overloads of `Events.on` give it.
    events: BTreeMap<String, String>,
}

impl Definitions {
    fn read() -> Self {
        let mut all = Self::default();
        // docs/java.md describes those that serve imported classes.
        let is_for_imports = |source: &String| {
            ["java", "citadel"].iter().any(|name| source.contains(&format!("---@class std.{name}\n")))
        };
        for source in sources(&["scripts/types", "scripts/lib"]).into_iter().filter(|source| !is_for_imports(source)) {
            let (mut class, mut previous) = ("", "");
            for line in source.lines() {
                let mut add =
                    |class: &str, name: &str| all.members.entry(class.into()).or_default().insert(name.into());
                if let Some(rest) = line.strip_prefix("---@class ") {
                    let (name, parent) = rest.split_once(" : ").unwrap_or((rest, ""));
                    class = name;
                    all.parents.extend((!parent.is_empty()).then(|| (name.into(), parent.into())));
                } else if let Some(field) = line.strip_prefix("---@field ") {
                    if !["[", "private ", "package "].iter().any(|start| field.starts_with(start)) {
                        add(class, words(field).next().unwrap());
                    }
                } else if let Some(overload) = line.strip_prefix("---@overload fun(name: \"") {
                    let (name, event) = (words(overload).next().unwrap(), words(overload).last().unwrap());
                    let earlier = all.events.insert(name.into(), event.into());
                    assert!(earlier.is_none_or(|earlier| earlier == event), "`{name}` has two classes");
                } else if let Some(signature) = line.strip_prefix("function ") {
                    let path = signature.split('(').next().unwrap();
                    let (owner, name) = path.split_once([':', '.']).unwrap_or(("_G", path));
                    add(if class.ends_with(&format!(".{owner}")) { class } else { owner }, name);
                    all.functions.insert(name.into());
                    assert!(previous.starts_with("---") || name == "setupAnim", "`{path}` has no hover text");
                } else if line == format!("{class} = {{}}") {
                    add("_G", class);
                }
                previous = line;
            }
        }
        all
    }

    fn of(&self, class: &str) -> Names {
        let inherited = self.parents.get(class).map(|parent| self.of(parent)).unwrap_or_default();
        &self.members.get(class).cloned().unwrap_or_default() | &inherited
    }
}

/// Whether a class is one that the tests of events cover.
fn is_about_events(class: &str) -> bool {
    class.ends_with("Handlers") || class.ends_with("Event") && class != "AnimationEvent"
}

/// Much of the API hides behind metatables, so this asks each object for every word in the API's source.
const PROBE: &str = r#"
local lines = {}
local function report(class, object, hidden)
  local found = {}
  for word in WORDS:gmatch("%S+") do
    local exists, value = pcall(function() return object[word] end)
    if exists and (value ~= nil or hidden) or hidden and tostring(value):find("belongs to `advance`") then
      found[#found + 1] = word
    end
  end
  lines[#lines + 1] = "MEMBERS " .. class .. " " .. table.concat(found, " ")
end
"#;

fn definitions_have_the_real_members() {
    let source = sources(&[
        "scripts/types",
        "scripts/lib",
        "scripts/core",
        "scripts/harness",
        "runtime/script/api",
        "runtime/host",
    ])
    .concat();
    let candidates: BTreeSet<_> = words(&source).filter(|word| !word.starts_with("__")).collect();
    let probe = format!("local WORDS = '{}'{PROBE}", Vec::from_iter(candidates).join(" "));
    let in_script = "
        local Bare = Model:extend('Bare')
        function Bare:init() self.yHeadOffs, self.zHeadOffs, self.headParts = 0, 0, {} end
        local model = require('std:humanoid').new()
        report('Model', Bare.new()) report('HumanoidModel', model) report('QuadrupedModel', require('std:quadruped').new())
        report('ModelPart', model.head, true) report('ModelPart', ModelPart)
        report('MobRenderer', MobRenderer.new(model)) report('HumanoidMobRenderer', HumanoidMobRenderer.new(model))
        for _, name in ipairs({ 'gait', 'mth', 'look', 'ease', 'ik', 'goals' }) do report('std.' .. name, require('std:' .. name)) end
        report('Spring', require('std:spring')) report('Fade', require('std:fade'))
        Textures.paint('a', function(brush) report('Brush', brush) end)
        EntityRenderDispatcher.register('a', MobRenderer.new(model))
        Sounds.define('a', {}) Particles.define('a', {}) Blocks.define('a', {})
        print(table.concat(lines, '\\n'))";
    let in_test = "
        test('probe', function()
          report('_G', _G) report('Entity', world.spawn('a'), true) report('Expectation', expect(1))
          for name in ('EntityRenderDispatcher Entities Events Settings Blocks Tints Channels Commands Textures Items Clips Sounds Particles Hud world test describe pack'):gmatch('%a+') do
            report(name, _G[name])
          end
          report('Hit', world.shoot({ from = { 0, 1, 5 }, direction = { 0, 0, -1 }, attacker = world.spawn('a', { x = 5 }) }))
          world.setBlock(9, 1, 0, 'a')
          for x = 0, 9, 9 do report('RayHit', world.raycast({ from = { x, 1.5, 5 }, direction = { 0, 0, -1 } })) end
          world.sound('a', { 0, 0, 0 }) world.particles('a', { 0, 0, 0 }) Hud.bar('a', {})
          for _, effect in ipairs(world.effects()) do report('Effect', effect) end
          report('Motion', world.spawn('a'):motion())
          report('HudItem', world.hud()[1]) report('Input', world.addPlayer().input)
          error(table.concat(lines, '\\n'), 0)
        end)";
    let scratch = Scratch::new();
    scratch.pack("demo", &[("scripts/a.lua", &(probe.clone() + in_script)), ("tests/a.test.lua", &(probe + in_test))]);
    // The test reports by failing, since the output of one that passes is not shown.
    let ran = scratch.run("test demo", 1);

    let mut real: BTreeMap<&str, Names> = BTreeMap::new();
    for line in ran.stderr.lines().chain(ran.stdout.lines()) {
        let mut names = line.split_whitespace().skip_while(|word| *word != "MEMBERS").skip(1);
        if let Some(class) = names.next() {
            real.entry(class).or_default().extend(names.map(String::from));
        }
    }
    assert!(real.contains_key("Hit"), "{ran:?}");
    let defined = Definitions::read();
    real.get_mut("_G").unwrap().retain(|name| !LUAU_GLOBALS.split_whitespace().any(|known| known == name));
    // These are nil until something sets them.
    for (class, unset) in
        [("Hit", "tag"), ("RayHit", "tag"), ("HumanoidModel", "headParts"), ("QuadrupedModel", "headParts")]
    {
        real.get_mut(class).unwrap().insert(unset.into());
    }
    real.get_mut("Motion")
        .unwrap()
        .extend(["slide", "sink", "pop", "overlap", "overlapOther"].map(|name| format!("{name}Part")));
    let is_options = |class: &str| OPTIONS.iter().chain(OPTIONS_IN_TESTS).any(|(name, _)| *name == class);
    let unprobed = |class: &&String| !real.contains_key(&***class) && !is_options(class);
    let others = defined.members.keys().filter(|class| !is_about_events(class));
    assert_eq!(Vec::from_iter(others.filter(unprobed)), ["AnimationEvent", "FaceRectangle"]);
    assert_agree(real.iter().map(|(class, names)| (*class, names.clone())), &defined);
}

#[track_caller]
fn assert_agree<'a>(real: impl Iterator<Item = (&'a str, Names)>, definitions: &Definitions) {
    let differences = real.filter_map(|(class, real)| {
        let defined = definitions.of(class);
        (real != defined)
            .then(|| format!("{class}: not defined {:?}, not real {:?}", &real - &defined, &defined - &real))
    });
    assert_eq!(differences.collect::<Vec<_>>(), [""; 0], "scripts/types differs from the API");
}

/// A call that is given an option like none of its own lists them all.
fn definitions_have_the_real_options() {
    let helpers = "local o, ink, M = { zzzzzzzzzz = 1 }, '#000000', Model:extend('M')
        function M:init(g) self.body = ModelPart.new(self, 0, 0):addBox(0, 0, 0, 1, 1, 1, g) end
        local build = M.new
        local function renderer() return EntityRenderDispatcher.register('a', MobRenderer.new(M.new())) end
        local function paint(method, ...) local given = { ... } Textures.paint('a', function(p) p[method](p, unpack(given)) end) end";
    let scratch = Scratch::new();
    for (class, call) in OPTIONS {
        scratch.write(&format!("{class}/scripts/a.lua"), format!("{helpers}\n{call}"));
    }
    for (class, call) in OPTIONS_IN_TESTS {
        let test = format!("test('a', function() local o = {{ zzzzzzzzzz = 1 }} {call} end)");
        scratch.write(&format!("{class}/scripts/a.lua"), "Entities.define('a', {}) Clips.define('a', {})");
        scratch.write(&format!("{class}/tests/a.test.lua"), test);
    }
    let real = OPTIONS.iter().chain(OPTIONS_IN_TESTS).map(|&(class, _)| {
        let ran = scratch.run(&format!("test {class}"), 1);
        let output = ran.stdout + &ran.stderr;
        let list = output
            .lines()
            .find_map(|line| line.split_once("one of: ").or(line.split_once("it has ")))
            .unwrap_or_else(|| panic!("{output}"))
            .1;
        (class, words(list).map(String::from).collect())
    });
    assert_agree(real, &Definitions::read());
}

/// Offers each place that takes a handler every word that might name an event, and raises those that a test can.
fn definitions_have_the_real_events() {
    let source = read("runtime/host/event.rs") + &read("scripts/types/events.lua");
    let candidates = Vec::from_iter(source.split('"').flat_map(words).collect::<BTreeSet<_>>()).join(" ");
    let script = "
        local function nothing() end
        for word in WORDS:gmatch('%S+') do
          if pcall(Events.on, word, nothing) then
            print('HAS', 'names', word)
            if pcall(Entities.extend, 'a', { on = { [word] = nothing } }) then print('HAS', 'EntityHandlers', word) end
            if pcall(Blocks.define, word:lower(), { on = { [word] = nothing } }) then print('HAS', 'BlockHandlers', word) end
            if pcall(Items.define, word:lower(), { texture = 'a', on = { [word] = nothing } }) then print('HAS', 'ItemHandlers', word) end
          end
        end
        for name, class in pairs({ spawn = 'EntityEvent', hurt = 'HurtEvent', death = 'DeathEvent', ['demo:a'] = 'CustomEvent' }) do
          Events.on(name, function(event) for key in pairs(event) do print('HAS', class, key) end end)
        end
        Entities.define('a', { width = 1, height = 2 })";
    let test = "
        test('probe', function()
          world.spawn('a'):emit('demo:a', 1)
          world.shoot({ from = { 0, 1, 5 }, direction = { 0, 0, -1 }, damage = 99, attacker = world.spawn('a', { x = 5 }) })
          error('only a test that fails shows what was printed')
        end)";
    let (scratch, script) = (Scratch::new(), format!("local WORDS = '{candidates}'{script}"));
    scratch.pack("demo", &[("scripts/a.lua", &script), ("tests/a.test.lua", test)]);
    let ran = scratch.run("test demo", 1);

    let mut real: BTreeMap<&str, Names> = BTreeMap::new();
    for line in ran.stderr.lines().chain(ran.stdout.lines()) {
        if let [.., "HAS", class, name] = Vec::from_iter(line.split_whitespace())[..] {
            real.entry(class).or_default().insert(name.into());
        }
    }
    assert_eq!(real.len(), 8, "{ran:?}");
    // These are nil until something sets them.
    for (class, unset) in [("HurtEvent", "tag"), ("HurtEvent", "cancelled"), ("CustomEvent", "cancelled")] {
        real.get_mut(class).unwrap().insert(unset.into());
    }
    let defined = Definitions::read();
    assert_eq!(real.remove("names"), Some(defined.events.keys().cloned().collect()));
    assert_agree(real.into_iter(), &defined);
}

fn the_table_of_events_is_what_is_defined() {
    let (page, defined) = (read("docs/events.md"), Definitions::read());
    let rows = page.lines().skip_while(|line| !line.starts_with("| Event | Fields |")).skip(2);
    let mut listed = BTreeMap::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').map(|cell| words(cell).map(String::from).collect::<Names>()).collect();
        listed.extend(cells[1].iter().map(|event| (event.clone(), cells[2].clone())));
    }
    assert_eq!(listed, defined.events.iter().map(|(name, class)| (name.clone(), defined.of(class))).collect());
}

fn the_page_has_what_is_defined() {
    let (page, defined) = (read("docs/lua.md"), Definitions::read());
    let prose: String = page.split("```").step_by(2).collect();
    let spans = |text: &str| text.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let mentioned: Names = spans(&prose).iter().flat_map(|span| words(span)).map(String::from).collect();
    let classes = defined.members.iter().filter(|(class, _)| !is_about_events(class));
    let all: Names = classes.flat_map(|(_, members)| members).cloned().collect();
    assert_eq!(&all - &mentioned, Names::new(), "docs/lua.md never names these");

    // A table's first column is the list of entries.
    let first_cells = prose.lines().filter_map(|line| line.strip_prefix("| ")?.split(" |").next());
    let entries: Vec<_> = first_cells.flat_map(spans).filter(|span| !span.starts_with("std:")).collect();
    let name = |entry: &String| words(entry.split('(').next().unwrap()).last().unwrap().to_owned();
    let listed: Names = entries.iter().map(name).collect();
    assert_eq!(&defined.functions - &listed, Names::new(), "docs/lua.md has no row for these");
    // The input `time` shares its name with `world.time`.
    let inputs = ["r", "bob"].map(String::from).into();
    assert_eq!(&listed - &all, inputs, "docs/lua.md lists what is not defined");
}
