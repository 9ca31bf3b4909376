//! Writes a stretch of the history as a Lua test, with the world that it starts from.

use super::history::History;
use crate::formats::lua_text::{comment, literal, quote};
use crate::pack::{Pack, WORLDS};
use crate::world::{Action, Button, PlayerInput, SaveFile, World};
use crate::{Content, EntityState, Host, Runtime, Value};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A longer test would not be read.
const MAX_EXPECTED: usize = 20;

/// The highest of the user's packs that is a folder, with `preferred` before any.
fn home<'a>(content: &'a Content, preferred: Option<&str>) -> Option<(&'a Pack, &'a Path)> {
    let own = content.packs().map(|info| &*info.pack).filter(|pack| !pack.quiet && !pack.single_file);
    let folders = own.filter_map(|pack| Some((pack, pack.root.as_deref()?)));
    folders.max_by_key(|(pack, _)| Some(&*pack.manifest.id) == preferred)
}

/// Gives the test's path. It plays the stretch as the test will, with fresh scripts, to find what to expect.
pub(super) fn save(
    history: &History,
    ticks: Range<u64>,
    runtime: &Runtime,
    preferred: Option<&str>,
) -> Result<PathBuf, String> {
    let content = runtime.content();
    let (pack, root) = home(content, preferred).ok_or("a test needs a pack's folder, which `mobsmith new` makes")?;
    if ticks.is_empty() {
        return Err("scrub back to where the test should start".into());
    }
    let paths = |name: &str| [root.join(format!("tests/{name}.test.lua")), root.join(format!("{WORLDS}{name}.world"))];
    let mut names = (1..).map(|number| format!("replay_{number}"));
    let name = names.find(|name| !paths(name).iter().any(|path| path.exists())).unwrap_or_default();
    let [test_path, world_path] = paths(&name);

    let (mut world, mut scripts) = (World::flat(content.clone()), runtime.fork());
    history.seek(ticks.start, &mut world, &mut scripts)?;
    SaveFile::new(&world_path).save(&world, &scripts).map_err(|error| error.to_string())?;
    let (json, mut scripts) = (world.to_json(&scripts)?, runtime.fork());
    let mut world = World::from_json(&json, &mut scripts)?;
    let at_start: Vec<_> = expected(&world, content, &pack.manifest.id).map(|state| state.id).collect();

    let mut lines = vec![format!("local player = world.load({})", quote(&name))];
    let run_to = |tick: u64, world: &mut World, scripts: &mut Runtime, lines: &mut Vec<String>| {
        lines.extend((tick > world.ticks()).then(|| format!("world.tick({})", tick - world.ticks())));
        for _ in world.ticks()..tick {
            world.tick(scripts);
            scripts.advance(crate::host::TICK_SECONDS, world.settled());
        }
    };
    for (tick, action) in history.actions(ticks.clone()) {
        run_to(*tick, &mut world, &mut scripts, &mut lines);
        let is_foreign = |text| world.lua_command(text, None).is_some_and(|lua| *lua.pack != *pack.manifest.id);
        lines.push(match action {
            Action::Command(text) if is_foreign(text) => {
                comment(&format!("Left out, since it is for another pack: {text}"))
            }
            _ if world.act(&mut scripts, action).is_ok() => statement(action),
            _ => format!("expect(function() {} end):toThrow()", statement(action)),
        });
    }
    run_to(ticks.end, &mut world, &mut scripts, &mut lines);
    lines.extend(expectations(&world, content, &pack.manifest.id, &at_start));

    let others = content.packs().filter(|info| !info.pack.quiet && *info.id != *pack.manifest.id);
    let others = others.map(|info| comment(&format!("It needs the pack `{}`, which `--with` adds.", info.id)) + "\n");
    let body: String = lines.iter().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect();
    let text = format!(
        "-- Recorded in the window. It expects what happened then: keep the lines that matter.\n{}test({}, function()\n{body}end)\n",
        others.collect::<String>(),
        quote(&name.replace('_', " ")),
    );
    crate::file::replace(&test_path, |out| out.write_all(text.as_bytes()))
        .map_err(|error| format!("cannot write {}: {error}", test_path.display()))?;
    Ok(test_path)
}

fn statement(action: &Action) -> String {
    match action {
        Action::Steer(PlayerInput { forward, right, jump, descend, sprint }) => {
            let axes = [("forward", forward), ("strafe", right)].into_iter().filter(|(_, share)| **share != 0.0);
            let keys =
                [("jump", jump), ("sneak", descend), ("sprint", sprint)].into_iter().filter(|(_, is_down)| **is_down);
            let fields = axes
                .map(|(name, share)| format!("{name} = {share}"))
                .chain(keys.map(|(name, _)| format!("{name} = true")));
            format!("player.input = {{ {} }}", fields.collect::<Vec<_>>().join(", ")).replace("{  }", "{}")
        }
        Action::Look(yaw, pitch) => format!("player:look({yaw}, {pitch})"),
        Action::Press(button) => {
            let names = Button::ALL.iter().filter(|(known, _)| known == button);
            names.map(|(_, name)| format!("player:press({})", quote(name))).collect()
        }
        Action::Select(slot) => format!("player:select({})", slot + 1),
        Action::Hold(block) => format!("player.held = {}", quote(block)),
        Action::Command(text) => format!("world.command({})", quote(text)),
    }
}

/// The player, and the entities of the test's pack.
fn expected<'a>(world: &'a World, content: &'a Content, pack: &'a str) -> impl Iterator<Item = &'a EntityState> {
    let is_own = move |state: &EntityState| content.entity_type(&state.kind).is_some_and(|kind| kind.pack() == pack);
    world.entities().filter(move |state| world.player_with_id(state.id).is_ok() || is_own(state))
}

fn expectations(world: &World, content: &Content, pack: &str, at_start: &[u64]) -> Vec<String> {
    let eye = world.eye(1.0).unwrap_or_default();
    let mut present: Vec<_> = expected(world, content, pack).collect();
    present.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));
    let of_present = present.into_iter().map(|state| {
        let [x, y, z] = state.position.to_array().map(|at| (f64::from(at) * 1000.0).round() / 1000.0 + 0.0);
        let data = Value::Map(state.data.iter().map(|(key, value)| (key.into(), value.clone())).collect());
        let mut lines = vec![
            format!("entity = world.entity({})", state.id),
            format!("expect(entity.type):toBe({})", quote(&state.kind)),
            format!("expect({{ entity.x, entity.y, entity.z }}):toBeCloseTo({{ {x}, {y}, {z} }})"),
            format!("expect(entity.health):toBeCloseTo({})", state.health),
        ];
        lines.extend(state.state().map(|name| format!("expect(entity.state):toBe({})", quote(name))));
        lines.extend(state.data.iter().next().map(|_| format!("expect(entity.data):toEqual({})", literal(&data))));
        lines
    });
    let gone = at_start.iter().filter(|id| world.entity(**id).is_none());
    let mut each: Vec<_> =
        of_present.chain(gone.map(|id| vec![format!("expect(world.entity({id})):toBeNil()")])).collect();
    let left_out = each.split_off(MAX_EXPECTED.min(each.len())).len();
    each.extend((left_out > 0).then(|| vec![comment(&format!("Nothing is expected of {left_out} more entities."))]));
    if let Some(first) = each.iter_mut().flatten().find(|line| line.starts_with("entity = ")) {
        first.insert_str(0, "local ");
    }
    each.into_iter().flat_map(|lines| [String::new()].into_iter().chain(lines)).collect()
}
