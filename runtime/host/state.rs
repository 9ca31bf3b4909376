//! One entity, as its host describes it.

use super::PlayedClip;
use crate::id::Id;
use crate::memory::{Charge, MemoryPool};
use crate::model::PartPose;
use crate::stature::Stature;
use crate::value::{EntityData, Value};
use glam::{Quat, Vec3};
use std::sync::Arc;

const MAX_PACE: f32 = 1000.0;
const MAX_LIMB_SWING: f32 = (1 << 20) as f32;
/// How far `limb_swing` moves in one stride, for legs that swing by `cos(0.6662 * time)`.
pub(crate) const STRIDE: f64 = std::f64::consts::TAU / 0.6662;
/// Below this, about an hour, `age` alone is good to a hundredth of a tick.
const MIN_COARSE_AGE: f64 = (1 << 16) as f64;

/// All that the runtime knows of an entity. The host owns it, and interpolates it between ticks for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityState {
    /// The host's number for it, up to [`MAX_ID`](Self::MAX_ID). Animation state is kept by this.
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
    /// Ticks lived, 20 a second, fractional between ticks: `bob` in Lua. After 10 days it is too coarse to count
    /// single ticks, so a world that lasts uses [`set_exact_age`](Self::set_exact_age).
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
    /// What `age` is too coarse to hold.
    age_remainder: f32,
    /// Which of its type's `states` it is in, and for how many ticks it has been.
    state: Option<Id>,
    state_ticks: u32,
    /// False from a spawn until the first state's `enter` has run.
    has_entered_state: bool,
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
    played: Vec<PlayedClip>,
    held_parts: Vec<HeldPart>,
    rotation: Option<Quat>,
    /// `None` for 1.
    pace: Option<f32>,
    charge: Charge,
}

