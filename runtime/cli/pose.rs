//! `POSE`: the inputs that a subject is shown with.

use super::load::Loaded;
use super::subject::{NamedSubject, find};
use crate::harness::{check_inputs, set_input};
use crate::stature::Transition;
use crate::{DrawList, EntityState, PlayingClip, Runtime, TextureId, Value, View};
use anyhow::{Context, Result, anyhow};
use clap::Args;
use glam::Affine3A;

#[derive(Args, Default)]
#[command(next_help_heading = "Pose")]
pub struct PoseArgs {
    /// Set time, r, bob, yRot, xRot, attackTime, young, riding, state, stateTicks, query.NAME, variable.NAME or data.NAME (as JSON)
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<Setting>,
    /// Apply a clip at full weight. Several apply in order
    #[arg(long, value_name = "ID")]
    clip: Vec<String>,
    /// The clips' clock
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds, default_value = "0")]
    at: f32,
    /// Give it a stature frame
    #[arg(long, value_name = "ID")]
    frame: Option<String>,
    /// Wear this texture in place of its own
    #[arg(long, value_name = "ID")]
    texture: Option<String>,
    /// No animation
    #[arg(long, conflicts_with = "clip")]
    pub rest: bool,
}

/// An input's name, and its value.
pub type Setting = (String, Value);

/// A value that is not JSON is text, so that `data.mood=angry` needs no quotes in a shell.
pub fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as r=1")?;
    let value = match serde_json::from_str(value) {
        Ok(value) => value,
        Err(error) if value.starts_with(['[', '{', '"']) => return Err(format!("the value is not JSON: {error}")),
        Err(_) => value.parse().ok().filter(|number: &f64| number.is_finite()).map_or(value.into(), Value::Number),
    };
    set_input(&mut EntityState::new(0, ""), name, value.clone())?;
    Ok((name.into(), value))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds: &f32| seconds.is_finite()).ok_or("write a number of seconds")
}

/// A subject with its inputs.
pub struct Staged {
    pub subject: NamedSubject,
    /// `None` for a block.
    pub state: Option<EntityState>,
    pub at_rest: bool,
    /// Replaces its own.
    pub texture: Option<TextureId>,
}

impl PoseArgs {
    pub fn setting(set: &[Setting]) -> Self {
        Self { set: set.into(), ..Self::default() }
    }

    pub fn sets(&self, input: &str) -> bool {
        self.set.iter().any(|(name, _)| name == input)
    }

    pub fn sets_a_texture(&self) -> bool {
        self.texture.is_some()
    }

    pub fn stage(&self, loaded: &Loaded, subject: NamedSubject) -> Result<Staged> {
        let NamedSubject::Model { kind, .. } = &subject else {
            anyhow::ensure!(self.texture.is_none(), "`{}` is a block, which wears its own textures", subject.id());
            return Ok(Staged { subject, state: None, at_rest: true, texture: None });
        };
        let content = loaded.runtime.content();
        let mut state = content.spawn(1, kind).with_context(|| format!("`{}` cannot be spawned", subject.id()))?;
        for (name, value) in &self.set {
            set_input(&mut state, name, value.clone()).map_err(|message| anyhow!(message))?;
        }
        check_inputs(&state, content).map_err(|message| anyhow!(message))?;
        for name in &self.clip {
            state
                .clips_mut()
                .push(PlayingClip::new(find(loaded, "clip", name, content.assets.clips.all_ids())?, self.at));
        }
        if let Some(name) = &self.frame {
            let frame = find(loaded, "frame", name, content.stature().frame_ids())?;
            state.stature_mut().set_frame(content.stature(), Some(&frame), Transition::AT_ONCE)?;
        }
        let names = || content.textures().iter().map(|(_, texture)| texture.name());
        let texture = self.texture.as_ref().map(|name| find(loaded, "texture", name, names())).transpose()?;
        let texture = texture.and_then(|name| content.textures().find(&name));
        Ok(Staged { subject, state: Some(state), at_rest: self.rest, texture })
    }
}

impl Staged {
    /// Moves its animation state on by `seconds`, and draws it.
    pub fn draw(&self, runtime: &mut Runtime, seconds: f32) -> DrawList {
        let (mut list, states) = (DrawList::default(), self.state.as_slice());
        match &self.subject {
            NamedSubject::Block { id, facing } => drop(runtime.draw_block(id, *facing, Affine3A::IDENTITY, &mut list)),
            NamedSubject::Model { .. } if self.at_rest => runtime.draw(states, &View::all().at_rest(), &mut list),
            NamedSubject::Model { .. } => {
                runtime.advance(seconds, states);
                runtime.draw(states, &View::all(), &mut list);
            }
        }
        self.texture.into_iter().for_each(|texture| list.dress(texture, states));
        list
    }
}
