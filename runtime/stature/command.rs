//! The `stature` commands. Finding the entities that a selector means is left to the host.

use super::{Catalog, Easing, Stature, StatureError, Transition, report};
use crate::id::{Id, resolve_id};
use glam::Vec3;

const MAX_TICKS: u32 = 1200;
pub(super) const VERBS: [&str; 6] = ["part", "set", "frame", "channel", "get", "reset"];

/// A `stature` command that has been read. Run it on each of its targets.
#[derive(Clone, Debug)]
pub struct Command {
    targets: Option<String>,
    action: Action,
}

#[derive(Clone, Debug)]
enum Action {
    SetFactor(String, Vec3, Transition),
    ListFactors,
    ClearFactors,
    SetScale(f32, Transition),
    SetFrame(Option<Id>, Transition),
    ListFrames,
    SetChannel(Id, Option<f32>),
    ListChannels,
    Get,
    Reset,
}

impl Command {
    /// Every form, one a line.
    pub const USAGE: &str = "\
stature part <targets> <group or path> <x> <y> <z> [ticks]
stature part <targets> list | reset | <group or path> reset
stature set <targets> <scale> [ticks [easing]]
stature frame apply <targets> <frame> [ticks]
stature frame clear <targets>
stature frame list
stature channel <targets> list | <id> <value> | <id> reset
stature get [target]
stature reset <targets>";

    /// Reads the words that follow `stature`. A frame or a channel may go without its namespace when only one fits.
    pub fn parse(words: &[&str], catalog: &Catalog) -> Result<Self, StatureError> {
        let frame = |name| resolve("frame", name, catalog.frame_ids());
        let channel = |name| resolve("channel", name, catalog.channel_ids());
        let (targets, action) = match *words {
            ["part", targets, "list"] => (targets, Action::ListFactors),
            ["part", targets, "reset"] => (targets, Action::ClearFactors),
            ["part", targets, part, "reset"] => {
                (targets, Action::SetFactor(part.into(), Vec3::ONE, Transition::AT_ONCE))
            }
            ["part", targets, part, x, y, z, ref ticks @ ..] if ticks.len() <= 1 => {
                let factor = Vec3::new(number(x)?, number(y)?, number(z)?);
                (targets, Action::SetFactor(part.into(), factor, transition(ticks)?))
            }
            ["set", targets, scale, ref how @ ..] if how.len() <= 2 => {
                (targets, Action::SetScale(number(scale)?, transition(how)?))
            }
            ["frame", "apply", targets, id, ref ticks @ ..] if ticks.len() <= 1 => {
                (targets, Action::SetFrame(Some(frame(id)?), transition(ticks)?))
            }
            ["frame", "clear", targets] => (targets, Action::SetFrame(None, Transition::AT_ONCE)),
            ["frame", "list"] => return Ok(Self { targets: None, action: Action::ListFrames }),
            ["channel", targets, "list"] => (targets, Action::ListChannels),
            ["channel", targets, id, "reset"] => (targets, Action::SetChannel(channel(id)?, None)),
            ["channel", targets, id, value] => (targets, Action::SetChannel(channel(id)?, Some(number(value)?))),
            ["get"] => ("@s", Action::Get),
            ["get", target] => (target, Action::Get),
            ["reset", targets] => (targets, Action::Reset),
            [verb, ..] if !VERBS.contains(&verb) => return Err(StatureError::unknown("stature command", verb, VERBS)),
            _ => {
                let start = format!("stature {}", words.first().unwrap_or(&""));
                let forms: Vec<_> = Self::USAGE.lines().filter(|form| form.starts_with(&start)).collect();
                return Err(StatureError(format!("usage: {}", forms.join("\n       "))));
            }
        };
        Ok(Self { targets: Some(targets.into()), action })
    }

    /// The selector as it was typed, such as `@s`. `None` for `frame list`: run that once, on any stature.
    pub fn targets(&self) -> Option<&str> {
        self.targets.as_deref()
    }

    /// True when it changes nothing, and only reports.
    pub fn is_query(&self) -> bool {
        matches!(self.action, Action::ListFactors | Action::ListFrames | Action::ListChannels | Action::Get)
    }

    /// Runs it on one target, whose entity type has this size, and says what it did or found.
    pub fn run(&self, stature: &mut Stature, catalog: &Catalog, type_size: Vec3) -> Result<String, StatureError> {
        match &self.action {
            Action::SetFactor(part, factor, how) => {
                let part = if part == "\"\"" { "" } else { part };
                stature.set_factor(part, *factor, *how)?;
                Ok(format!("set {} to {}", report::path(part), report::three(*factor)))
            }
            Action::ClearFactors => {
                stature.clear_factors();
                Ok("reset the part factors".into())
            }
            Action::SetScale(scale, how) => {
                stature.set_scale(*scale, *how).map(|()| format!("set the scale to {scale}"))
            }
            Action::SetFrame(id, how) => {
                stature.set_frame(catalog, id.as_deref(), *how)?;
                Ok(id.as_ref().map_or("cleared the frame".into(), |id| format!("applied the frame {id}")))
            }
            Action::SetChannel(id, value) => {
                stature.set_channel(catalog, id, *value)?;
                Ok(value.map_or_else(|| format!("reset {id}"), |value| format!("set {id} to {value}")))
            }
            Action::Reset => {
                stature.reset(catalog);
                Ok("reset the stature".into())
            }
            Action::ListFactors => Ok(report::factors(stature)),
            Action::ListFrames => Ok(report::frames(catalog)),
            Action::ListChannels => Ok(report::channels(stature, catalog)),
            Action::Get => Ok(report::summary(stature, type_size)),
        }
    }
}

fn number(word: &str) -> Result<f32, StatureError> {
    word.parse().map_err(|_| StatureError(format!("`{word}` is not a number")))
}

/// From `[ticks [easing]]`.
fn transition(words: &[&str]) -> Result<Transition, StatureError> {
    let Some(word) = words.first() else { return Ok(Transition::AT_ONCE) };
    let out_of_range = || StatureError(format!("ticks must be a whole number from 0 to {MAX_TICKS}, not `{word}`"));
    let ticks = word.parse().ok().filter(|&ticks| ticks <= MAX_TICKS).ok_or_else(out_of_range)?;
    let easing = words.get(1).map(|name| {
        let found = Easing::NAMED.into_iter().find(|(known, _)| known == name).map(|(_, easing)| easing);
        found.ok_or_else(|| StatureError(format!("the easing must be linear, cubic or elastic, not `{name}`")))
    });
    Ok(Transition { ticks, easing: easing.transpose()? })
}

fn resolve<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a Id>) -> Result<Id, StatureError> {
    resolve_id(what, name, known).cloned().map_err(StatureError)
}
