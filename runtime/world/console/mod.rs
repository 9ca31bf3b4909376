//! Console commands: the world's own, `stature`, and those that packs register.

mod complete;
mod data;
mod give;
mod lua;
mod nature;
mod places;
mod select;

pub use lua::LuaCommand;

use super::World;
use super::clock::Deferred;
use super::traits::Role;
use crate::host::split_command;
use crate::id::{Id, did_you_mean, resolve_id};
use crate::stature::{self, Stature};
use crate::{Diagnostic, HostError, Runtime};
use glam::Vec3;

type Reply = Result<String, HostError>;

/// A reply lists at most this many entities.
const MAX_LISTED: usize = 10;
const MAX_COMMAND_BYTES: usize = 1024;
const MAX_STEPS: u32 = 1200;
const TARGETS: &str = "Targets: @s (the player), @n (the nearest), @e, @e[type=ID], or an id";

/// Each command's name, its arguments and what it does.
const COMMANDS: [(&str, &str, &str); 11] = [
    ("data", "<targets> [key [value]]", "Shows or sets entity.data, as JSON or plain text; null removes the key"),
    ("help", "[command]", "Lists the commands, or explains one"),
    ("kill", "<targets>", "Kills entities. @e spares the player"),
    ("packs", "", "Lists the loaded packs, lowest in rank first"),
    ("pause", "", "Stops time, or starts it again"),
    ("reload", "", "Looks for changed files now"),
    ("setblock", "<x> <y> <z> <block or air> [facing]", "Sets one block. ~ is the player's own coordinate"),
    (
        "spawn",
        "<type> [count] [x y z] [data]",
        "Spawns mobs, by default ahead of the player. The data is a JSON object",
    ),
    ("stature", "part | set | frame | channel | get | reset ...", "Scales entities and their parts"),
    ("step", "[ticks]", "Pauses, then runs one tick or several"),
    ("tp", "[targets] <x> <y> <z> | [targets] <destination>", "Moves the player, or other entities"),
];

/// Those that came after the first release, when a pack could already have had the name. The pack's then holds, and
/// `mobsmith:NAME` reaches ours.
const NEWER_COMMANDS: [(&str, &str, &str); 5] = [
    ("daytime", "[0 to 1 | run | stop]", "Shows or sets the time of day, where 0 is midnight and 0.5 noon"),
    ("give", "<item> [count]", "Gives the player an item, or takes it with a count below 0"),
    (
        "lua",
        "[@pack] [#id] <code>",
        "Runs Lua in a pack. `it` is the mob that you watch or look at, and `player` is you",
    ),
    ("set", "[setting [value]]", "Lists the packs' settings, or shows or changes one"),
    ("wildlife", "on | off", "Lets the mobs of every pack appear by themselves, or of none"),
];