/// A part that the host has posed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeldPart {
    pub path: Arc<str>,
    pub pose: PartPose,
    /// Above 0, and at most 1.
    pub weight: f32,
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
    /// The highest id that scripts can tell from its neighbours, since Lua's numbers have 53 bits.
    pub const MAX_ID: u64 = (1 << 53) - 1;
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
            age_remainder: 0.0,
            state: None,
            state_ticks: 0,
            has_entered_state: false,
            extras: MaybeExtras::default(),
        }
    }

    /// Moves the walk cycle on by one tick in which the entity covered `distance` blocks of ground.
    pub fn walk(&mut self, distance: f32) {
        self.limb_amount += 0.4 * ((4.0 * distance).min(1.0) - self.limb_amount);
        self.limb_swing += self.swing_rate();
        // After 14 hours of walking its steps would start to show. Whole strides come off, so that legs do not jump.
        if self.limb_swing > MAX_LIMB_SWING {
            self.limb_swing = (f64::from(self.limb_swing) % STRIDE) as f32;
        }
    }

    /// How far `limb_swing` moves in a tick. The young take quicker steps.
    #[inline]
    pub(crate) fn swing_rate(&self) -> f32 {
        self.limb_amount * if self.young { 3.0 } else { 1.0 }
    }

    /// [`age`](Self::age) with all its digits, as scripts see it.
    #[inline]
    pub fn exact_age(&self) -> f64 {
        let exact = f64::from(self.age) + f64::from(self.age_remainder);
        // The remainder belongs to another age once a host has written to the field.
        if exact as f32 == self.age { exact } else { self.age.into() }
    }

    /// Sets [`age`](Self::age), and keeps the digits that it has no room for.
    #[inline]
    pub fn set_exact_age(&mut self, ticks: f64) {
        self.age = ticks as f32;
        self.age_remainder = if ticks.abs() < MIN_COARSE_AGE { 0.0 } else { (ticks - f64::from(self.age)) as f32 };
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0.0 && self.death_time == 0.0
    }

    /// The name of the state that it is in: `entity.state` in Lua.
    #[inline]
    pub fn state(&self) -> Option<&Id> {
        self.state.as_ref()
    }

    /// Ticks since it entered that state.
    #[inline]
    pub fn state_ticks(&self) -> u32 {
        self.state_ticks
    }

    /// Puts it in a state without running `leave` or `enter`, for a client's copy or a host's own save.
    #[inline]
    pub fn set_state(&mut self, name: Option<&Id>, ticks: u32) {
        if self.state.as_ref() != name {
            self.state = name.cloned();
        }
        (self.state_ticks, self.has_entered_state) = (ticks, name.is_some());
    }

    /// Shows a state to drawing callbacks, and leaves it to be entered when scripts first meet the entity.
    pub(crate) fn await_state(&mut self, name: Option<&Id>) {
        (self.state, self.state_ticks, self.has_entered_state) = (name.cloned(), 0, false);
    }

    #[inline]
    pub(crate) fn entered_state(&self) -> Option<&Id> {
        self.state.as_ref().filter(|_| self.has_entered_state)
    }

    #[inline]
    pub(crate) fn count_state_tick(&mut self) {
        self.state_ticks = self.state_ticks.saturating_add(1);
    }

    fn extras_mut(&mut self) -> &mut Extras {
        self.extras.0.get_or_insert_default()
    }

    /// Counts the memory of its data, variables and part factors, as they are now.
    pub(crate) fn charge(&mut self, pool: &MemoryPool) {
        self.data.charge(pool);
        self.charge_extras(pool);
    }

    fn charge_extras(&mut self, pool: &MemoryPool) {
        /// A generous guess at what each takes beyond its text.
        const ENTRY_BYTES: usize = 128;
        let Some(extras) = &mut self.extras.0 else { return };
        let variables = extras.variables.iter().map(|(name, value)| ENTRY_BYTES + name.len() + value.footprint());
        let factors = extras.stature.iter().flat_map(Stature::factors).map(|(path, _)| ENTRY_BYTES + path.len());
        extras.charge = pool.charge(variables.chain(factors).sum());
    }

    pub(crate) fn charged(&self) -> usize {
        self.data.charged() + self.extras.0.as_ref().map_or(0, |extras| extras.charge.bytes())
    }

    /// Makes a change that a pack asked for, and counts its memory. Once the pool is full, one that takes more is undone.
    pub(crate) fn change_within<R>(
        &mut self,
        pool: &MemoryPool,
        change: impl FnOnce(&mut Self) -> R,
    ) -> Result<R, String> {
        let (revision, undo) = (self.data.revision(), pool.is_full().then(|| (self.charged(), self.clone())));
        let result = change(self);
        if self.data.revision() != revision {
            self.data.charge(pool);
        }
        self.charge_extras(pool);
        let Some((_, before)) = undo.filter(|(charged, _)| self.charged() > *charged) else { return Ok(result) };
        *self = before;
        self.charge_extras(pool);
        Err(pool.refusal())
    }

    /// False when it has never had any of the [`Extras`].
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

    /// The clips that scripts play on it, in order.
    pub(crate) fn played(&self) -> &[PlayedClip] {
        self.extras.0.as_ref().map_or(&[], |extras| &extras.played)
    }

    pub(crate) fn played_mut(&mut self) -> &mut Vec<PlayedClip> {
        &mut self.extras_mut().played
    }

    /// What its type's speed is multiplied by when it wanders or goes somewhere: `entity.pace` in Lua.
    #[inline]
    pub fn pace(&self) -> f32 {
        self.extras.0.as_ref().and_then(|extras| extras.pace).unwrap_or(1.0)
    }

    pub(crate) fn set_pace(&mut self, pace: f32) {
        let pace = if pace > 0.0 { pace.min(MAX_PACE) } else { 0.0 };
        if pace != self.pace() {
            self.extras_mut().pace = Some(pace).filter(|pace| *pace != 1.0);
        }
    }

    /// Its box as it is now, given its type's. A baby's is half the size.
    #[inline]
    pub fn size(&self, of_type: Vec3) -> Vec3 {
        self.stature().map_or(of_type, |stature| stature.size(of_type)) * if self.young { 0.5 } else { 1.0 }
    }

    /// Blocks from its feet to its eyes, given its type's box.
    pub fn eye_height(&self, of_type: Vec3) -> f32 {
        self.stature().unwrap_or(&Stature::default()).eye_height(of_type) * if self.young { 0.5 } else { 1.0 }
    }

    /// Poses a part from outside, for aiming or a ragdoll, after all that scripts, clips and factors do to it. `weight`
    /// blends from their pose to this one, and 0 lets the part go. It stays until it is set again.
    pub fn set_part(&mut self, name_or_path: &str, pose: PartPose, weight: f32) {
        let (parts, weight) = (&mut self.extras_mut().held_parts, if weight > 0.0 { weight.min(1.0) } else { 0.0 });
        match parts.iter_mut().find(|held| *held.path == *name_or_path) {
            Some(held) => (held.pose, held.weight) = (pose, weight),
            None => parts.push(HeldPart { path: name_or_path.into(), pose, weight }),
        }
        parts.retain(|held| held.weight > 0.0);
    }

    pub(crate) fn held_parts(&self) -> &[HeldPart] {
        self.extras.0.as_ref().map_or(&[], |extras| &extras.held_parts)
    }

    pub(crate) fn held_parts_mut(&mut self) -> &mut Vec<HeldPart> {
        &mut self.extras_mut().held_parts
    }

    /// What [`set_rotation`](Self::set_rotation) gave it.
    pub fn rotation(&self) -> Option<Quat> {
        self.extras.0.as_ref()?.rotation
    }

    /// Draws it turned about its feet by a whole rotation, in place of its [`yaw`](Self::yaw). The identity stands
    /// upright and faces +Z. Scripts and hurt regions still go by the yaw.
    pub fn set_rotation(&mut self, rotation: Option<Quat>) {
        if self.rotation() != rotation {
            self.extras_mut().rotation = rotation;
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
