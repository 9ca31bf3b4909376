//! One entity, as its host describes it.

use crate::id::Id;
use crate::stature::Stature;
use crate::value::{EntityData, Value};
use glam::Vec3;
use std::sync::Arc;

/// All that the runtime knows of an entity. The host owns it, and interpolates it between ticks for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityState {
    /// The host's number for it, below 2^53. Animation state is kept by this.
    pub id: u64,
    /// Its type, such as `demo:bird`.
    pub kind: Id,
    /// Its feet, in blocks. +Y is up.
    pub position: Vec3,
    /// Blocks a tick.
    pub velocity: Vec3,
    /// Degrees. 0 faces +Z and 90 faces -X.
    pub yaw: f32,
    /// Limb swing, `time` in Lua. It advances with distance.
    pub limb_swing: f32,
    /// How far the limbs swing, 0 to 1: `r` in Lua.
    pub limb_amount: f32,
    /// Ticks lived, 20 a second, fractional between ticks: `bob` in Lua.
    pub age: f32,
    /// Degrees from the body's yaw: `yRot` in Lua.
    pub head_yaw: f32,
    /// Degrees, positive down: `xRot` in Lua.
    pub head_pitch: f32,
    /// How far through a swing of its arm it is, 0 to 1.
    pub attack_time: f32,
    /// Ticks left of the red flash, from 10 down to 0.
    pub hurt_time: f32,
    /// Ticks since it died, up to 20, over which it falls on its side. 0 while it lives.
    pub death_time: f32,
    /// Hit points left.
    pub health: f32,
    /// Whether it has a baby's proportions.
    pub young: bool,
    /// Whether it sits on something.
    pub riding: bool,
    /// Whether it stands on something.
    pub on_ground: bool,
    /// `entity.data` in Lua.
    pub data: EntityData,
    /// Boxed so that a crowd without any stays small.
    extras: MaybeExtras,
}

/// Having none equals having all of them empty.
#[derive(Clone, Debug, Default)]
struct MaybeExtras(Option<Box<Extras>>);

impl PartialEq for MaybeExtras {
    fn eq(&self, other: &Self) -> bool {
        let none = Extras::default();
        self.0.as_deref().unwrap_or(&none) == other.0.as_deref().unwrap_or(&none)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Extras {
    name: Option<Arc<str>>,
    last_hit: Option<Arc<str>>,
    stature: Option<Stature>,
    variables: Vec<(Id, Value)>,
    clips: Vec<PlayingClip>,
}

/// A clip that the host lays over an entity's rest pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayingClip {
    /// The clip's id.
    pub clip: Id,
    /// Seconds since it started.
    pub seconds: f32,
    /// 1 applies it in full.
    pub weight: f32,
}

impl PlayingClip {
    /// `clip` at `seconds`, at full weight.
    pub fn new(clip: impl Into<Id>, seconds: f32) -> Self {
        Self { clip: clip.into(), seconds, weight: 1.0 }
    }
}

impl EntityState {
    /// Ticks that a hit's red flash lasts.
    pub const HURT_TICKS: f32 = 10.0;
    /// Ticks from death until the body has fallen and is removed.
    pub const DEATH_TICKS: f32 = 20.0;

    /// A living adult that stands still at the origin, with no data.
    pub fn new(id: u64, kind: impl Into<Id>) -> Self {
        Self {
            id,
            kind: kind.into(),
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            yaw: 0.0,
            limb_swing: 0.0,
            limb_amount: 0.0,
            age: 0.0,
            head_yaw: 0.0,
            head_pitch: 0.0,
            attack_time: 0.0,
            hurt_time: 0.0,
            death_time: 0.0,
            health: 20.0,
            young: false,
            riding: false,
            on_ground: true,
            data: EntityData::default(),
            extras: MaybeExtras::default(),
        }
    }

    /// Moves the walk cycle on by one tick in which the entity covered `distance` blocks of ground.
    pub fn walk(&mut self, distance: f32) {
        self.limb_amount += 0.4 * ((4.0 * distance).min(1.0) - self.limb_amount);
        self.limb_swing += self.limb_amount * if self.young { 3.0 } else { 1.0 };
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0 && self.death_time == 0.0
    }

    fn extras_mut(&mut self) -> &mut Extras {
        self.extras.0.get_or_insert_default()
    }

    /// True when it has a name, a last hit, a stature, variables or clips.
    pub(crate) fn has_extras(&self) -> bool {
        self.extras.0.is_some()
    }

    /// The text of its name tag.
    pub fn name(&self) -> Option<&str> {
        self.shared_name().map(|name| &**name)
    }

    pub(crate) fn shared_name(&self) -> Option<&Arc<str>> {
        self.extras.0.as_ref()?.name.as_ref()
    }

    /// Shows a name tag, or takes it away.
    pub fn set_name(&mut self, name: Option<&str>) {
        if self.name() != name {
            self.extras_mut().name = name.map(Into::into);
        }
    }

    /// The tag of the region that its latest hit landed in: `entity.lastHit` in Lua.
    pub fn last_hit(&self) -> Option<&str> {
        self.extras.0.as_ref()?.last_hit.as_deref()
    }

    /// Records a hit's tag. `None` is a hit outside every region.
    pub fn set_last_hit(&mut self, tag: Option<&str>) {
        if self.last_hit() != tag {
            self.extras_mut().last_hit = tag.map(Into::into);
        }
    }

    /// Its frame, scale and part factors, when it has any.
    pub fn stature(&self) -> Option<&Stature> {
        self.extras.0.as_ref()?.stature.as_ref()
    }

    /// Its stature, made if need be.
    pub fn stature_mut(&mut self) -> &mut Stature {
        self.extras_mut().stature.get_or_insert_default()
    }

    /// Takes its stature away, so that it costs nothing again.
    pub fn clear_stature(&mut self) {
        if let Some(extras) = &mut self.extras.0 {
            extras.stature = None;
        }
    }

    /// The Molang values given to it, by full lower-case name such as `query.is_sitting`.
    pub fn variables(&self) -> &[(Id, Value)] {
        self.extras.0.as_ref().map_or(&[], |extras| &extras.variables)
    }

    /// Gives Molang a `query.NAME` or `variable.NAME`; a bare name is a variable. [`Value::Nil`] takes it away.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) {
        let name = name.to_lowercase();
        let name = match name.split_once('.') {
            Some(("q" | "query", rest)) => format!("query.{rest}"),
            Some(("v" | "variable", rest)) => format!("variable.{rest}"),
            _ => format!("variable.{name}"),
        };
        let variables = &mut self.extras_mut().variables;
        match (variables.binary_search_by(|(known, _)| known.as_str().cmp(&name)), value.into()) {
            (Ok(at), Value::Nil) => drop(variables.remove(at)),
            (Ok(at), value) => variables[at].1 = value,
            (Err(_), Value::Nil) => {}
            (Err(at), value) => variables.insert(at, (name.into(), value)),
        }
    }

    /// The clips that the host plays on it, in order.
    pub fn clips(&self) -> &[PlayingClip] {
        self.extras.0.as_ref().map_or(&[], |extras| &extras.clips)
    }

    /// The same, to change. They apply before the model's own callbacks.
    pub fn clips_mut(&mut self) -> &mut Vec<PlayingClip> {
        &mut self.extras_mut().clips
    }
}