fn usage(name: &str) -> HostError {
    let arguments = COMMANDS.iter().chain(&NEWER_COMMANDS).find(|command| command.0 == name).map_or("", |own| own.1);
    HostError::new(format!("usage: {name} {arguments}").trim_end())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn entities(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entity" } else { "entities" })
}

impl World {
    /// Runs a console command and all that it sets off, and gives its reply. The leading `/` is optional.
    pub fn command(&mut self, runtime: &mut Runtime, text: &str) -> Reply {
        let reply = self.command_without_steps(runtime, text);
        self.run_steps(runtime);
        reply
    }

    /// The same, but leaves the ticks of a `step` to [`World::take_steps`].
    pub(crate) fn command_without_steps(&mut self, runtime: &mut Runtime, text: &str) -> Reply {
        if let Some(lua) = self.lua_command(text, None) {
            return self.run_lua(runtime, &lua);
        }
        self.settle(runtime);
        let (name, rest) = split_command(text);
        let reply = self.run_own_command(name, rest).unwrap_or_else(|| self.run_pack_command(runtime, name, rest));
        self.settle(runtime);
        reply
    }

    /// A warning for each command of a pack that one of the world's own hides.
    pub(super) fn shadowed_commands(&self) -> impl Iterator<Item = Diagnostic> {
        let shadowed = self.content.commands().filter(|(name, _)| COMMANDS.iter().any(|own| own.0 == *name));
        shadowed.map(|(name, _)| {
            Diagnostic::warning(format!(
                "a pack's command `{name}` is never run, since this world has one of that name"
            ))
        })
    }

    pub(super) fn is_own_command(&self, name: &str) -> bool {
        COMMANDS.iter().any(|command| command.0 == name) || self.newer_command(name).is_some_and(|name| name != "set")
    }

    /// Which of [`NEWER_COMMANDS`] a name means. The runtime runs `set`, and the world the rest.
    fn newer_command(&self, name: &str) -> Option<&'static str> {
        let own = NEWER_COMMANDS.iter().find(|own| own.0 == name.strip_prefix("mobsmith:").unwrap_or(name))?;
        self.content.commands().all(|(known, _)| known != name).then_some(own.0)
    }

    /// A pack's command comes here only when it is already running, and then runs again afterwards.
    pub(super) fn run_script_command(&mut self, text: &str) -> Reply {
        let (name, rest) = split_command(text);
        if name == "step" {
            // A tick that asked for more ticks would never let go.
            return Err(HostError::new("`step` cannot be run from a callback"));
        }
        self.run_own_command(name, rest).unwrap_or_else(|| {
            if !self.content.commands().any(|(known, _)| known == name) {
                return Err(self.unknown_command(name));
            }
            if text.len() > MAX_COMMAND_BYTES {
                return Err(HostError::new(format!("this command is past the limit of {MAX_COMMAND_BYTES} bytes")));
            }
            self.defer(Deferred::Command(text.into()))
                .map(|()| format!("`{name}` will run once this callback has returned"))
        })
    }

    pub(super) fn run_queued_command(&mut self, runtime: &mut Runtime, text: &str) {
        let (name, rest) = split_command(text);
        if let Err(error) = self.run_pack_command(runtime, name, rest) {
            runtime.report(Diagnostic::warning(format!("a script's command `{name}` failed: {error}")));
        }
    }

    fn run_pack_command(&mut self, runtime: &mut Runtime, name: &str, rest: &str) -> Reply {
        let words: Vec<_> = rest.split_whitespace().collect();
        let reply =
            runtime.command(self, name, &words).or_else(|| runtime.command(self, &format!("mobsmith:{name}"), &words));
        reply.unwrap_or_else(|| Err(self.unknown_command(name)))
    }

    /// The one id that a word means. The user's own packs are asked first, so that a name which a bundled pack gains
    /// in a later release cannot spoil it.
    fn resolve<'a>(&self, what: &str, name: &str, known: impl Iterator<Item = &'a Id>) -> Result<&'a Id, HostError> {
        let known: Vec<_> = known.collect();
        let own = known.iter().copied().filter(|id| id.path() == name && !self.content.is_dependency(id.namespace()));
        match own.collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => resolve_id(what, name, known.into_iter()).map_err(HostError::new),
        }
    }

    /// Each one's name, arguments and purpose.
    fn all_commands(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        let newer = NEWER_COMMANDS.into_iter().filter(|own| self.newer_command(own.0).is_some());
        let mut own: Vec<_> = COMMANDS.into_iter().chain(newer).collect();
        own.sort_unstable();
        own.into_iter().chain(self.content.commands().map(|(name, help)| (name, "", help)))
    }

    fn command_names(&self) -> impl Iterator<Item = &str> {
        self.all_commands().map(|command| command.0)
    }

    fn unknown_command(&self, name: &str) -> HostError {
        let help = did_you_mean(name, self.command_names()).unwrap_or_else(|| "`help` lists them".into());
        HostError::new(format!("unknown command `{name}`; {help}"))
    }

    /// `None` when `name` is not for the world to run.
    fn run_own_command(&mut self, name: &str, rest: &str) -> Option<Reply> {
        let words: Vec<_> = rest.split_whitespace().collect();
        let name = Some(self.newer_command(name).unwrap_or(name)).filter(|_| self.is_own_command(name))?;
        Some(match (name, &words[..]) {
            ("daytime", [] | [_]) => self.daytime_command(words.first().copied()),
            ("give", [item] | [item, _]) => self.give(item, words.get(1).unwrap_or(&"1")),
            ("wildlife", [word @ ("on" | "off")]) => Ok(self.set_spawning(*word == "on")),
            // A script could otherwise act as any pack.
            ("lua", _) => Err(HostError::new("`lua` can only be run from the console or from a test")),
            ("data", [_, ..]) => self.data(rest),
            ("help", [] | [_]) => self.help(words.first().copied()),
            ("kill", [targets]) => self.kill(targets),
            ("packs", []) => {
                let lines = self.content.packs().map(|pack| format!("{} {}", pack.id, pack.version));
                Ok(lines.collect::<Vec<_>>().join("\n"))
            }
            ("pause", []) => {
                self.clock.paused = !self.clock.paused;
                Ok(if self.clock.paused { "paused; `step` runs a tick and `pause` goes on" } else { "running" }.into())
            }
            ("reload", []) => self.defer(Deferred::Reload).map(|()| "looking for changed files".into()),
            ("setblock", _) => self.setblock(&words),
            ("spawn", _) => self.spawn_command(rest),
            ("stature", _) => self.stature(&words),
            ("step", [] | [_]) => self.step(words.first().unwrap_or(&"1")),
            ("tp", _) => self.teleport(&words),
            _ => Err(usage(name)),
        })
    }

    fn help(&self, name: Option<&str>) -> Reply {
        if name == Some("stature") {
            return Ok(stature::Command::USAGE.into());
        }
        let mut all = self.all_commands();
        let Some(name) = name else {
            let width = self.command_names().map(str::len).max().unwrap_or(0);
            let lines: Vec<_> = all.map(|(name, _, purpose)| format!("{name:width$}  {purpose}")).collect();
            return Ok(format!("{}\n`help <command>` gives its arguments.\n{TARGETS}", lines.join("\n")));
        };
        let (_, arguments, purpose) =
            all.find(|command| command.0 == name).ok_or_else(|| self.unknown_command(name))?;
        Ok(format!("{}: {purpose}", format!("{name} {arguments}").trim_end()))
    }

    fn step(&mut self, word: &str) -> Reply {
        let ticks = word.parse().ok().filter(|ticks| (1..=MAX_STEPS).contains(ticks));
        let ticks =
            ticks.ok_or_else(|| HostError::new(format!("ticks must be from 1 to {MAX_STEPS}, not `{word}`")))?;
        (self.clock.paused, self.clock.steps) = (true, ticks);
        Ok(format!("paused at tick {}", self.clock.ticks + u64::from(ticks)))
    }

    fn kill(&mut self, targets: &str) -> Reply {
        let mut count = 0;
        for index in self.select(targets)? {
            let (state, mob) = self.population.edit(index);
            if state.is_alive() && !(targets == "@e" && mob.traits.role == Role::Player) {
                mob.has_died = false;
                self.queue.push_back(Deferred::Death(state.id));
                (state.health, state.hurt_time) = (0.0, crate::EntityState::HURT_TICKS);
                count += 1;
            }
        }
        Ok(format!("killed {}", entities(count)))
    }

    fn stature(&mut self, words: &[&str]) -> Reply {
        let content = self.content.clone();
        let refused = |error: stature::StatureError| HostError::new(error.to_string());
        let command = stature::Command::parse(words, content.stature()).map_err(refused)?;
        let Some(targets) = command.targets() else {
            return command.run(&mut Stature::default(), content.stature(), Vec3::ONE).map_err(refused);
        };
        let selected = self.select(targets)?;
        let mut replies = Vec::new();
        for &index in &selected {
            let (state, mob) = self.population.edit(index);
            let run =
                |state: &mut crate::EntityState| command.run(state.stature_mut(), content.stature(), mob.traits.size);
            let reply = state.change_within(&self.memory, run).map_err(HostError::new)?;
            if state.stature().is_some_and(Stature::is_empty) {
                state.clear_stature();
            }
            replies.extend(Some(reply.map_err(refused)?).filter(|_| replies.len() < MAX_LISTED));
        }
        if command.is_query() {
            return Ok(self.listing(&selected, replies));
        }
        Ok(format!("{} for {}", replies.first().map_or("", String::as_str), entities(selected.len())))
    }

    /// A line for each of the first few entities, with its id and type.
    fn listing(&self, selected: &[usize], lines: impl IntoIterator<Item = String>) -> String {
        let states = selected.iter().take(MAX_LISTED).map(|&index| &self.population.states[index]);
        let lines = states.zip(lines).map(|(state, line)| format!("{} {}: {line}", state.id, state.kind));
        let more = (selected.len() > MAX_LISTED).then(|| format!("and {} more", selected.len() - MAX_LISTED));
        lines.chain(more).collect::<Vec<_>>().join("\n")
    }
}
